package dev.wavesmith.backend;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The compiler uses what a processor has. */
class FeaturesTest {
  private static final List<String> PROCESSORS =
      List.of("gfx900", "gfx1030", "gfx1100", "gfx1150", "gfx1200");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      data[id] = floatBitsToUint(float(int(data[id]) >> 24))              | _sdwa             | 900 1030
      data[id] = subgroupAdd(data[id])                                    | _dpp              | 900 1030 1100 1150 1200
      f16vec2 x = unpackFloat2x16(data[id]); data[id] = packFloat2x16(x * x + x) | v_pk_fma_f16 | 900 1030 1100 1150 1200
      data[id] = floatBitsToUint(float(n) * 3.0)                          | s_mul_f32         | 1150 1200
      data[id] += 1                                                       | s_wait_loadcnt    | 1200
      """)
  void anInstructionIsUsedWhereItExists(String body, String instruction, String numbers) {
    Compiled shader = Compiled.of(body + ";");
    for (String processor : PROCESSORS) {
      String assembly = shader.assembly(ShaderCompiler.forTarget(processor));
      assertWithMessage("%s has %s in\n%s", processor, instruction, assembly)
          .that(assembly.contains(instruction))
          .isEqualTo(List.of(numbers.split(" ", -1)).contains(processor.substring(3)));
    }
  }

  @Test
  void aChainOfPairsIsPackedOnce() {
    Compiled squares =
        Compiled.of(
            """
            f16vec2 x = unpackFloat2x16(data[id]);
            [[unroll]] for (int i = 0; i < 60; i++) x *= x;
            data[id] = packFloat2x16(x);
            """);
    assertThat(squares.count("v_pk_mul_f16")).isEqualTo(60);
    assertThat(squares.count("v_mul_f16")).isEqualTo(0);
  }

  @Test
  void precisePairsAreNotFused() {
    Compiled exact =
        Compiled.of(
            """
            f16vec2 x = unpackFloat2x16(data[id]);
            precise f16vec2 sum = x * x + x;
            data[id] = packFloat2x16(sum);
            """);
    assertThat(exact.assembly()).doesNotContain("fma");
  }
}
