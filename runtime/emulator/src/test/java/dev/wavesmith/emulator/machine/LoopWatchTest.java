package dev.wavesmith.emulator.machine;

import static com.google.common.truth.Truth.assertThat;
import static dev.wavesmith.emulator.TestKernel.LOAD_DESCRIPTOR;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.emulator.TestKernel;
import dev.wavesmith.emulator.job.DeviceFault;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each loop leaves SCC set to go on, and runs long enough to be watched. */
class LoopWatchTest {
  private static final long STEP_LIMIT = 2_000_000;

  /** The loop starts with zeros in s8, s9 and v1; the kernel then stores 1. */
  private static TestKernel kernel(String body) {
    String round = body.replace(';', '\n') + "\n";
    int dwords = new TestKernel(round).dwords() + 1;
    return new TestKernel(
        LOAD_DESCRIPTOR
            + "s_mov_b64 d=s8 a=0\nv_mov_b32 d=v1 a=0\n"
            + round
            + "s_cbranch_scc1 target=-"
            + dwords
            + "\nv_mov_b32 d=v2 a=1\nbuffer_store_b32 data=v2 base=s4 offset=8\ns_endpgm");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s_cmp_eq_u32 a=s8 b=0",
        "s_add_u32 d=s9 a=s9 b=1; v_add_nc_u32 d=v1 a=s9 b=v1; s_cmp_eq_u32 a=s8 b=0",
        "s_add_u32 d=s9 a=s9 b=1; v_mov_b32 d=v1 a=s9; buffer_store_b32 data=v1 base=s4; s_cmp_eq_u32 a=s8 b=0",
        "buffer_load_b32 d=v1 base=s4; s_waitcnt vmcnt=0; v_readfirstlane_b32 d=s8 a=v1; s_cmp_eq_u32 a=s8 b=0"
      })
  void refusesALoopWhoseTestNeverChanges(String body) {
    assertThat(assertThrows(DeviceFault.class, () -> kernel(body).run(STEP_LIMIT)))
        .hasMessageThat()
        .contains("a loop that never ends");
  }

  /** What counts reaches the test only after many rounds, by a register, a lane mask or memory. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "s_add_u32 d=s8 a=s8 b=1; s_cmp_lt_u32 a=s8 b=70000",
        "s_mov_b32 d=s10 a=s9; s_lshr_b32 d=s9 a=s8 b=16; s_add_u32 d=s8 a=s8 b=1; s_cmp_eq_u32 a=s10 b=0",
        "s_add_u32 d=s8 a=s8 b=1; s_lshr_b32 d=exec a=s8 b=16; v_mov_b32 d=v1 a=1; s_mov_b32 d=exec a=-1;"
            + " v_readfirstlane_b32 d=s9 a=v1; s_cmp_eq_u32 a=s9 b=0",
        "buffer_load_b32 d=v1 base=s4; s_waitcnt vmcnt=0; v_readfirstlane_b32 d=s8 a=v1; s_add_u32 d=s8 a=s8 b=1;"
            + " v_mov_b32 d=v1 a=s8; buffer_store_b32 data=v1 base=s4; s_cmp_lt_u32 a=s8 b=70000;"
            + " s_mov_b32 d=s8 a=0; v_mov_b32 d=v1 a=0; s_nop extra=0; s_nop extra=0"
      })
  void letsALongLoopEnd(String body) {
    assertThat(kernel(body).run(STEP_LIMIT)[2]).isEqualTo(1);
  }
}
