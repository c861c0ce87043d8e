package dev.wavesmith.emulator.assembler;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.emulator.disassembler.Disassembler;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected bytes are llvm-mc's. */
class AssemblerTest {
  private static final String PROGRAM =
      """
      # A loop.
      .text
      .globl main
      step = 2 * 2
      main: s_mov_b32 s0, step + 1 ; five
      .Lagain:
        v_add_f32 v[step], -|v1|, s2 clamp // long
        s_cbranch_scc0 .Ldone /* over
        two lines */
        s_branch .Lagain
      .p2align 5
      .Ldone:
      .rept 2
        .rept 0
          nonsense
        .endr
        s_endpgm
      .endr
      .long 1, -1
      .fill 2, 2, 0xabcd
      """;

  private static String hex(String text) {
    return HexFormat.of().formatHex(Assembler.assemble(text, "gfx1100", 32));
  }

  private static String errors(String text) {
    return assertThrows(AssemblyException.class, () -> hex(text)).getMessage();
  }

  @Test
  void takesLabelsCommentsAndDirectives() {
    assertThat(hex(PROGRAM))
        .isEqualTo(
            "850080be048103d5010500200400a1bffcffa0bf000080bf000080bf000080bf0000b0bf0000b0bf01000000ffffffffcdabcdab");
  }

