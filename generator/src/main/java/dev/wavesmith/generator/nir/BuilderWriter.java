package dev.wavesmith.generator.nir;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.Output;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.lang.model.element.Modifier;

/** Writes NirBuilder, with a typed method for each operation and function, and what it runs. */
public final class BuilderWriter {
  private static final ClassName REWRITES = ClassName.get(Names.NIR_PACKAGE, "Rewrites");
  private static final ClassName UPPER_BOUNDS = ClassName.get(Names.NIR_PACKAGE, "UpperBounds");
  private static final ClassName POSSIBLE_BITS = ClassName.get(Names.NIR_PACKAGE, "PossibleBits");

  /** Enough for any width, so that several make one switch key. */
  private static final int KEY_BITS = 11;

  private BuilderWriter() {}

  public static void write(Model model, Opcodes opcodes, Output output) {
    FolderWriter.write(model, opcodes, output);
    RewriterWriter matchers = new RewriterWriter(opcodes, output);
    matchers.writeRewrites(REWRITES, model.rewrites());
    matchers.writeFacts(UPPER_BOUNDS, model.upperBounds());
    matchers.writeFacts(POSSIBLE_BITS, model.possibleBits());
    TypeSpec.Builder functions =
        Methods.utility(Names.FUNCTIONS, "The NIR functions that all processors share.");
    model
        .functions()
        .forEach(
            function ->
                functions.addMethod(
                    NirStepWriter.function(function, Set.of())
                        .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                        .build()));
    output.add(Names.FUNCTIONS, functions);

    TypeSpec.Builder type = frame(model);
    Map<String, List<Signature>> families = new LinkedHashMap<>();
    model
        .operations()
        .forEach(
            op ->
                families
                    .computeIfAbsent(op.signature().name(), name -> new ArrayList<>())
                    .add(op.signature()));
    model
        .functions()
        .forEach(
            f ->
                families
                    .computeIfAbsent(f.signature().name(), name -> new ArrayList<>())
                    .add(f.signature()));
    families.values().forEach(instances -> type.addMethod(typedMethod(instances)));
    output.add(Names.NIR_BUILDER, type);
  }

  private static TypeSpec.Builder frame(Model model) {
    int mostOperands =
        model.operations().stream()
            .mapToInt(op -> op.signature().parameters().size())
            .max()
            .orElse(0);
    return TypeSpec.classBuilder(Names.NIR_BUILDER)
        .addJavadoc(
            "Builds NIR. A method takes the widths that its operands do not fix, then the operands.\n")
        .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
        .superclass(Names.core("nir", "FlowBuilder"))
        .addField(helper(REWRITES, "rewrites"))
        .addField(helper(UPPER_BOUNDS, "upperBounds"))
        .addField(helper(POSSIBLE_BITS, "possibleBits"))
        .addField(
            FieldSpec.builder(long[].class, "operandBits", Modifier.PRIVATE, Modifier.FINAL)
                .initializer("new long[$L]", mostOperands)
                .build())
        .addMethod(
            MethodSpec.constructorBuilder()
                .addModifiers(Modifier.PUBLIC)
                .addStatement("super($T.TABLE)", Names.OPS)
                .build())
        .addMethod(
            override("fold", TypeName.LONG, "value")
                .addStatement(
                    "return $T.fold(nir.op(value), bitsOfOperands(value))", FolderWriter.FOLDER)
                .build())
        .addMethod(
            override("simplify", TypeName.INT, "value")
                .addStatement("return rewrites.rewrite(value)")
                .build())
        .addMethod(
            override("atMost", TypeName.LONG, "value")
                .addStatement("return upperBounds.of(value)")
                .build())
        .addMethod(
            override("maySet", TypeName.LONG, "value")
                .addStatement("return possibleBits.of(value)")
                .build())
        .addMethod(
            override("select", TypeName.INT, "condition", "ifTrue", "ifFalse")
                .addCode(select(model))
                .build())
        .addMethod(
            MethodSpec.methodBuilder("admits")
                .addJavadoc(
                    "Whether an instruction's constant operands satisfy its operation's where clause.\n")
                .addModifiers(Modifier.PUBLIC)
                .returns(boolean.class)
                .addParameter(int.class, "value")
                .addStatement(
                    "return nir.has(value, $T.STRUCTURAL) || $T.admits(nir.op(value), bitsOfOperands(value))",
                    Names.OP_TABLE,
                    FolderWriter.FOLDER)
                .build())
        .addMethod(
            MethodSpec.methodBuilder("bitsOfOperands")
                .addModifiers(Modifier.PRIVATE)
                .returns(long[].class)
                .addParameter(int.class, "value")
                .beginControlFlow("for (int i = 0; i < nir.operandCount(value); i++)")
                .addStatement("operandBits[i] = nir.bits(nir.operand(value, i))")
                .endControlFlow()
                .addStatement("return operandBits")
                .build());
  }

