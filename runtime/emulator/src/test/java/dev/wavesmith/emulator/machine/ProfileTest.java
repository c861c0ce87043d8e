package dev.wavesmith.emulator.machine;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.emulator.TestKernel;
import org.junit.jupiter.api.Test;

/** The expected cycles are worked out by hand, from the model in docs/emulator.md. */
class ProfileTest {
  private static final int ALU = latency("vector_alu");
  private static final int SCALAR = latency("scalar_alu");
  private static final int SHARED = latency("shared_memory");
  private static final String MOVE = "v_mov_b32 d=v1 a=0\n";

  private static int latency(String instructionClass) {
    return TestKernel.ISA.hardware().entry("latency", instructionClass);
  }

  private static TestKernel kernel(String code) {
    return new TestKernel(code + "\ns_endpgm").memory(16, 0);
  }

  private static long cycles(String code) {
    return kernel(code).profile().cycles();
  }

  @Test
  void everyWaveOfEveryWorkgroupCounts() {
    Profile profile = kernel(MOVE).workgroupSize(40, 1, 1).workgroups(3).profile();

    assertThat(profile.summary()).isEqualTo("12 instructions, 12 cycles");
  }

  @Test
  void onlyAnInstructionThatNeedsAResultWaitsForIt() {
    assertThat(cycles(MOVE + "v_mov_b32 d=v2 a=v0")).isEqualTo(3);
    assertThat(cycles(MOVE + "v_mov_b32 d=v2 a=v1")).isEqualTo(ALU + 2);
    assertThat(cycles("s_mov_b32 d=exec a=1\n" + MOVE)).isEqualTo(SCALAR + 2);
  }

  @Test
  void slowInstructionsAndNopsTakeSeveralSlots() {
    Profile profile = kernel("v_mul_lo_u32 d=v1 a=v0 b=v0\ns_nop extra=2").profile();

    assertThat(profile.issueCycles()).isEqualTo(4 + 3 + 1);
    assertThat(profile.cycles()).isEqualTo(profile.issueCycles());
  }

  @Test
  void aWaitPaysWhatIsLeftOfTheLatencyOfWhatItCovers() {
    String loads =
        """
        ds_swizzle_b32 d=v2 address=v0
        s_nop extra=7
        ds_swizzle_b32 d=v3 address=v0
        """;

    assertThat(cycles(loads)).isEqualTo(11);
    assertThat(cycles(loads + "s_waitcnt lgkmcnt=1")).isEqualTo(SHARED + 2);
    assertThat(cycles(loads + "s_waitcnt lgkmcnt=0")).isEqualTo(9 + SHARED + 2);
  }

  @Test
  void onlyATakenBranchCostsMoreThanItsSlot() {
    assertThat(cycles("s_cbranch_execz target=1\n" + MOVE)).isEqualTo(3);
    assertThat(cycles("s_cbranch_execnz target=1\n" + MOVE)).isEqualTo(16 + 2);
  }

  @Test
  void aBarrierHoldsEachWaveUntilTheSlowestIsThere() {
    String code =
        """
        v_cmp_lt_u32 d=exec a=v0 b=32
        s_cbranch_execnz target=4
        s_nop extra=7
        s_nop extra=7
        s_nop extra=7
        s_nop extra=7
        s_barrier
        """;
    int slowest = ALU + 1 + 4 * 8 + 1;

    assertThat(kernel(code).workgroupSize(64, 1, 1).workgroups(2).profile().cycles())
        .isEqualTo(4 * (slowest + 16 + 1));
  }

  @Test
  void theListingChargesAStallToTheInstructionThatWaits() {
    String line = kernel(MOVE + "v_mov_b32 d=v2 a=v1").profile().listing().get(1);

    assertThat(line).matches(" +[0-9a-f]+ +1 +1 +" + (ALU - 1) + " +v_mov_b32_e32 v2, v1");
  }
}
