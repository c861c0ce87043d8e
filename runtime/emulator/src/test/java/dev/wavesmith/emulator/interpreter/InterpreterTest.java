package dev.wavesmith.emulator.interpreter;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.nir.text.NirParser;
import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.emulator.TestKernel;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterpreterTest {
  private static final int INVOCATIONS = 40;

  /** The body gets the invocation's id in %0, and leaves its result in %99. */
  private static int[] run(String body) {
    String text =
        """
        shader "main"
        workgroup_size 40 1 1
        shared_bytes 160
        resource 0 set 0 binding 0 storage_buffer
        resource 1 set 0 binding 1 storage_buffer
        variable 0 bytes 8

        %0 = local_id(axis: x_axis)
        %100 = imul<32>(%0, 4)
        BODY
        %101 = resource<128>(variable: 0, 0, part: 0)
        store_buffer<32>(%101, %100, %99, access: plain_access)
        """;
    Nir nir = new Nir(Ops.TABLE);
    NirBuilder builder = new NirBuilder();
    builder.start(nir, Builder.Mode.VERBATIM);
    Shader shader = NirParser.parse(text.replace("BODY", body), builder);
    Memory buffer = new Memory(4 * INVOCATIONS);
    Interpreter.run(
        TestKernel.ISA,
        shader,
        nir,
        TestKernel.job(List.of(Binding.storage(0, buffer)), 1),
        10_000);
    return CodeObjectFile.dwords(buffer.view());
  }

  private static int[] each(IntUnaryOperator result) {
    return IntStream.range(0, INVOCATIONS).map(result).toArray();
  }

  @Test
  void aPhiTakesTheValueOfTheEdgeThatItsLaneCameBy() {
    String body =
        """
        block @0 {
          %1 = ult<32>(%0, 3)
          if %1 {
            exit @0
          }
          %2 = ult<32>(%0, 35)
          if %2 {
            %3 = iadd<32>(%0, 100)
          } else {
            %4 = iadd<32>(%0, 200)
          }
          %5 = phi<32>(%3, %4)
        }
        %99 = phi<32>(7, %5)
        """;

    assertThat(run(body)).isEqualTo(each(id -> id < 3 ? 7 : id < 35 ? id + 100 : id + 200));
  }

  @Test
  void loopPhisChangeTogetherAndLanesKeepWhatTheyLeftWith() {
    String body =
        """
        loop @0 {
          %1 = phi<32>(0, %5)
          %2 = phi<32>(10, %3)
          %3 = phi<32>(20, %2)
          %4 = ieq<32>(%1, %0)
          if %4 {
            exit @0
          }
          %5 = iadd<32>(%1, 1)
        }
        %99 = iadd<32>(%1, %2)
        """;

    assertThat(run(body)).isEqualTo(each(id -> id + (id % 2 == 0 ? 10 : 20)));
  }

  @Test
  void subgroupOperationsSeeTheActiveLanesWhichMeetAgainAtTheEnd() {
    String body =
        """
        %1 = ult<32>(%0, 4)
        if %1 {
          %2 = reduce<32>(%0, how: by_iadd)
        }
        %3 = phi<32>(%2, 0)
        %4 = reduce<32>(1000, how: by_iadd)
        %99 = iadd<32>(%3, %4)
        """;

    assertThat(run(body)).isEqualTo(each(id -> id < 4 ? 32_006 : id < 32 ? 32_000 : 8000));
  }

  @Test
  void wavesMeetAtABarrier() {
    String body =
        """
        store_shared<32>(%100, %0, access: plain_access)
        workgroup_barrier()
        %1 = isub<32>(156, %100)
        %99 = load_shared<32>(%1, access: plain_access)
        """;

    assertThat(run(body)).isEqualTo(each(id -> 39 - id));
  }

  @Test
  void eachLaneHasItsOwnVariables() {
    assertThat(
            run("store_variable<32>(variable: 0, 4, %0)\n%99 = load_variable<32>(variable: 0, 4)"))
        .isEqualTo(each(id -> id));
  }

  @Test
  void whatIsUndefinedIsNotZero() {
    assertThat(run("%99 = udiv<32>(%0, 0)")).asList().doesNotContain(0);
    assertThat(run("%99 = load_variable<32>(variable: 0, 0)")).asList().doesNotContain(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          %99 = load_variable<32>(variable: 0, %100) | outside the variable (8 bytes)
          %99 = load_shared<32>(%0, access: plain_access) | not aligned to 4
          %1 = resource<128>(variable: 1, 0, part: 0); %99 = buffer_size(%1) | set 0, binding 1 is not bound
          loop @0 {; %1 = ieq<32>(%0, 5); if %1 {; exit @0; }; }; %99 = iadd<32>(%0, 1) | has not ended after 10000
          """)
  void faults(String body, String message) {
    assertThat(assertThrows(DeviceFault.class, () -> run(body.replace(';', '\n'))))
        .hasMessageThat()
        .contains(message);
  }
}