  /** Joins the values of a branch that the builder has flattened. */
  private static CodeBlock select(Model model) {
    List<Signature> selects =
        model.operations().stream()
            .map(Model.Operation::signature)
            .filter(op -> op.name().equals("bcsel"))
            .toList();
    boolean exists =
        !selects.isEmpty()
            && selects.get(0).parameters().size() == 3
            && IntStream.range(0, selects.get(0).generics().size())
                .allMatch(generic -> operandThatFixes(selects, generic) >= 0);
    return exists
        ? CodeBlock.of("return bcsel(condition, ifTrue, ifFalse);\n")
        : CodeBlock.of(
            "throw new IllegalStateException($S);\n",
            "the definitions have no bcsel(condition, a, b)");
  }

  private static FieldSpec helper(ClassName type, String name) {
    return FieldSpec.builder(type, name, Modifier.PRIVATE, Modifier.FINAL)
        .initializer("new $T(this)", type)
        .build();
  }

  private static MethodSpec.Builder override(String name, TypeName result, String... parameters) {
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(name)
            .addAnnotation(Override.class)
            .addModifiers(Modifier.PROTECTED)
            .returns(result);
    List.of(parameters).forEach(parameter -> method.addParameter(int.class, parameter));
    return method;
  }

  private static MethodSpec typedMethod(List<Signature> instances) {
    Signature first = instances.get(0);
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(Names.member(first.name()))
            .addJavadoc("$L\n", Names.comment((first.doc() + " " + first.span() + ".").strip()))
            .addModifiers(Modifier.PUBLIC)
            .returns(int.class)
            .addStatement("$T b = this", Names.NIR_BUILDER);
    List<String> widths = new ArrayList<>();
    for (int generic = 0; generic < first.generics().size(); generic++) {
      int operand = operandThatFixes(instances, generic);
      if (operand < 0) {
        method.addParameter(int.class, "width" + generic);
      }
      widths.add(
          operand < 0
              ? "width" + generic
              : "nir.width(" + Names.variable(first.parameters().get(operand).name()) + ")");
    }
    first
        .parameters()
        .forEach(parameter -> method.addParameter(int.class, Names.variable(parameter.name())));
    if (widths.isEmpty()) {
      return method.addStatement("return $L", call(first)).build();
    }
    method.addCode(
        "return switch ($L) {\n$>",
        widths.stream()
            .reduce((key, width) -> "(" + key + ") << " + KEY_BITS + " | " + width)
            .orElseThrow());
    for (Signature instance : instances) {
      method.addStatement(
          "case $L -> $L",
          instance.generics().stream().reduce(0, (key, width) -> key << KEY_BITS | width),
          call(instance));
    }
    String shown = String.join(" + \", \" + ", widths);
    method.addStatement(
        "default -> throw new IllegalArgumentException($S + $L + $S)",
        "there is no " + first.name() + "<",
        shown,
        ">");
    return method.addCode("$<};\n").build();
  }

  private static int operandThatFixes(List<Signature> instances, int generic) {
    return IntStream.range(0, instances.get(0).parameters().size())
        .filter(operand -> !instances.get(0).parameters().get(operand).isConstant())
        .filter(
            operand ->
                instances.stream()
                    .allMatch(
                        i -> i.parameters().get(operand).width() == i.generics().get(generic)))
        .findFirst()
        .orElse(-1);
  }

  private static CodeBlock call(Signature callee) {
    List<CodeBlock> arguments = new ArrayList<>();
    for (Signature.Parameter parameter : callee.parameters()) {
      String name = Names.variable(parameter.name());
      arguments.add(
          !parameter.isConstant()
              ? CodeBlock.of("$L", name)
              : callee.kind().isOpcode()
                  ? CodeBlock.of("constant($L, $L)", parameter.width(), name)
                  : CodeBlock.of("$L & $T.ones($L)", name, Names.BITS, parameter.width()));
    }
    return NirStepWriter.call(callee, arguments, Set.of());
  }
}
