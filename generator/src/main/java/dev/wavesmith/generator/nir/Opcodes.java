package dev.wavesmith.generator.nir;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.dsl.check.JavaNames;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.Output;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.lang.model.element.Modifier;

/** Numbers the NIR opcodes, and writes their table. */
public final class Opcodes {

  private final Model model;
  private final Map<String, Integer> numbers = new HashMap<>();

  public Opcodes(Model model) {
    this.model = model;
    model
        .operations()
        .forEach(
            op -> numbers.put(op.signature().id(), JavaNames.STRUCTURAL.size() + numbers.size()));
  }

  public int number(Signature op) {
    return Objects.requireNonNull(numbers.get(op.id()), op.id());
  }

  /** The opcode's constant in generated code. */
  public static CodeBlock constant(Signature op) {
    return CodeBlock.of("$T.$L", Names.OPS, Names.constant(op.id()));
  }

  static boolean isFoldable(Model.Operation op) {
    Signature signature = op.signature();
    return op.meaning() != null
        && signature.width() <= 64
        && signature.parameters().stream().allMatch(p -> p.width() <= 64);
  }

  public void write(Output output) {
    TypeSpec.Builder type = Methods.utility(Names.OPS, "The NIR opcodes.");
    ClassName info = Names.OP_TABLE.nestedClass("Info");
    List<CodeBlock> infos = new ArrayList<>();
    for (String name : JavaNames.STRUCTURAL) {
      infos.add(
          CodeBlock.of(
              "new $1T($2S, $3T.of(), 0, $4T.STRUCTURAL, $3T.of())",
              info,
              name,
              List.class,
              Names.OP_TABLE));
    }
    for (Model.Operation op : model.operations()) {
      Signature signature = op.signature();
      type.addField(Methods.intConstant(Names.constant(signature.id()), number(signature)));
      infos.add(
          CodeBlock.of(
              "new $T($S, $T.of($L), $L,$W$L,$W$L)",
              info,
              signature.name(),
              List.class,
              signature.generics().stream().map(String::valueOf).collect(Collectors.joining(", ")),
              signature.width(),
              traits(op),
              Methods.listOf(signature.parameters().stream().map(Opcodes::parameter).toList())));
    }
    Methods.addList(type, "infos", info, infos);
    type.addField(
        FieldSpec.builder(Names.OP_TABLE, "TABLE", Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
            .initializer("new $T(infos())", Names.OP_TABLE)
            .build());
    output.add(Names.OPS, type);
    model.enumerations().forEach((name, members) -> writeEnumeration(name, members, output));
  }

  private static CodeBlock traits(Model.Operation op) {
    List<String> traits =
        new ArrayList<>(OpTable.STATED_TRAITS.stream().filter(op.signature()::has).toList());
    if (isFoldable(op)) {
      traits.add("foldable");
    }
    if (op.signature().usesFloats()) {
      traits.add("float");
    }
    return traits.isEmpty()
        ? CodeBlock.of("0")
        : traits.stream()
            .map(trait -> CodeBlock.of("$T.$L", Names.OP_TABLE, Names.constant(trait)))
            .collect(CodeBlock.joining(" | "));
  }

  private static CodeBlock parameter(Signature.Parameter parameter) {
    return CodeBlock.of(
        "new $T($S, $L, $L, $L, $L)",
        Names.OP_TABLE.nestedClass("Parameter"),
        parameter.name(),
        parameter.width(),
        parameter.isConstant(),
        parameter.place() == Signature.Place.UNIFORM,
        Methods.strings(parameter.members()));
  }

  private static void writeEnumeration(String name, List<String> members, Output output) {
    ClassName className = ClassName.get(Names.NIR_PACKAGE, name);
    TypeSpec.Builder type =
        Methods.utility(className, "The members of an enumeration of the definitions.");
    for (int i = 0; i < members.size(); i++) {
      type.addField(Methods.intConstant(Names.constant(members.get(i)), i));
    }
    type.addField(
        FieldSpec.builder(ParameterizedTypeName.get(List.class, String.class), "NAMES")
            .addModifiers(Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
            .initializer(Methods.strings(members))
            .build());
    output.add(className, type);
  }
}
