package dev.wavesmith.generator.tools;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Instruction.Encoding;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.lang.model.element.Modifier;

/** Writes the tables from which a target's instructions are decoded. */
final class FormWriter {
  private static final ClassName FORM = Names.core("tools", "Form");
  static final TypeName FORM_LIST = ParameterizedTypeName.get(ClassName.get(List.class), FORM);

  private final Target target;
  private final TypeSpec.Builder type;
  private final Map<List<Object>, String> shapes = new HashMap<>();

  private FormWriter(Target target, ClassName name) {
    this.target = target;
    type = Methods.utility(name, "The encodings of " + target.id() + ".");
  }

  /** A class whose method {@code all} lists the forms. */
  static TypeSpec.Builder write(Target target, ClassName name) {
    return new FormWriter(target, name).write();
  }

  private TypeSpec.Builder write() {
    List<CodeBlock> forms = new ArrayList<>();
    for (int opcode = 0; opcode < target.instructions().size(); opcode++) {
      List<Encoding> encodings = target.instructions().get(opcode).encodings();
      for (int index = 0; index < encodings.size(); index++) {
        Encoding encoding = encodings.get(index);
        forms.add(
            CodeBlock.of(
                "new $T($L, $L, $S, $L, $L, $L())",
                FORM,
                opcode,
                index,
                encoding.spelling(),
                list(encoding.fixedMask(), FormWriter::hex),
                list(encoding.fixedBits(), FormWriter::hex),
                shape(encoding)));
      }
    }
    Methods.addList(type, "forms", FORM, forms);
    return type.addMethod(
        MethodSpec.methodBuilder("all")
            .addModifiers(Modifier.STATIC)
            .returns(FORM_LIST)
            .addStatement("return forms()")
            .build());
  }

  private String shape(Encoding encoding) {
    return shapes.computeIfAbsent(
        List.of(encoding.slots(), encoding.fixedRegisters(), encoding.ties()),
        unused -> writeShape(encoding, "shape_" + encoding.format() + "_" + shapes.size()));
  }

  private String writeShape(Encoding encoding, String name) {
    Map<String, Long> registers = target.tables().getOrDefault("registers", Map.of());
    ClassName shapeType = FORM.nestedClass("Shape");
    type.addMethod(
        MethodSpec.methodBuilder(name)
            .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
            .returns(shapeType)
            .addStatement(
                "return new $T(\n$L,\n$L,\n$L)",
                shapeType,
                list(encoding.slots(), FormWriter::field),
                map(encoding.fixedRegisters(), register -> registers.getOrDefault(register, 0L)),
                map(encoding.ties(), result -> result))
            .build());
    return name;
  }

  private static CodeBlock field(Instruction.Slot slot) {
    OperandKind kind = slot.kind();
    return CodeBlock.of(
        "new $T($L, $T.$L, $L, $L)",
        FORM.nestedClass("Field"),
        slot.operand(),
        FORM.nestedClass("Aspect"),
        slot.aspect(),
        range(slot.low(), slot.width()),
        kind == null ? "null" : Names.operandKind(kind));
  }

  private static CodeBlock range(int low, int width) {
    return CodeBlock.of("new $T($L, $L)", FORM.nestedClass("Range"), low, width);
  }

  private static CodeBlock hex(int word) {
    return CodeBlock.of("0x$L", Integer.toHexString(word));
  }

  private static <T> CodeBlock list(List<T> items, Function<T, CodeBlock> spell) {
    return Methods.listOf(items.stream().map(spell).toList());
  }

  private static <V> CodeBlock map(Map<Integer, V> entries, Function<V, Number> spell) {
    return CodeBlock.of(
        "$T.of($L)",
        Map.class,
        entries.entrySet().stream()
            .map(entry -> CodeBlock.of("$L, $L", entry.getKey(), spell.apply(entry.getValue())))
            .collect(CodeBlock.joining(", ")));
  }
}
