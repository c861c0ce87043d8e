package dev.wavesmith.compiler.nir.text;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Range;
import dev.wavesmith.CompileException;
import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.generated.nir.NirBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NirTextTest {
  private static final String HEAD = "shader \"main\"\nworkgroup_size 1 1 1\n";
  private static final String EVERY_FORM =
      """
      shader "a+%22name%22"
      workgroup_size 8 4 2
      push_constant_bytes 16
      shared_bytes 64
      resource 0 set 1 binding 2 storage_buffer array 3
      resource 1 set 0 binding 0 texture array unsized
      variable 0 bytes 8
      table 00ff10a0

      %0 = local_id(axis: x_axis)
      %1 = resource<128>(variable: 0, 2, part: 0)
      loop @0 unroll never {
        %2 = phi<32>(0, %6)
        %3 = phi<1>(true, false)
        block @1 {
          if %3 {
            exit @1
          }
          %4 = ult<32>(%2, %0)
          if %4 {
            store_variable<32>(variable: 0, 4, -1)
          } else {
            exit @0
          }
        }
        %5 = phi<32>(undefined, 0x12345678)
        %6 = ffma<32>(%5, 0.5, -1.0E10) forbid contraction no_nan
      }
      %7 = phi<32>(%2)
      %8 = u2u<16, 32>(%7)
      store_buffer<16>(%1, 0, %8, access: coherent_access)
      """;

  private static String reprinted(String text) {
    NirBuilder builder = new NirBuilder();
    builder.start(builder.nir(), Builder.Mode.VERBATIM);
    return NirPrinter.print(NirParser.parse(text, builder), builder.nir());
  }

  @Test
  void everyFormReadsBack() {
    assertThat(reprinted(EVERY_FORM)).isEqualTo(EVERY_FORM);
  }

  @Test
  void layoutAndNamesDoNotMatter() {
    String saved =
        "\uFEFF"
            + EVERY_FORM
                .replace("%5", "%joined")
                .replace("  ", "\t")
                .replace("\n", " // note\r\n")
                .strip();

    assertThat(reprinted(saved)).isEqualTo(EVERY_FORM);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      %0 = iadd<7>(1, 2)                                | line 3: there is no operation iadd<7>
      %0 = iadd<8>(1, 256)                              | line 3: '256' is not a value of 8 bits
      %0 = iadd<8>(1, %0)                               | line 3: %0 is not defined before
      %0 = inot<8>(1); %0 = inot<8>(1)                  | line 4: %0 is defined twice
      %0 = extract_u8<32>(1, index: 4)                  | line 3: a constant of extract_u8 is out of range
      %0 = local_id(axis: w_axis)                       | line 3: expected one of x_axis, y_axis, z_axis
      %0 = load_variable<32>(variable: 0, 0)            | line 3: variable 0 is not declared
      %0 = resource<128>(variable: 0, 0, part: 0)       | line 3: resource 0 is not declared
      %0 = load_scratch<32>(0)                          | line 3: only lowering may make load_scratch
      %0 = variable_address(variable: 0)                | line 3: variable 0 is not declared
      if true {                                         | line 3: this is never closed
      block @a {; }; exit @a                            | line 5: expected the label of an open block
      loop @a {; }; workgroup_barrier()                 | line 5: this can never run
      if true {; }; %0 = phi<32>(1)                     | line 5: it needs 2 operands
      if true {; %0 = inot<8>(1); }; %1 = inot<8>(%0)   | line 6: operand 1 is not defined on every way
      """)
  void aFaultIsNamedWithItsLine(String body, String message) {
    String text = HEAD + body.replace(';', '\n');

    assertThat(assertThrows(CompileException.class, () -> reprinted(text)))
        .hasMessageThat()
        .startsWith(message);
  }

  @Test
  void aMutatedTextIsRefusedOrReadsBack() {
    List<String> pieces = List.of(EVERY_FORM.split("\\b"));
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 2000; i++) {
      List<String> mutated =
          new ArrayList<>(
              i % 2 == 0 ? pieces : EVERY_FORM.lines().map(line -> line + "\n").toList());
      mutated.set(
          random.nextInt(mutated.size()),
          i % 3 == 0 ? "" : mutated.get(random.nextInt(mutated.size())));
      String printed;
      try {
        printed = reprinted(String.join("", mutated));
      } catch (CompileException e) {
        refused++;
        continue;
      }
      assertThat(reprinted(printed)).isEqualTo(printed);
    }
    assertThat(refused).isIn(Range.open(1000, 2000));
  }
}
