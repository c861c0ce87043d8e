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
record Form(String name, List<Shape> operands, List<Shape> results) {
  private static final int LAST_OPCODE = 0xffff;

  /** These take vectors or pointers, which other tests cover. */
  private static final String NOT_SCALAR = "Op(Vector|Matrix)TimesScalar|Modf|Frexp|(P|Unp)ack.*";

  private static final String ONLY_32_BITS = "OpBit(Field.*|Reverse|Count)|Find.*|OpQuantizeToF16";
  private static final String NOT_64_BITS =
      "Radians|Degrees|A?(?i:sin|cos|tan)h?|Atan2|Pow|(Exp|Log)2?";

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
      List<Shape> operands =
          IntStream.range(0, signature.length() - 1)
              .mapToObj(i -> scalar(signature.charAt(i), signature.charAt(0), width))
              .toList();
      if (name.contains("Convert")) {
        widths(name, gives).stream()
            .map(to -> Shape.scalar(gives, to))
            .filter(result -> !result.equals(operands.get(0)))
            .forEach(result -> forms.add(new Form(name, operands, List.of(result))));
      } else {
        String letters = gives + (second == null ? "" : second.substring(second.length() - 1));
        List<Shape> results =
            letters.chars().mapToObj(l -> scalar((char) l, signature.charAt(0), width)).toList();
        forms.add(new Form(name, operands, results));
      }
    }
  }

  /** An exponent beside a float has 32 bits. */
  private static Shape scalar(char letter, char firstLetter, int width) {
    return letter == 'b' ? Shape.BOOL : Shape.scalar(letter, letter != firstLetter ? 32 : width);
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

  RowShader shader() {
    RowShader shader = new RowShader(operands);
    String instruction =
        IntStream.range(0, operands.size())
            .mapToObj(i -> " %x" + i)
            .collect(Collectors.joining("", name, ""));
    if (results.size() == 1) {
      shader.result(results.get(0), instruction);
      return shader;
    }
    shader.add(
        RowShader.Section.DECLARATIONS,
        "%Pair = OpTypeStruct " + results.get(0) + " " + results.get(1));
    shader.compute("%pair", "%Pair", instruction);
    shader.result(results.get(0), "OpCompositeExtract %pair 0");
    shader.result(results.get(1), "OpCompositeExtract %pair 1");
    return shader;
  }
}
