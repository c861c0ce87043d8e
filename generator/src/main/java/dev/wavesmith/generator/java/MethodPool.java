package dev.wavesmith.generator.java;

import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Modifier;

/**
 * The methods of a class that several targets fill. Most of their rules and meanings come out the
 * same, and each such method is written once.
 */
public final class MethodPool {
  private final TypeSpec.Builder type;
  private final Map<String, String> namesByText = new HashMap<>();
  private final Map<String, Integer> variants = new HashMap<>();

  private final Set<String> overridden = new HashSet<>();

  public MethodPool(TypeSpec.Builder type) {
    this.type = type;
  }

  public TypeSpec.Builder type() {
    return type;
  }

  /** Adds a method that has no access modifier unless it is there, and returns its name here. */
  public String add(MethodSpec method) {
    return namesByText.computeIfAbsent(
        method.toString(),
        text -> {
          String name = method.name() + "_" + variants.merge(method.name(), 1, Integer::sum);
          type.addMethod(
              method.toBuilder()
                  .setName(name)
                  .returns(method.returnType())
                  .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
                  .build());
          return name;
        });
  }

  /** Makes the pool's methods reach one target's version of a method, when they call it by name. */
  public void override(TypeSpec.Builder subclass, MethodSpec method) {
    MethodSpec.Builder head =
        MethodSpec.methodBuilder(method.name())
            .addModifiers(Modifier.PROTECTED)
            .returns(method.returnType())
            .addParameters(method.parameters());
    if (overridden.add(method.name())) {
      type.addMethod(
          head.build().toBuilder()
              .addStatement("throw new UnsupportedOperationException($S)", method.name())
              .build());
    }
    subclass.addMethod(
        head.addAnnotation(Override.class)
            .addStatement("return $L($L)", add(method), Methods.arguments(method.parameters()))
            .build());
  }
}