  /** The bytes are those of llvm-mc-22. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          gfx900; v_add_f32_sdwa v0, -s1, v2 dst_sel:WORD_1 src1_sel:BYTE_2; f904000201159602
          gfx900; v_add_f16 v0, -100, v1; ff02003e9cff0000
          gfx900; v_mov_b32 v0, v1 wave_shr:1 bound_ctrl:0; fa02007e013809ff
          gfx900; exp mrt0 v0, v0, v1, v1 compr vm; 0f1400c400010000
          gfx942; v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, a5, a[0:3] cbsz:1 blgp:2; 0081c2d3000b0254
          gfx942; global_load_dword a1, v[2:3], off sc1; 008050de0200ff01
          gfx942; v_mov_b64 v[0:1], v[2:3] row_newbcast:3; fa70007e025301ff
          gfx950; v_bitop3_b32 v1, v2, v3, v4 bitop3:0x96; 010234d2020712d4
          gfx950; ds_read_b96_tr_b6 v[5:7], v1; 0000c2d901000005
          gfx1030; image_load v0, [v4, v2], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D; 0a0100f00400000002000000
          gfx1030; v_cmpx_lt_u32_sdwa v1, v2 src0_sel:BYTE_1; f904a27d01000106
          gfx1030; scratch_load_dword v1, off, off offset:8; 084030dc00007f01
          gfx1200; global_atomic_add_u32 v0, v[2:3], v1, off th:TH_ATOMIC_RETURN scope:SCOPE_SYS; 7c400dee00009c0002000000
          gfx1200; v_minimum3_f32 v0, abs(lit(0.5)), v1, v2; 00012dd6ff020a040000003f
          """)
  void speaksTheLanguageOfEachGeneration(String processor, String text, String bytes) {
    byte[] code = Assembler.assemble(text, processor, 64);

    assertThat(HexFormat.of().formatHex(code)).isEqualTo(bytes);
    assertThat(Assembler.assemble(Disassembler.disassemble(code, processor, 64), processor, 64))
        .isEqualTo(code);
  }

  @Test
  void lineEndsAndTabsChangeNothing() {
    assertThat(hex(PROGRAM.replace("\n", "\r\n").replace(' ', '\t').strip()))
        .isEqualTo(hex(PROGRAM));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          v_add_f32 v0, 1.5, v1; ff0200060000c03f
          v_add_f32 v0, v1, s2; 000003d501050000
          V_ADD_F32 v0 neg(1.0) v1; f3020006
          v_add_f16 v0, 0xffff, v1; c1020064
          v_add_f16 v0.h, abs(v200.h), 0x3800 mul:2; 004932d5c8e10108
          v_add_f64 v[0:1], 0x3ff00000, v[2:3]; 000027d7f2040200
          v_fmaak_f32 v0, 0x1234, v1, 0x1234; ff02005a34120000
          v_pk_add_f16 v0, v1, v2 op_sel:[1] neg_hi:[0,1]; 004a0fcc01050218
          v_mov_b32 v0, v1 row_shl:1 bound_ctrl:0; fa02007e010101ff
          v_add_f32 v0, v1, v2 clamp dpp8:[7,6,5,4,3,2,1,0] fi:1; 008003d5ea04020001773905
          v_dual_mul_f32 v0, v1, v2 :: v_dual_mov_b32 v3, s4; 0105d0c804000200
          s_mov_b64 ttmp[4:5], exec; 7e01f0be
          s_waitcnt lgkmcnt(2) & vmcnt(1); 270489bf
          s_getreg_b32 s0, hwreg(HW_REG_MODE, 2, 4); 811880b8
          s_sendmsg sendmsg(MSG_DEALLOC_VGPRS); 0300b6bf
          s_load_b32 s0, s[2:3]; 010000f4000000f8
          ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM,"01pip"); 0709d4d801000000
          buffer_load_b32 v[0:1], v[2:3], s[4:7], s8 idxen offen offset:4 dlc glc tfe; 046050e00200e108
          image_sample_d v[0:1], [v2, v4, v6, v8, v[10:11]], s[0:7], s[8:11] dmask:0x5 dim:2D; 050570f0020000080406080a
          exp pos0 v0, off, v2, off done; c50800f800000200
          """)
  void givesLlvmsBytesAndReadsItsOwnDisassembly(String text, String bytes) {
    assertThat(hex(text)).isEqualTo(bytes);
    assertThat(hex(Disassembler.disassemble(HexFormat.of().parseHex(bytes), "gfx1100", 32)))
        .isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          v_nothing v0; 1:1: this processor has no instruction 'v_nothing'
          v_mov_b32 v256, v0; 1:11: there is no such register
          s_mov_b64 s[1:2], 0; 1:11: this run of registers is not aligned
          s_mov_b64 s0, 0; 1:11: this operand must be 2 registers
          s_mov_b32 s0, v1; 1:15: this operand cannot be a vector register
          s_mov_b32 s0; 1:13: expected a register or a number
          s_mov_b32 s0, 1 2; 1:17: this does not belong here
          s_mov_b32 s0, 0x100000000; 1:15: this does not fit in 32 bits
          s_mov_b32 s0, 1 / 0; 1:17: this divides by zero
          s_add_u32 s0, 100, 200; 1:20: an instruction has only one literal
          v_fma_f32 v0, s0, s1, s2; 1:1: this reads too many different scalar registers and literals
          v_and_b32 v0, -v1, v2; 1:15: this operand cannot have the modifier neg
          v_add_f64 v[0:1], 0.1, v[0:1]; 1:19: a literal holds only the high 32 bits of a double
          ds_load_b32 v0, v1 offset:65536; 1:27: this does not fit in a field of 16 bits
          buffer_load_b32 v0, v1, s[0:3], 0 offen tfe; 1:17: this operand must be 2 registers
          global_atomic_add_u32 v0, v[2:3], v1, off; 1:42: this instruction needs the modifier 'glc'
          s_branch nowhere; 1:10: there is no label 'nowhere'
          a: a: s_endpgm; 1:4: 'a' is already defined
          .macro m; 1:1: the directive .macro is not supported
          .byte 256; 1:7: this does not fit in 8 bits
          .rept 2; 1:1: this .rept has no .endr
          s_endpgm /* open; 1:10: this comment has no end
          .fill 0x4000000, 4, 0; 1:1: the code is larger than the limit
          """)
  void pointsAtTheMistake(String text, String error) {
    assertThat(errors(text)).startsWith(error);
  }

  @Test
  void reportsEveryBadLine() {
    assertThat(
            errors("s_branch far\nx\n.fill 32768, 4, 0\nfar: y")
                .lines()
                .map(e -> e.split(" ", 2)[0])
                .toList())
        .containsExactly("1:10:", "2:1:", "4:6:")
        .inOrder();
  }

  @Test
  void refusesWhatWouldNotEnd() {
    assertThat(errors(".rept 4000000\n.rept 4000000\nx = 1\n.endr\n.endr"))
        .contains("repeats more than");
    assertThat(errors("s_nop " + "(".repeat(100_000))).contains("nests too deeply");
  }

  @Test
  void damagedTextGivesCodeOrLocatedErrors() {
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 2000; i++) {
      StringBuilder text = new StringBuilder(PROGRAM);
      text.setCharAt(random.nextInt(text.length()), (char) random.nextInt(128));
      try {
        hex(text.toString());
      } catch (AssemblyException e) {
        assertThat(e.errors().get(0).column()).isAtLeast(1);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(0);
  }
}
