package dev.wavesmith.generator.nir;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Writes a class for each table of SPIR-V numbers. */
public final class SpirvWriter {
  private static final TypeName NULLABLE_STRING =
      ClassName.get(String.class)
          .annotated(
              AnnotationSpec.builder(ClassName.get("org.jspecify.annotations", "Nullable"))
                  .build());
  private static final CodeBlock NUMBER = CodeBlock.of("number");

  /** A constant parameter of this name is no operand: the reader gives its value. */
  private static final String ROUNDING = "rounding";

  private SpirvWriter() {}

  public static void write(Model model, Output output) {
    model
        .spirv()
        .forEach((name, rows) -> write(ClassName.get(Names.SPIRV_PACKAGE, name), rows, output));
  }

  private static void write(ClassName name, List<Model.SpirvRow> rows, Output output) {
    TypeSpec.Builder type = Methods.utility(name, "SPIR-V numbers, and what they stand for.");
    SortedMap<Integer, CodeBlock> names = new TreeMap<>();
    SortedMap<Integer, CodeBlock> values = new TreeMap<>();
    SortedMap<Integer, CodeBlock> signatures = new TreeMap<>();
    SortedMap<Integer, CodeBlock> builds = new TreeMap<>();
    for (Model.SpirvRow row : rows) {
      type.addField(Methods.intConstant(row.name(), row.number()));
      names.put(row.number(), CodeBlock.of("$S", row.name()));
      if (row.value() >= 0) {
        values.put(row.number(), CodeBlock.of("$L", row.value()));
      }
      if (!row.instances().isEmpty()) {
        signatures.put(row.number(), CodeBlock.of("$S", letters(row.instances())));
        MethodSpec build = build(row);
        builds.put(
            row.number(), CodeBlock.of("$N($L)", build, Methods.arguments(build.parameters())));
        type.addMethod(build);
      }
    }
    Methods.addSwitch(type, lookUp("name", NULLABLE_STRING), NUMBER, names, CodeBlock.of("null"));
    Methods.addSwitch(type, lookUp("value", TypeName.INT), NUMBER, values, CodeBlock.of("-1"));
    Methods.addSwitch(
        type, lookUp("signature", NULLABLE_STRING), NUMBER, signatures, CodeBlock.of("null"));
    MethodSpec.Builder build =
        MethodSpec.methodBuilder("build")
            .addJavadoc(
                "Builds one component; NONE if the operation does not exist at these widths.\n")
            .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
            .returns(int.class)
            .addParameter(Names.NIR_BUILDER, "b")
            .addParameter(int.class, "number")
            .addParameter(int.class, "resultWidth")
            .addParameter(int[].class, "operands");
    if (rows.stream().anyMatch(SpirvWriter::rounds)) {
      build.addParameter(int.class, ROUNDING);
    }
    Methods.addSwitch(type, build, NUMBER, builds, CodeBlock.of("$T.NONE", Names.NIR));
    output.add(name, type);
  }

  private static MethodSpec.Builder lookUp(String name, TypeName result) {
    return MethodSpec.methodBuilder(name)
        .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
        .returns(result)
        .addParameter(int.class, "number");
  }

  private static boolean isRounding(Signature.Parameter parameter) {
    return parameter.isConstant() && parameter.name().equals(ROUNDING);
  }

  private static boolean rounds(Model.SpirvRow row) {
    return row.instances().stream()
        .anyMatch(instance -> instance.parameters().stream().anyMatch(SpirvWriter::isRounding));
  }

  /** A letter for each operand and then the result, as the first instance has them. */
  private static String letters(List<Signature> instances) {
    Signature first = instances.get(0);
    return Stream.concat(first.parameters().stream(), first.results().stream())
        .filter(parameter -> !isRounding(parameter))
        .map(parameter -> parameter.isFloat() ? "f" : parameter.width() == 1 ? "b" : "i")
        .collect(Collectors.joining());
  }

  private static MethodSpec build(Model.SpirvRow row) {
    MethodSpec.Builder method =
        MethodSpec.methodBuilder("build" + row.name())
            .addJavadoc("$L.\n", Names.comment(row.span()))
            .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
            .returns(int.class)
            .addParameter(Names.NIR_BUILDER, "b")
            .addParameter(int.class, "resultWidth")
            .addParameter(int[].class, "operands")
            .addStatement("$T nir = b.nir()", Names.NIR);
    if (rounds(row)) {
      method.addParameter(int.class, ROUNDING);
    }
    for (Signature instance : row.instances()) {
      StringBuilder fits = new StringBuilder("resultWidth == " + instance.width());
      List<CodeBlock> arguments = new ArrayList<>();
      int operands = 0;
      for (Signature.Parameter parameter : instance.parameters()) {
        if (isRounding(parameter)) {
          arguments.add(
              instance.kind().isOpcode()
                  ? CodeBlock.of("b.constant($L, $L)", parameter.width(), ROUNDING)
                  : CodeBlock.of(ROUNDING));
          continue;
        }
        String operand = "operands[" + operands++ + "]";
        fits.append(" && nir.width(").append(operand).append(") == ").append(parameter.width());
        fits.append(parameter.isConstant() ? " && nir.isConstant(" + operand + ")" : "");
        arguments.add(
            CodeBlock.of(
                parameter.isConstant() && !instance.kind().isOpcode() ? "nir.bits($L)" : "$L",
                operand));
      }
      method
          .beginControlFlow("if ($L)", fits)
          .addStatement("return $L", NirStepWriter.call(instance, arguments, Set.of()))
          .endControlFlow();
    }
    return method.addStatement("return $T.NONE", Names.NIR).build();
  }
}
