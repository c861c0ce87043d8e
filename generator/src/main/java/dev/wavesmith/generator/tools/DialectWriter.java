package dev.wavesmith.generator.tools;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.text.Assembly;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Output;
import java.util.IdentityHashMap;
import javax.lang.model.element.Modifier;

/** Writes a class for each assembly language. It holds one packed table, and no code. */
final class DialectWriter {

  private final String packageName;
  private final IdentityHashMap<Assembly, ClassName> written = new IdentityHashMap<>();

  private final Output output;

  DialectWriter(String packageName, Output output) {
    this.output = output;
    this.packageName = packageName;
  }

  /** Returns a method that gives the language of each target. */
  MethodSpec write(Model model) {
    return Methods.byTarget(
        "dialect",
        "The packed assembly language of a target that exists.",
        ClassName.get(String.class),
        model,
        target -> CodeBlock.of("$T.packed()", write(target)));
  }

  /** The class whose method {@code packed} gives the target's language. */
  private ClassName write(Target target) {
    return written.computeIfAbsent(
        target.assembly(),
        assembly -> {
          String packed = DialectPacker.pack(assembly);
          ClassName name = ClassName.get(packageName + "." + target.id(), "PackedDialect");
          output.add(
              name,
              Methods.utility(name, "The assembly language of " + target.id() + " and its like.")
                  .addMethod(
                      MethodSpec.methodBuilder("packed")
                          .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                          .returns(String.class)
                          .addStatement("return $L", Methods.longString(packed))
                          .build()));
          return name;
        });
  }
}
