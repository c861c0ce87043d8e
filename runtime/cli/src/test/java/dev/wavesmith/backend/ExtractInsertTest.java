package dev.wavesmith.backend;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What shifts and masks become. The values are checked by tests/cases/extract-insert.amber. */
class ExtractInsertTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          (X >> 8) & 0xffu         ; extract_u8<32>  ; s_bfe_u32      ; v_bfe_u32
          int(X << 8) >> 24        ; extract_i8<32>  ; s_bfe_i32      ; v_bfe_i32
          X >> 24                  ; extract_u8<32>  ; s_lshr_b32     ; v_lshrrev_b32
          int(X) >> 16             ; extract_i16<32> ; s_ashr_i32     ; v_ashrrev_i32
          int(X << 16) >> 16       ; extract_i16<32> ; s_sext_i32_i16 ; v_bfe_i32
          X & 0xffffu              ; extract_u16<32> ; s_bfe_u32      ; v_and_b32
          (X & 0xffu) << 16        ; insert_u8<32>   ; s_lshl_b32     ; v_perm_b32
          X << 16                  ; insert_u16<32>  ; s_lshl_b32     ; v_lshlrev_b32
          """)
  void selectsByRegisterFile(String expression, String operation, String scalar, String vector) {
    Compiled uniform = Compiled.of(1, "", "data[0] = uint(" + expression.replace("X", "n") + ");");
    Compiled divergent =
        Compiled.of("data[0] = uint(" + expression.replace("X", "data[1 + id]") + ");");

    assertThat(uniform.nir()).contains(operation);
    assertThat(divergent.nir()).contains(operation);
    assertThat(uniform.mnemonics()).contains(scalar);
    assertThat(uniform.mnemonics()).doesNotContain(vector);
    assertThat(divergent.mnemonics()).contains(vector);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          (wide >> 40) & 0xfful              ; extract_u8<64>  ; s_bfe_u32
          uint64_t(int64_t(wide << 8) >> 56) ; extract_i8<64>  ; s_ashr_i32
          (wide & 0xfffful) << 32            ; insert_u16<64>  ; s_bfe_u32
          """)
  void takesOnlyOneDwordOf64Bits(String expression, String operation, String instruction) {
    Compiled shader =
        Compiled.of(
            1,
            "layout(binding = 1) buffer Out { uint64_t result; };",
            "result = " + expression + ";");

    assertThat(shader.nir()).contains(operation);
    assertThat(shader.mnemonics()).contains(instruction);
    assertThat(shader.assembly()).doesNotContainMatch("s_(lshl|lshr|ashr)_[bi]64");
  }
}
