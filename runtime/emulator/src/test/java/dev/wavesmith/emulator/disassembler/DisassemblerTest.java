package dev.wavesmith.emulator.disassembler;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.emulator.TestKernel;
import dev.wavesmith.emulator.assembler.Assembler;
import dev.wavesmith.emulator.isa.DecodeException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DisassemblerTest {
  private static String raw(String hex) {
    return Disassembler.disassemble(HexFormat.of().parseHex(hex), "gfx1100", 32);
  }

  /** A stretch that starts at a literal sees it as an instruction, as none, or as half of one. */
  @ParameterizedTest
  @ValueSource(strings = {"0xbf800000", "0xffffffff", "0xbe8000ff"})
  void longCodeIsReadInStepAcrossItsStretches(String literal) {
    String pair = "  s_mov_b32 s0, lit(%s)\n".formatted(literal);
    String text = "  s_nop 0\n" + pair.repeat(Listing.STRETCH + 3) + "  s_branch -3\n";
    byte[] code = Assembler.assemble(text, "gfx1100", 32);

    String listing = Disassembler.disassemble(code, "gfx1100", 32);

    assertThat(listing.lines().filter(line -> line.contains("s_mov_b32 s0, ")).count())
        .isEqualTo(Listing.STRETCH + 3);
    assertThat(listing).endsWith("  s_branch .L0\n");
    assertThat(Assembler.assemble(listing, "gfx1100", 32)).isEqualTo(code);
  }

  @Test
  void anErrorAtTheStartOfALaterStretchIsFound() {
    String text = "s_nop 0\n".repeat(Listing.STRETCH + 1) + ".long 0xffffffff\ns_nop 0";
    byte[] code = Assembler.assemble(text, "gfx1100", 32);

    assertThat(
            assertThrows(
                DecodeException.class, () -> Disassembler.disassemble(code, "gfx1100", 32)))
        .hasMessageThat()
        .contains("offset 0x" + Integer.toHexString(4 * (Listing.STRETCH + 1)));
  }

  @Test
  void aCodeObjectGetsLabelsAndFoldedPadding() {
    TestKernel kernel =
        new TestKernel(
            """
            s_cbranch_execz target=3
            v_add_f16 d=v1.h a=-|v2| b=0x3c00
            s_branch target=-4
            s_endpgm
            """);

    assertThat(Disassembler.disassemble(kernel.elf()))
        .isEqualTo(
            """
            main:
            .L0:
              s_cbranch_execz .L1
              v_add_f16_e64 v1.h, -|v2.l|, 1.0
              s_branch .L0
            .L1:
              s_endpgm
              .rept 123
              s_code_end
              .endr
            """);
  }

  /** The bytes are llvm-mc's for the text. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          fdffa0bf; s_branch 65533
          f7ff89bf; s_waitcnt vmcnt(63) expcnt(7) lgkmcnt(63)
          07fc89bf; s_waitcnt lgkmcnt(0)
          010003d581fe010001000000; v_add_f32_e64 v1, 1, lit(0x1)
          010003d5f2fe016034120000; v_add_f32_e64 v1, neg(1.0), neg(0x1234)
          017c00d702070200; v_add_co_u32 v1, null, v2, v3
          fc1f52dc02007c01; global_load_b32 v1, v[2:3], off offset:-4
          040050e002014180; buffer_load_b32 v1, v2, s[4:7], 0 offen offset:4
          """)
  void writesLlvmSyntax(String hex, String text) {
    assertThat(raw(hex).strip()).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          0000b0bfffffffff; the dword 0xffffffff at offset 0x4 starts no instruction
          0000b0; this has 3 bytes
          010003d5; the code ends in the middle of it
          ff0081be; the code ends in the middle of it
          e00081be; 'a' names a register that does not exist
          fa02007e013001ff; 'dpp_control' has no name for 304
          0100bdbf; starts no instruction
          0204027e; cannot be a scalar register
          """)
  void refusesBytesThatDoNotDecode(String hex, String message) {
    assertThat(assertThrows(DecodeException.class, () -> raw(hex)))
        .hasMessageThat()
        .contains(message);
  }
}
