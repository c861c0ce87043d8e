package dev.wavesmith.conformance.spirv;

import dev.wavesmith.generated.spirv.Glsl;
import dev.wavesmith.generated.spirv.GlslSecondMember;
import dev.wavesmith.generated.spirv.Op;
import dev.wavesmith.generated.spirv.OpSecondMember;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An instruction that works component by component, at one choice of widths.
 *
 * @param results two for an instruction that gives a structure
 */
record Form(String name, List<Scalar> operands, List<Scalar> results) {
  private static final int LAST_OPCODE = 0xffff;

  /** These take vectors or pointers, which other tests cover. */
  private static final String NOT_SCALAR = "Op(Vector|Matrix)TimesScalar|Modf|Frexp|(P|Unp)ack.*";

  private static final String ONLY_32_BITS = "OpBit(Field.*|Reverse|Count)|Find.*|OpQuantizeToF16";
  private static final String NOT_64_BITS =
      "Radians|Degrees|A?(?i:sin|cos|tan)h?|Atan2|Pow|(Exp|Log)2?";

  /** A type; the letter is f, i or b. */
  record Scalar(char letter, int width) {
    @Override
    public String toString() {
      return letter == 'b' ? "bool" : "" + letter + width;
    }
  }

  /** One for each such row of the definitions, at each width that Vulkan allows. */
  static List<Form> all() {
    List<Form> forms = new ArrayList<>();
    for (int number = 0; number <= LAST_OPCODE; number++) {
      add(Op.name(number), Op.signature(number), OpSecondMember.signature(number), forms);
      add(Glsl.name(number), Glsl.signature(number), GlslSecondMember.signature(number), forms);
    }
    return forms;
  }

  private static void add(String name, String signature, String second, List<Form> forms) {
    if (signature == null || name.matches(NOT_SCALAR)) {
      return;
    }
    char gives = signature.charAt(signature.length() - 1);
    for (int width : widths(name, signature.charAt(0))) {
      List<Scalar> operands =
          IntStream.range(0, signature.length() - 1)
              .mapToObj(i -> scalar(signature.charAt(i), signature.charAt(0), width))
              .toList();
      if (name.contains("Convert")) {
        widths(name, gives).stream()
            .map(to -> new Scalar(gives, to))
            .filter(result -> !result.equals(operands.get(0)))
            .forEach(result -> forms.add(new Form(name, operands, List.of(result))));
      } else {
        String letters = gives + (second == null ? "" : second.substring(second.length() - 1));
        List<Scalar> results =
            letters.chars().mapToObj(l -> scalar((char) l, signature.charAt(0), width)).toList();
        forms.add(new Form(name, operands, results));
      }
    }
  }

  /** An exponent beside a float has 32 bits. */
  private static Scalar scalar(char letter, char firstLetter, int width) {
    return new Scalar(letter, letter == 'b' || letter != firstLetter ? 32 : width);
  }

  private static List<Integer> widths(String name, char letter) {
    if (letter == 'b' || name.matches(ONLY_32_BITS)) {
      return List.of(32);
    }
    return letter == 'i'
        ? List.of(8, 16, 32, 64)
        : name.matches(NOT_64_BITS) ? List.of(16, 32) : List.of(16, 32, 64);
  }

  @Override
  public String toString() {
    return name + operands + " -> " + results;
  }

