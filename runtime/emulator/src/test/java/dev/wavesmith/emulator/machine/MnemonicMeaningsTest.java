package dev.wavesmith.emulator.machine;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.emulator.TestKernel;
import dev.wavesmith.emulator.assembler.Assembler;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Instructions and modifiers that the compiler does not emit. The values are worked out by hand.
 */
class MnemonicMeaningsTest {
  private static final int LANE = 5;

  /** Each lane starts with its number in v0, 0x11223344 in v1 and 0x8899aabb in v2. */
  private static int v1After(String processor, String code) {
    boolean isOld = processor.equals("gfx900") || processor.equals("gfx942");
    InstructionSet isa = InstructionSet.of(processor, isOld ? 64 : 32);
    String text =
        """
        %s s[4:7], s[0:1], 0
        v_mov_b32 v1, 0x11223344
        v_mov_b32 v2, 0x8899aabb
        v_lshlrev_b32 v7, 2, v0
        s_waitcnt lgkmcnt(0)
        s_nop 7
        %s
        s_nop 7
        %s v1, v7, s[4:7], 0 offen
        s_endpgm
        """
            .formatted(
                isOld ? "s_load_dwordx4" : "s_load_b128",
                code.replace(';', '\n'),
                isOld ? "buffer_store_dword" : "buffer_store_b32");
    Memory buffer = new Memory(4 * 32);
    Emulator.run(
        new CodeObjectFile(elf(isa, text)).kernels().get(0),
        TestKernel.job(List.of(Binding.storage(0, buffer)), 1),
        1000,
        null);
    return buffer.view().getInt(4 * LANE);
  }

  private static byte[] elf(InstructionSet isa, String text) {
    byte[] code = Assembler.assemble(text, isa.hardware().processor(), isa.hardware().waveSize());
    return new TestKernel("")
        .memory(64, 0)
        .elf(isa, CodeObjectFile.dwords(ByteBuffer.wrap(code)), 0, 32);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gfx1100 | v_add_nc_u32 v1, v2, v2 clamp | ffffffff
          gfx1100 | v_add_f32 v1, 2.0, 0.5 clamp | 3f800000
          gfx1100 | v_add_nc_u16 v1.h, v2.l, v1.l | ddff3344
          gfx1100 | v_pk_add_u16 v1, v1, v2 op_sel:[1,0] op_sel_hi:[0,1] | bbddbbdd
          gfx1100 | v_fma_mixhi_f16 v1, 2.0, 2.0, 0.5 op_sel_hi:[1,0,0] | 44803344
          gfx1100 | v_dual_mov_b32 v1, v2 :: v_dual_mov_b32 v2, v1; v_sub_nc_u32 v1, v1, v2 | 77777777
          gfx1100 | v_mov_b32 v1, v0 row_shr:2 | 00000003
          gfx1100 | v_mov_b32 v1, v0 row_shr:6 | 11223344
          gfx1100 | v_mov_b32 v1, v0 row_shr:6 bound_ctrl:1 | 00000000
          gfx1100 | v_mov_b32 v1, v0 row_mirror bank_mask:0xd | 11223344
          gfx1100 | v_mov_b32 v1, v0 row_mirror bank_mask:0x2 | 0000000a
          gfx1100 | v_mov_b32 v1, v0 dpp8:[0,0,0,0,0,7,0,0] | 00000007
          gfx1100 | v_permlane16_b32 v1, v0, 0x900000, 0 | 00000009
          gfx1100 | v_cmpx_ne_u32 5, v0; v_mov_b32 v1, 0; s_mov_b32 exec_lo, -1 | 11223344
          gfx1100 | s_mov_b32 m0, 2; v_movrels_b32 v1, v0 | 8899aabb
          gfx1100 | s_mov_b64 s[8:9], 0x80000000; v_or_b32 v1, s8, s9 | 80000000
          gfx1100 | v_add_f64 v[0:1], 0x40080000, 1.0 | 40100000
          gfx1100 | v_dot4_i32_iu8 v1, v2, 1, 0 | 000000bb
          gfx1100 | v_mov_b32 v2, 0x44004200; v_dot2_f32_f16 v1, 0x40003c00, v2, 0.5 | 41380000
          gfx1100 | v_mov_b32 v2, 0x44004200; v_mov_b32 v1, 0.5; v_dot2acc_f32_f16 v1, 0x40003c00, v2 | 41380000
          gfx1100 | v_dot4_i32_iu8 v1, v2, 1, 0 neg_lo:[1,0,0] | ffffffbb
          gfx1100 | v_mul_f32 v1, 1.0, 3 | 00000003
          gfx1100 | s_denorm_mode 12; v_mul_f32 v1, 1.0, 3 | 00000000
          gfx1100 | s_denorm_mode 12; v_cndmask_b32 v1, 3, 3, vcc_lo | 00000003
          gfx1100 | v_frexp_exp_i32_f32 v1, 3 | ffffff6d
          gfx1100 | s_mov_b64 s[8:9], src_shared_base; v_mov_b32 v4, 8; v_mov_b32 v5, s9; flat_store_b32 v[4:5], v2; ds_load_u8_d16_hi v1, v4; s_waitcnt lgkmcnt(0) | 00bb3344
          gfx900  | v_mov_b32_sdwa v1, sext(v2) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1 | ffaa3344
          gfx900  | v_mov_b32_sdwa v1, v2 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_3 | ffff8800
          gfx900  | v_add_u16 v1, v1, v2 | 0000ddff
          gfx900  | s_set_gpr_idx_on 2, 1; v_mov_b32 v1, v0; s_set_gpr_idx_off | 8899aabb
          gfx900  | v_mov_b32 v1, v0 wave_ror:1 | 00000004
          """)
  void givesItsValue(String processor, String code, String expected) {
    assertThat("%08x".formatted(v1After(processor, code))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gfx1100 | v_mullit_f32 v1, v1, v1, v1 | give v_mullit_f32 no meaning
          gfx1100 | v_add_f32 v1, v1, v1 mul:2 | give v_add_f32 no meaning with these
          gfx1100 | v_mad_u32_u24 v1, v1, v1, v1 clamp | give v_mad_u32_u24 no meaning with these
          gfx1100 | buffer_load_b32 v1, v0, s[4:7], 0 idxen | give buffer_load_b32 no meaning with these
          gfx1100 | ds_add_u32 v7, v1 gds | give ds_add_u32 no meaning with these
          gfx1100 | s_denorm_mode 3 | give s_denorm_mode no meaning with these
          gfx1100 | v_cmp_lt_i64 vcc_lo, 0x80000000, v[0:1] | this constant no value
          gfx1100 | s_mov_b32 m0, 8; v_movrels_b32 v1, v0 | uses v8, but the kernel descriptor allots 8
          gfx1100 | ds_load_i8 v3, v0; v_dual_mov_b32 v1, v2 :: v_dual_mov_b32 v2, v3 | reads v3, whose load
          gfx1100 | v_rcp_iflag_f32 v3, v0; v_max_u16 v1.l, v3.l, v3.l | hazard 'transcendental_use'
          gfx900  | v_cmp_u_f32 vcc, v0, v0; v_div_fmas_f32 v1, v1, v1, v1 | hazard 'division_flag'
          gfx942  | v_accvgpr_write_b32 a0, v1 | uses a0, but the kernel descriptor allots 0
          """)
  void isRefused(String processor, String code, String message) {
    assertThat(assertThrows(DeviceFault.class, () -> v1After(processor, code)))
        .hasMessageThat()
        .contains(message);
  }
}
