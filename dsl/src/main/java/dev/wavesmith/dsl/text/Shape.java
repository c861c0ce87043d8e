package dev.wavesmith.dsl.text;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What some mnemonics have in common.
 *
 * @param operands the words of each operand's type
 * @param options variants, fields that are there only on request, and traits
 * @param pins fields that have one value
 */
public record Shape(
    Map<String, List<String>> operands, List<String> options, Map<String, Long> pins) {
  /** The option of an instruction that reads only one scalar register or literal. */
  public static final String ONE_SCALAR_SOURCE = "one_scalar_source";

  /** As the definitions spell it. */
  @Override
  public String toString() {
    String list =
        Stream.concat(
                options.stream(),
                pins.entrySet().stream().map(pin -> pin.getKey() + " = " + pin.getValue()))
            .collect(joining(", "));
    return operands.entrySet().stream()
            .map(operand -> operand.getKey() + ": " + String.join(" ", operand.getValue()))
            .collect(joining(", ", "(", ")"))
        + (list.isEmpty() ? "" : " [" + list + "]");
  }
}
