package dev.wavesmith.emulator.machine;

import static com.google.common.truth.Truth.assertThat;
import static dev.wavesmith.emulator.TestKernel.LOAD_DESCRIPTOR;

import dev.wavesmith.emulator.TestKernel;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EmulatorTest {
  private static final String STORE_V1 =
      """
      v_lshlrev_b32 d=v7 a=2 b=v0
      buffer_store_b32 base=s4 address=v7 data=v1
      s_endpgm
      """;

  /** A kernel that writes each invocation's v1 to the buffer. */
  private static TestKernel computing(String code) {
    return new TestKernel(LOAD_DESCRIPTOR + code + "\n" + STORE_V1);
  }

  private static int[] first(int count, TestKernel kernel) {
    return Arrays.copyOf(kernel.run(), count);
  }

  @Test
  void onlyTheLanesOfInvocationsRun() {
    int[] result = first(42, computing("v_add_nc_u32 d=v1 a=100 b=v0").workgroupSize(40, 1, 1));

    assertThat(result).isEqualTo(IntStream.range(0, 42).map(i -> i < 40 ? 100 + i : 0).toArray());
  }

  @Test
  void idsArriveInTheirRegisters() {
    TestKernel kernel =
        new TestKernel(
            LOAD_DESCRIPTOR
                + """
                v_mbcnt_lo_u32_b32 d=v1 a=-1 b=0
                v_lshl_add_u32 d=v1 a=s13 b=3 c=v1
                v_lshlrev_b32 d=v1 a=2 b=v1
                buffer_store_b32 base=s4 address=v1 data=v0
                s_endpgm
                """);

    int[] result = first(16, kernel.workgroupSize(2, 2, 2).workgroups(2));

    assertThat(result)
        .isEqualTo(
            IntStream.range(0, 16)
                .map(i -> (i & 1) | (i >> 1 & 1) << 10 | (i >> 2 & 1) << 20)
                .toArray());
  }

  @Test
  void registersAndMemoryStartWithJunk() {
    for (String code :
        new String[] {
          "",
          "v_mov_b32 d=v1 a=s40",
          "v_mov_b32 d=v2 a=0\nds_load_b32 d=v1 address=v2\ns_waitcnt lgkmcnt=0",
          "scratch_load_b32 d=v1\ns_waitcnt vmcnt=0"
        }) {
      assertThat(computing(code).memory(4, 4).run()[0]).isNotEqualTo(0);
    }
  }

  @Test
  void aCompareClearsTheBitsOfInactiveLanes() {
    TestKernel kernel =
        computing(
            """
            s_mov_b32 d=s8 a=-1
            s_mov_b32 d=exec a=0xf0
            v_cmp_lt_u32 d=s8 a=4 b=v0
            s_mov_b32 d=exec a=-1
            v_mov_b32 d=v1 a=s8
            """);

    assertThat(kernel.run()[0]).isEqualTo(0xe0);
  }

  @Test
  void aHalfKeepsTheOtherHalfAndModifiersApplyInOrder() {
    TestKernel kernel =
        computing(
            """
            v_mov_b32 d=v1 a=0x12345678
            v_mov_b32 d=v2 a=0xc2003c00
            v_add_f16 d=v1.h a=-|v2.h| b=v2
            """);

    // -|-3| + 1
    assertThat(kernel.run()[0]).isEqualTo(0xc0005678);
  }

  @Test
  void laneReadsSeeTheOldValuesOfTheRegisterThatTheyWrite() {
    int[] result = first(4, computing("v_mov_b32 d=v1 a=v0\nv_mov_b32_xmask d=v1 a=v1 distance=1"));

    assertThat(result).isEqualTo(new int[] {1, 0, 3, 2});
  }

  @Test
  void writingALaneIgnoresTheExecMask() {
    TestKernel kernel =
        computing(
            """
            v_mov_b32 d=v1 a=0
            s_mov_b32 d=exec a=0
            v_writelane_b32 d=v1 a=9 b=2 old=v1
            s_mov_b32 d=exec a=-1
            """);

    assertThat(first(4, kernel)).isEqualTo(new int[] {0, 0, 9, 0});
  }

  @Test
  void wavesMeetAtABarrier() {
    TestKernel kernel =
        computing(
            """
            v_lshlrev_b32 d=v2 a=2 b=v0
            ds_store_b32 address=v2 data=v0
            s_waitcnt lgkmcnt=0
            s_barrier
            v_xor_b32 d=v2 a=128 b=v2
            ds_load_b32 d=v1 address=v2
            s_waitcnt lgkmcnt=0
            """);

    assertThat(first(64, kernel.workgroupSize(64, 1, 1).memory(256, 0)))
        .isEqualTo(IntStream.range(0, 64).map(i -> i ^ 32).toArray());
  }

  @Test
  void eachLaneHasItsOwnScratchMemory() {
    TestKernel kernel =
        computing("scratch_store_b32 data=v0\nscratch_load_b32 d=v1\ns_waitcnt vmcnt=0");

    assertThat(first(3, kernel.memory(0, 4))).isEqualTo(new int[] {0, 1, 2});
  }

  @Test
  void aLoopCountsDown() {
    TestKernel kernel =
        computing(
            """
            s_mov_b32 d=s8 a=5
            v_mov_b32 d=v1 a=0
            v_add_nc_u32 d=v1 a=s8 b=v1
            s_sub_u32 d=s8 a=s8 b=1
            s_cmp_lg_u32 a=s8 b=0
            s_cbranch_scc1 target=-4
            """);

    assertThat(kernel.run()[0]).isEqualTo(15);
  }

  @Test
  void aBufferReadsZeroBeyondItsEnd() {
    TestKernel kernel =
        computing(
            "v_mov_b32 d=v1 a=1024\nbuffer_load_b32 d=v1 base=s4 address=v1\ns_waitcnt vmcnt=0");

    assertThat(kernel.run()[0]).isEqualTo(0);
  }

  @Test
  void theTablesLieWhereTheWriterSays() {
    byte[] tables = new byte[300];
    tables[296] = 77;
    int distance = TestKernel.writer(TestKernel.ISA).tableDistance(tables.length);
    TestKernel kernel =
        new TestKernel(
            "s_getpc_b64 d=s8\ns_sub_u32 d=s8 a=s8 b=%d\ns_subb_u32 d=s9 a=s9 b=0\n"
                    .formatted(distance + 4)
                + "s_load_b32 d=s10 base=s8 offset=296\n"
                + LOAD_DESCRIPTOR
                + "v_mov_b32 d=v1 a=s10\n"
                + STORE_V1);

    assertThat(kernel.tables(tables).run()[0]).isEqualTo(77);
  }
}
