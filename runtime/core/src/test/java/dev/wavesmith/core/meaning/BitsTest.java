package dev.wavesmith.core.meaning;

import static com.google.common.truth.Truth.assertThat;

import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class BitsTest {
  @ParameterizedTest
  @ValueSource(longs = {0, 1, 63, 64, 65, 1L << 32, -1})
  void aShiftCountDoesNotWrap(long count) {
    long value = 0x9234_5678_9abc_def1L;
    int steps = count < 0 || count > 100 ? 100 : (int) count;
    assertThat(Bits.shiftLeft(value, count))
        .isEqualTo(BigInteger.valueOf(value).shiftLeft(steps).longValue());
    assertThat(Bits.shiftRightSigned(value, count))
        .isEqualTo(BigInteger.valueOf(value).shiftRight(steps).longValue());
    assertThat(Bits.shiftRight(value, count))
        .isEqualTo(new BigInteger(Long.toUnsignedString(value)).shiftRight(steps).longValue());
  }

  @Test
  void masksAndSigns() {
    assertThat(List.of(Bits.ones(0), Bits.ones(63), Bits.ones(64), Bits.ones(128)))
        .isEqualTo(List.of(0L, Long.MAX_VALUE, -1L, -1L));
    assertThat(List.of(Bits.signExtend(0x80, 8), Bits.signExtend(0x7f, 8), Bits.signExtend(1, 1)))
        .isEqualTo(List.of(-128L, 127L, -1L));
  }

  @Test
  void divisionIsUnsignedAndTotal() {
    assertThat(
            List.of(
                Bits.divide(-1, 2),
                Bits.remainder(-1, 10),
                Bits.divide(5, 0),
                Bits.remainder(5, 0)))
        .isEqualTo(List.of(Long.MAX_VALUE, 5L, -1L, 5L));
  }
}
