package dev.wavesmith.generator.tools;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.text.Assembly;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Output;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import javax.lang.model.element.Modifier;

/** Writes a class for each assembly language. It holds one packed table, and no code. */
final class DialectWriter {
  /** Below the limit of a string constant. */
  private static final int CHUNK = 60_000;

  private final String packageName;
  private final IdentityHashMap<Assembly, ClassName> written = new IdentityHashMap<>();

  private final Output output;

  DialectWriter(String packageName, Output output) {
    this.output = output;
    this.packageName = packageName;
  }

  /** Returns a method that gives the language of each target. */
  MethodSpec write(Model model) {
    MethodSpec.Builder method =
        MethodSpec.methodBuilder("dialect")
            .addJavadoc("The packed assembly language of a target that exists.\n")
            .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
            .returns(String.class)
            .addParameter(String.class, "processor")
            .addParameter(int.class, "waveSize");
    for (Target target : model.targets()) {
      method
          .beginControlFlow(
              "if (processor.equals($S) && waveSize == $L)", target.processor(), target.waveSize())
          .addStatement("return $T.packed()", write(target))
          .endControlFlow();
    }
    return method.addStatement("throw new IllegalArgumentException(processor)").build();
  }

  /** The class whose method {@code packed} gives the target's language. */
  private ClassName write(Target target) {
    return written.computeIfAbsent(
        target.assembly(),
        assembly -> {
          String packed = DialectPacker.pack(assembly);
          List<String> chunks = new ArrayList<>();
          for (int at = 0; at < packed.length(); at += CHUNK) {
            chunks.add(packed.substring(at, Math.min(packed.length(), at + CHUNK)));
          }
          ClassName name = ClassName.get(packageName + "." + target.id(), "PackedDialect");
          output.add(
              name,
              Methods.utility(name, "The assembly language of " + target.id() + " and its like.")
                  .addMethod(
                      MethodSpec.methodBuilder("packed")
                          .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                          .returns(String.class)
                          .addStatement("return String.join($S, $L)", "", Methods.strings(chunks))
                          .build()));
          return name;
        });
  }
}
