package dev.wavesmith.emulator.machine;

import static com.google.common.truth.Truth.assertThat;
import static dev.wavesmith.emulator.TestKernel.LOAD_DESCRIPTOR;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.TestKernel;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultTest {
  /** The code has a semicolon between instructions, and starts with 0 in v6. */
  private static TestKernel kernel(String code) {
    return new TestKernel(
            LOAD_DESCRIPTOR + "v_mov_b32 d=v6 a=0\n" + code.replace(';', '\n') + "\ns_endpgm")
        .memory(64, 8);
  }

  /** Each case runs with the right text in place of the @, and faults with the wrong one. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          buffer_load_b32 d=v1 base=s4; @; v_mov_b32 d=v2 a=v1 | s_waitcnt vmcnt=0 | s_waitcnt lgkmcnt=0 | reads v1, whose load
          buffer_load_b64 d=v1 base=s4; @; v_mov_b32 d=v2 a=0  | s_waitcnt vmcnt=0 | s_waitcnt_vscnt vscnt=0 | overwrites v2
          buffer_load_b32 d=v1 base=s4; buffer_load_b32 d=v2 base=s4; s_waitcnt vmcnt=1; v_mov_b32 d=v3 a=@ | v1 | v2 | with vmcnt
          buffer_load_b32 d=v1 base=s4; @ | buffer_load_b32 d=v1 base=s4 | ds_load_b32 d=v1 address=v6 | overwrites v1
          s_load_b32 d=s8 base=s0; s_load_b32 d=@ base=s0 | s9 | s8 | overwrites s8
          s_load_b32 d=s8 base=s0; s_load_b32 d=s9 base=s0; s_waitcnt lgkmcnt=@; s_mov_b32 d=s10 a=s8 | 0 | 1 | reads s8
          ds_load_b32 d=v1 address=v6; @; s_waitcnt lgkmcnt=1; v_mov_b32 d=v3 a=v1 | ds_load_b32 d=v2 address=v6 | s_load_b32 d=s8 base=s0 | with lgkmcnt
          ds_store_b32 address=v6 data=v0; @; s_barrier | s_waitcnt lgkmcnt=0 | s_waitcnt vmcnt=0 | store to shared memory has not been waited for
          v_rcp_f32 d=v1 a=v0; @; v_mov_b32 d=v2 a=v1 | s_waitcnt_depctr va_vdst=0 | s_waitcnt_depctr va_vdst=1 | hazard 'transcendental_use'
          v_rcp_f32 d=v1 a=v0; v_rcp_f32 d=v2 a=v0; @ d=v3 a=v0; v_mov_b32 d=v4 a=v1 | v_rcp_f32 | v_mov_b32 | uses v1 too soon
          v_lshlrev_b64 d=@ a=0 b=0 | v6 | v7 | uses v8, but the kernel descriptor allots 8
          v_add3_u32 d=v1 a=s4 b=1000 c=@ | s4 | s5 | reads 3 scalar registers and literals
          v_lshlrev_b64 d=v1 a=@ b=s4 | 1 | s8 | but may read 1
          ds_load_b32 d=v1 address=v6 offset=@ | 60 | 64 | outside shared memory (64 bytes)
          scratch_store_b32 data=v0 offset=@ | 4 | 8 | outside scratch memory (8 bytes)
          s_load_b32 d=s8 base=s0 offset=@ | 28 | 32 | outside the kernel's arguments
          global_load_b32_based d=v1 base=s4 address=v6 offset=@ | 1020 | 1024 | outside the nearest allocation
          v_mov_b32 d=v2 a=s4; v_mov_b32 d=v3 a=@; global_load_b32 d=v1 address=v2 | s5 | 0 | outside all memory
          v_lshlrev_b64 d=v2 a=0 b=@; global_store_b32 address=v2 data=v0 | s4 | s0 | read-only
          ds_load_b64 d=v1 address=v6 offset=@ | 8 | 4 | not aligned to 8
          ds_store_b96 address=v6 data=v0 offset=@ | 16 | 8 | not aligned to 16
          ds_load_b128 d=v1 address=v6 offset=@ | 16 | 8 | not aligned to 16
          v_mov_b32 d=v5 a=@; ds_load_2addr_b32 d=v1 address=v5 offset1=1 | 4 | 2 | not aligned to 4
          s_mov_b64 d=@ a=0 | s8 | s9 | scalar registers that is not aligned
          @ | s_barrier | s_code_end | no meaning
          s_branch target=@ | 0 | 2000 | outside the kernel's code
          s_branch target=@ | 0 | -1 | has not ended after 1000 instructions
          """)
  void faultsOnlyOnTheWrongCode(String code, String right, String wrong, String message) {
    assertDoesNotThrow(() -> kernel(code.replace("@", right)).run(1000));

    DeviceFault fault =
        assertThrows(DeviceFault.class, () -> kernel(code.replace("@", wrong)).run(1000));
    assertThat(fault).hasMessageThat().contains(message);
  }

  @Test
  void aDispatchHasLimitsToo() {
    TestKernel few = new TestKernel("s_nop extra=0\n".repeat(899) + "s_endpgm").workgroups(999);
    TestKernel many = new TestKernel("s_endpgm").workgroups(Integer.MAX_VALUE);

    assertThat(assertThrows(DeviceFault.class, () -> few.run(1000)))
        .hasMessageThat()
        .isEqualTo("the dispatch has not ended after 200000 instructions");
    assertThat(assertThrows(DeviceFault.class, many::run))
        .hasMessageThat()
        .isEqualTo("the dispatch has more waves than the limit of 20000000");
  }

  @Test
  void aFaultNamesItsInstructionAndWave() {
    TestKernel kernel = kernel("v_lshlrev_b32 d=v1 a=2 b=v0; ds_store_b32 address=v1 data=v0");

    DeviceFault fault =
        assertThrows(DeviceFault.class, kernel.workgroupSize(64, 1, 1).memory(128, 0)::run);

    assertThat(fault)
        .hasMessageThat()
        .isEqualTo(
            "'ds_store_b32 v1, v0' at offset 0x14: an access of 4 bytes at offset 128 is outside"
                + " shared memory (128 bytes) (wave 1 of workgroup (0, 0, 0))");
  }

  @Test
  void anUnboundBufferFaultsOnlyWhenItIsUsed() {
    assertDoesNotThrow(() -> runUnbound(load(kernel(""))));

    DeviceFault fault =
        assertThrows(
            DeviceFault.class, () -> runUnbound(load(kernel("buffer_load_b32 d=v1 base=s4"))));
    assertThat(fault).hasMessageThat().contains("set0_binding0, which is not bound");
  }

  @Test
  void theDescriptorMustMeetTheErratum() {
    Kernel kernel = load(kernel(""));
    TestKernel.ISA.hardware().descriptor("kernel").set(kernel.descriptor(), "user_sgpr_count", 12);

    assertThat(assertThrows(DeviceFault.class, () -> runUnbound(kernel)))
        .hasMessageThat()
        .contains("15 user and system SGPRs, but gfx1100 needs 16");
  }

  @Test
  void aFloatModeThatTheMeaningsDoNotCoverIsRefused() {
    Kernel kernel = load(kernel(""));
    TestKernel.ISA
        .hardware()
        .descriptor("kernel")
        .set(kernel.descriptor(), "denormal_mode_16_64", 0);

    assertThat(assertThrows(UnsupportedFeatureException.class, () -> runUnbound(kernel)))
        .hasMessageThat()
        .contains("denormal_mode_16_64 = 0");
  }

  private static Kernel load(TestKernel kernel) {
    return new CodeObjectFile(kernel.elf()).kernels().get(0);
  }

  private static void runUnbound(Kernel kernel) {
    Emulator.run(kernel, TestKernel.job(List.of(), 1), 1000, null);
  }
}
