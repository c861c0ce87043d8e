package dev.wavesmith.emulator.job;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalarTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0x0000",
    "-0.0, 0x8000",
    "1, 0x3c00",
    "-2, 0xc000",
    "0.1, 0x2e66",
    "65504, 0x7bff",
    "65519.9, 0x7bff",
    "65520, 0x7c00",
    "-1e300, 0xfc00",
    "Infinity, 0x7c00",
    "6.103515625e-5, 0x0400",
    "5.9604644775390625e-8, 0x0001",
    "2.98023223876953125e-8, 0x0000",
    "1.00048828125, 0x3c00",
    "1.00146484375, 0x3c02",
    "1.9998, 0x4000"
  })
  void roundsToTheNearestEvenHalf(double value, int bits) {
    assertThat(Scalar.FLOAT16.encode(value)).isEqualTo(bits);
  }

  @Test
  void everyHalfSurvivesDecoding() {
    for (int bits = 0; bits <= 0xffff; bits++) {
      double value = Scalar.FLOAT16.decode(bits);
      if ((bits & 0x7fff) > 0x7c00) {
        assertThat(value).isNaN();
      } else {
        assertThat(Scalar.FLOAT16.encode(value)).isEqualTo(bits);
      }
    }
  }

  @Test
  void integersKeepTheirSignedness() {
    assertThat(Scalar.INT8.format(0xff)).isEqualTo("-1");
    assertThat(Scalar.UINT64.format(-1)).isEqualTo("18446744073709551615");
  }
}
