package dev.wavesmith.generator.machine;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.core.tools.Form.Aspect;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Instruction.Encoding;
import dev.wavesmith.dsl.model.Instruction.Slot;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.Output;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Writes a target's Encoder. Instructions that differ only in fixed bits share one method. */
final class EncoderWriter {
  static final String CLASS = "Encodings";

  private static final ClassName PACKER = Names.core("machine", "Packer");
  private static final int MOST_WORDS = 4;
  private static final int FORM_BITS = 3;

  private final TargetTables tables;
  private final TypeSpec.Builder type;
  private final ClassName name;
  private final Map<OperandKind, String> kinds = new LinkedHashMap<>();
  private final Map<CodeBlock, String> shapes = new LinkedHashMap<>();

  EncoderWriter(TargetTables tables) {
    this.tables = tables;
    name = tables.className(CLASS);
    type =
        TypeSpec.classBuilder(name)
            .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
            .addSuperinterface(Names.ENCODER);
  }

  void write(Output output) {
    SortedMap<Integer, CodeBlock> forms = new TreeMap<>();
    StringBuilder counts = new StringBuilder();
    for (Instruction instruction : tables.target.instructions()) {
      int opcode = counts.length();
      counts.append(instruction.encodings().size());
      for (int form = 0; form < instruction.encodings().size(); form++) {
        Encoding encoding = instruction.encodings().get(form);
        CodeBlock fixed =
            encoding.fixedBits().stream()
                .map(bits -> CodeBlock.of("0x$L", Integer.toHexString(bits)))
                .collect(CodeBlock.joining(", "));
        forms.put(
            opcode << FORM_BITS | form,
            CodeBlock.of("$L(p, $L) /* $L */", shape(encoding), fixed, instruction.name()));
      }
    }
    type.addMethod(
        entry("formCount")
            .returns(int.class)
            .addParameter(int.class, "opcode")
            .addStatement("return $S.charAt(opcode) - '0'", counts)
            .build());
    MethodSpec.Builder encode =
        entry("encode")
            .returns(boolean.class)
            .addParameter(PACKER, "p")
            .addParameter(int.class, "opcode")
            .addParameter(int.class, "form");
    Methods.addSwitch(
        type, encode, CodeBlock.of("opcode << $L | form", FORM_BITS), forms, CodeBlock.of("false"));
    output.add(name, type);
  }

  private static MethodSpec.Builder entry(String name) {
    return MethodSpec.methodBuilder(name)
        .addAnnotation(Override.class)
        .addModifiers(Modifier.PUBLIC);
  }

  private String shape(Encoding encoding) {
    CodeBlock.Builder code = CodeBlock.builder();
    Map<String, Long> registers = tables.target.tables().getOrDefault("registers", Map.of());
    encoding
        .fixedRegisters()
        .forEach(
            (operand, register) ->
                code.addStatement("p.requireRegister($L, $L)", operand, registers.get(register)));
    encoding
        .ties()
        .forEach((operand, result) -> code.addStatement("p.requireSame($L, $L)", operand, result));
    encoding
        .slots()
        .forEach(
            slot ->
                code.addStatement(
                    "word$L |= $L << $L", slot.low() / 32, field(encoding, slot), slot.low() % 32));
    int size = encoding.fixedBits().size();
    List<String> words = new ArrayList<>();
    for (int i = 0; i < MOST_WORDS; i++) {
      words.add(i < size ? "word" + i : "0");
    }
    code.addStatement("return p.commit($L, $L)", size, String.join(", ", words));
    return shapes.computeIfAbsent(
        code.build(),
        body -> {
          String methodName = "pack_" + encoding.format() + "_" + shapes.size();
          MethodSpec.Builder method =
              MethodSpec.methodBuilder(methodName)
                  .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
                  .returns(boolean.class);
          method.addParameter(PACKER, "p");
          words.subList(0, size).forEach(word -> method.addParameter(int.class, word));
          type.addMethod(method.addCode(body).build());
          return methodName;
        });
  }

  private CodeBlock field(Encoding encoding, Slot slot) {
    int operand = slot.operand();
    if (slot.aspect() == Aspect.PRESENT) {
      return CodeBlock.of("p.present($L)", operand);
    } else if (slot.aspect() == Aspect.UPPER) {
      int lowerBits = Objects.requireNonNull(encoding.slot(operand, Aspect.VALUE)).width();
      return CodeBlock.of("(p.immediate($L) >>> $L)", operand, lowerBits);
    } else if (encoding.slot(operand, Aspect.UPPER) != null) {
      return CodeBlock.of("(p.immediate($L) & $L)", operand, (1 << slot.width()) - 1);
    } else if (slot.aspect() != Aspect.VALUE) {
      return CodeBlock.of("p.flag($L, $T.$L)", operand, Names.OPERAND, slot.aspect());
    } else if (slot.kind() == null) {
      return CodeBlock.of("p.immediate($L)", operand);
    }
    List<Aspect> placed =
        Stream.of(Aspect.NEG, Aspect.ABS, Aspect.HIGH)
            .filter(modifier -> encoding.slot(operand, modifier) != null)
            .toList();
    return CodeBlock.of(
        "p.code($L, $L, $L)",
        operand,
        kind(Objects.requireNonNull(slot.kind())),
        TargetTables.modifierBits(placed));
  }

  private String kind(OperandKind kind) {
    return kinds.computeIfAbsent(
        kind,
        unused -> {
          String fieldName = "KIND_" + kinds.size();
          type.addField(
              FieldSpec.builder(
                      Names.OPERAND_KIND,
                      fieldName,
                      Modifier.PRIVATE,
                      Modifier.STATIC,
                      Modifier.FINAL)
                  .initializer(Names.operandKind(kind))
                  .build());
          return fieldName;
        });
  }
}
