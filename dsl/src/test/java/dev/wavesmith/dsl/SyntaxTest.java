package dev.wavesmith.dsl;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.dsl.diagnostic.Diagnostic;
import dev.wavesmith.dsl.text.Piece;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxTest {
  private static final String PROCESSOR =
      """
      feature wave32
      instr plus(a: i32, b: i32, shift: const i4) -> i32 = a + b << shift
      instr send(a: i32) {}
      processor toy {
        adds wave32
        operand register { sgpr = 0 }
        table shifts { none = 0 }
        format BASE 32 { op 31:28, shift 27:24, d 23:16 as register, b 15:8 as register, a 7:0 as register }
        format CHILD extends BASE { }
        opcodes BASE { plus = 0 }
        opcodes CHILD { send = 1 }
      ROW
      }
      """;

  /** The text of each instruction, with the style of each hole in its place. */
  private static List<String> shapes(String row) {
    return Definitions.check(Map.of("toy.isa", PROCESSOR.replace("ROW", row)))
        .targets()
        .get(0)
        .assembly()
        .spellings()
        .stream()
        .map(spelling -> shape(spelling.body().pieces()))
        .toList();
  }

  private static String shape(List<Piece> pieces) {
    return pieces.stream()
        .map(
            piece ->
                switch (piece.style()) {
                  case TEXT -> piece.text();
                  case OPTIONAL -> "<" + shape(piece.parts()) + ">";
                  default -> piece.style().name();
                })
        .collect(joining());
  }

  @Test
  void aChildInheritsAndAMissingOperandTakesItsComma() {
    assertThat(shapes("syntax BASE \"\" \"{d}, {a}, {b}< by:{shift:shifts}>\""))
        .containsExactly("OPERAND, OPERAND, OPERAND< by:CHOICE>", "OPERAND")
        .inOrder();
  }

  @Test
  void withoutARowTheOperandsAreListed() {
    assertThat(shapes(""))
        .containsExactly("OPERAND, OPERAND, OPERAND, DECIMAL", "OPERAND")
        .inOrder();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          BASE | {d}, {a}, {b} {shfit}      | {shfit}      | there is no field of BASE 'shfit'
          BASE | {d}, {a}, {b} {shift:hax}  | {shift:hax}  | there is no style or table 'hax'
          BASE | {d:hex}, {a}, {b} {shift}  | {d:hex}      | there is no style of a register named 'hex'
          BASE | {d?x}, {a}, {b} {shift}    | {d?x}        | a register cannot be a flag
          BASE | {d}, {a}, {b} {shift       | {            | this hole cannot be read
          BASE | {d}, {a}, {b} <{shift}     | <            | this bracket has no partner
          BASE | {d}, {a}, {b} {shift}>     | >            | this bracket has no partner
          BASE | {d}, {a}, {b} {shift}<x>   | <x>          | nothing decides whether this part is written
          BASE | {d}, {a} {shift}           | "{d}, {a} {shift}" | this text does not show the field 'b' of plus
          BAES | {d}                        | BAES         | there is no format 'BAES'
          """)
  void pointsAtTheMistake(String format, String template, String marked, String message) {
    String row = "syntax " + format + " \"\" \"" + template + "\"";

    List<Diagnostic> errors =
        assertThrows(DefinitionException.class, () -> shapes(row)).diagnostics();

    assertThat(errors.stream().map(Diagnostic::message).distinct().toList())
        .containsExactly(message);
    int start = errors.get(0).span().column() - 1;
    assertThat(row.substring(start, start + errors.get(0).span().length())).isEqualTo(marked);
  }
}