  /** A shader in which each invocation has a {@link Row} of operands, and one of results. */
  String assembly(int workgroupSize) {
    StringBuilder body = new StringBuilder();
    for (int i = 0; i < operands.size(); i++) {
      body.append(
          "%%from%1$d = OpAccessChain %%word_pointer %%operands %%c0 %%row %%c%1$d\n".formatted(i)
              + "%%word%1$d = OpLoad %%i64 %%from%1$d\n".formatted(i)
              + fromWord(operands.get(i), "%word" + i, "%x" + i));
    }
    String arguments =
        IntStream.range(0, operands.size()).mapToObj(i -> " %x" + i).collect(Collectors.joining());
    String type = results.size() == 1 ? "%" + results.get(0) : "%pair";
    body.append(
        name.startsWith("Op")
            ? "%y = " + name + " " + type + arguments + "\n"
            : "%y = OpExtInst " + type + " %glsl " + name + arguments + "\n");
    for (int i = 0; i < results.size(); i++) {
      body.append(
          (results.size() == 1
                      ? "%%y%d = OpCopyObject %%%s %%y\n"
                      : "%%y%1$d = OpCompositeExtract %%%2$s %%y %1$d\n")
                  .formatted(i, results.get(i))
              + toWord(results.get(i), "%y" + i, "%result" + i)
              + "%%to%1$d = OpAccessChain %%word_pointer %%results %%c0 %%row %%c%1$d\n"
                  .formatted(i)
              + "OpStore %%to%1$d %%result%1$d\n".formatted(i));
    }
    return """
        OpCapability Shader OpCapability Int8 OpCapability Int16 OpCapability Int64
        OpCapability Float16 OpCapability Float64 OpCapability SignedZeroInfNanPreserve
        %glsl = OpExtInstImport "GLSL.std.450"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %id %operands %results
        OpExecutionMode %main LocalSize SIZE 1 1
        OpExecutionMode %main SignedZeroInfNanPreserve 16
        OpExecutionMode %main SignedZeroInfNanPreserve 32
        OpExecutionMode %main SignedZeroInfNanPreserve 64
        OpDecorate %id BuiltIn GlobalInvocationId
        OpDecorate %words ArrayStride 8 OpDecorate %rows ArrayStride 32
        OpDecorate %block Block OpMemberDecorate %block 0 Offset 0
        OpDecorate %operands DescriptorSet 0 OpDecorate %operands Binding 0
        OpDecorate %operands NonWritable
        OpDecorate %results DescriptorSet 0 OpDecorate %results Binding 1
        %void = OpTypeVoid %function = OpTypeFunction %void %bool = OpTypeBool
        %i8 = OpTypeInt 8 0 %i16 = OpTypeInt 16 0 %i32 = OpTypeInt 32 0 %i64 = OpTypeInt 64 0
        %f16 = OpTypeFloat 16 %f32 = OpTypeFloat 32 %f64 = OpTypeFloat 64
        %pair = OpTypeStruct MEMBERS
        %c0 = OpConstant %i32 0 %c1 = OpConstant %i32 1 %c2 = OpConstant %i32 2
        %c3 = OpConstant %i32 3 %c4 = OpConstant %i32 4
        %zero = OpConstant %i64 0 %one = OpConstant %i64 1
        %words = OpTypeArray %i64 %c4 %rows = OpTypeRuntimeArray %words %block = OpTypeStruct %rows
        %block_pointer = OpTypePointer StorageBuffer %block
        %word_pointer = OpTypePointer StorageBuffer %i64
        %ids = OpTypeVector %i32 3 %ids_pointer = OpTypePointer Input %ids
        %id = OpVariable %ids_pointer Input
        %operands = OpVariable %block_pointer StorageBuffer
        %results = OpVariable %block_pointer StorageBuffer
        %main = OpFunction %void None %function %entry = OpLabel
        %all_axes = OpLoad %ids %id %row = OpCompositeExtract %i32 %all_axes 0
        BODY OpReturn OpFunctionEnd
        """
        .replace("SIZE", String.valueOf(workgroupSize))
        .replace("MEMBERS", "%" + results.get(0) + " %" + results.get(results.size() - 1))
        .replace("BODY", body);
  }

  private static String fromWord(Scalar type, String word, String value) {
    return type.letter() == 'b'
        ? value + " = OpINotEqual %bool " + word + " %zero\n"
        : "%1$s_bits = %2$s %%i%3$d %4$s %1$s = %5$s %%%6$s %1$s_bits\n"
            .formatted(value, resize(type), type.width(), word, cast(type), type);
  }

  private static String toWord(Scalar type, String value, String word) {
    return type.letter() == 'b'
        ? word + " = OpSelect %i64 " + value + " %one %zero\n"
        : "%1$s_bits = %2$s %%i%3$d %4$s %1$s = %5$s %%i64 %1$s_bits\n"
            .formatted(word, cast(type), type.width(), value, resize(type));
  }

  private static String resize(Scalar type) {
    return type.width() == 64 ? "OpCopyObject" : "OpUConvert";
  }

  private static String cast(Scalar type) {
    return type.letter() == 'f' ? "OpBitcast" : "OpCopyObject";
  }
}
