package dev.wavesmith.core.meaning;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the float primitives against exact arithmetic. */
final class FloatsTest {
  private static final int NEAREST = 0;
  private static final int TOWARD_ZERO = 1;
  private static final int UPWARD = 2;
  private static final int DOWNWARD = 3;
  private static final BigDecimal TWO = BigDecimal.valueOf(2);

  private final Random random = new Random(1);

  private static int fractionBits(int width) {
    return width == 16 ? 10 : width == 32 ? 23 : 52;
  }

  private static long infinity(int width) {
    return Bits.ones(width - 1) & ~Bits.ones(fractionBits(width));
  }

  /** By the standard's formula, under which an infinity is the next power of two. */
  private static BigDecimal exact(int width, long bits) {
    int point = fractionBits(width);
    int field = (int) ((bits & infinity(width)) >> point);
    int exponent = Math.max(field, 1) - (int) Bits.ones(width - point - 2) - point;
    BigDecimal significand =
        BigDecimal.valueOf((bits & Bits.ones(point)) + (field == 0 ? 0 : 1L << point));
    BigDecimal size =
        exponent >= 0
            ? significand.multiply(TWO.pow(exponent))
            : significand.multiply(new BigDecimal("0.5").pow(-exponent));
    return bits >>> (width - 1) == 0 ? size : size.negate();
  }

  /** Searches the floats, whose bits are ordered as their sizes. */
  private static long rounded(int width, BigDecimal value, int mode) {
    BigDecimal size = value.abs();
    long below = 0;
    for (long step = Long.highestOneBit(infinity(width)); step > 0; step >>= 1) {
      below +=
          below + step < infinity(width) && exact(width, below + step).compareTo(size) <= 0
              ? step
              : 0;
    }
    int side = size.multiply(TWO).compareTo(exact(width, below).add(exact(width, below + 1)));
    boolean goesUp =
        mode == NEAREST
            ? side > 0 || (side == 0 && below % 2 == 1)
            : exact(width, below).compareTo(size) != 0
                && mode == (value.signum() > 0 ? UPWARD : DOWNWARD);
    return (value.signum() < 0 ? 1L << (width - 1) : 0) | (goesUp ? below + 1 : below);
  }

  private static void assertRounds(int width, long actual, BigDecimal value, int mode) {
    // BigDecimal has no sign of zero.
    long kept = value.signum() == 0 ? Bits.ones(width - 1) : -1;
    assertWithMessage("%s at %s bits, mode %s", value, width, mode)
        .that(actual & kept)
        .isEqualTo(rounded(width, value, mode));
  }

  /** Short fractions make ties, and most exponents are near each other. */
  private long finite(int width) {
    int point = fractionBits(width);
    long bias = Bits.ones(width - point - 2);
    long field =
        width < 64 && random.nextInt(4) == 0
            ? random.nextLong(2 * bias + 1)
            : bias + random.nextInt(-14, 15) * (width / 16L);
    return random.nextLong(2) << (width - 1)
        | field << point
        | (random.nextLong() << random.nextInt(point) & Bits.ones(point));
  }

  @Test
  void everyHalfAndEveryTieBetweenTwo() {
    for (long bits = 0; bits < infinity(16); bits++) {
      double value = exact(16, bits).doubleValue();
      double tie = (value + exact(16, bits + 1).doubleValue()) / 2;
      assertThat(List.of(Floats.value(16, bits), Floats.value(16, bits | 0x8000)))
          .isEqualTo(List.of(value, -value));
      assertThat(
              List.of(
                  Floats.nearest(16, -value),
                  Floats.nearest(16, Math.nextDown(tie)),
                  Floats.nearest(16, tie),
                  Floats.nearest(16, Math.nextUp(tie))))
          .isEqualTo(List.of(bits | 0x8000, bits, bits + bits % 2, bits + 1));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 32, 64})
  void arithmeticRoundsOnce(int width) {
    for (int round = 0; round < 300; round++) {
      long a = finite(width);
      long b = finite(width);
      long c = finite(width);
      BigDecimal x = exact(width, a);
      BigDecimal y = exact(width, b);
      assertRounds(width, Floats.ieeeAdd(width, a, b), x.add(y), NEAREST);
      assertRounds(width, Floats.ieeeMul(width, a, b), x.multiply(y), NEAREST);
      assertRounds(
          width, Floats.ieeeFma(width, a, b, c), x.multiply(y).add(exact(width, c)), NEAREST);
      assertRounds(width, Floats.ieeeScale(width, a, 0xffffffecL), x.divide(TWO.pow(20)), NEAREST);
      if (y.signum() != 0) {
        assertRounds(
            width, Floats.ieeeDiv(width, a, b), x.divide(y, new MathContext(150)), NEAREST);
      }
      assertThat(Floats.ieeeLess(width, a, b)).isEqualTo(x.compareTo(y) < 0);
    }
  }

  @Test
  void aFusedSumIsNotRoundedTwice() {
    // (1 + 2^-12)^2 is a tie between two singles, which only the tiny addend breaks.
    assertThat(Floats.ieeeFma(32, 0x3f800800, 0x3f800800, 1)).isEqualTo(0x3f801001);
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 32, 64})
  void conversions(int width) {
    List<RoundingMode> modes =
        List.of(
            RoundingMode.HALF_EVEN, RoundingMode.DOWN, RoundingMode.CEILING, RoundingMode.FLOOR);
    for (int round = 0; round < 300; round++) {
      int mode = round % 4;
      int from = 16 << random.nextInt(3);
      long a = finite(from);
      BigDecimal x = exact(from, a);
      assertRounds(width, Floats.ieeeConvert(width, from, a, mode), x, mode);
      assertRounds(from, Floats.ieeeRound(from, a, mode), x.setScale(0, modes.get(mode)), NEAREST);
      BigInteger half = BigInteger.ONE.shiftLeft(width - 1);
      BigInteger whole = x.toBigInteger();
      assertThat(Floats.ieeeToSigned(width, from, a))
          .isEqualTo(
              whole.max(half.negate()).min(half.subtract(BigInteger.ONE)).longValue()
                  & Bits.ones(width));
      assertThat(Floats.ieeeToUnsigned(width, from, a))
          .isEqualTo(
              whole
                  .max(BigInteger.ZERO)
                  .min(half.shiftLeft(1).subtract(BigInteger.ONE))
                  .longValue());
      long integer =
          random.nextLong() << random.nextInt(48) >> random.nextInt(64) | random.nextInt(2);
      assertRounds(
          width, Floats.ieeeFromSigned(width, 64, integer), BigDecimal.valueOf(integer), NEAREST);
      assertRounds(
          width,
          Floats.ieeeFromUnsigned(width, 64, integer),
          new BigDecimal(Long.toUnsignedString(integer)),
          NEAREST);
    }
  }

  @Test
  void specialValues() {
    assertThat(Floats.ieeeAdd(16, 0x8000, 0x8000)).isEqualTo(0x8000);
    assertThat(Floats.value(16, Floats.ieeeAdd(16, 0x7c00, 0xfc00))).isNaN();
    assertThat(Floats.ieeeEqual(16, 0x7e00, 0x7e00)).isFalse();
    assertThat(Floats.ieeeEqual(16, 0, 0x8000)).isTrue();
    assertThat(Floats.ieeeToSigned(32, 16, 0x7e00)).isEqualTo(0);
    assertThat(Floats.ieeeToUnsigned(64, 16, 0x7c00)).isEqualTo(-1);
    assertThat(Floats.ieeeConvert(16, 32, 0x7f800000, TOWARD_ZERO)).isEqualTo(0x7c00);
    assertThat(Floats.ieeeRound(16, 0xb800, TOWARD_ZERO)).isEqualTo(0x8000);
  }

  @Test
  void approximationsAreExactWhereTheAnswerIsPlain() {
    assertThat(Floats.approximateReciprocal(16, 0x4400)).isEqualTo(0x3400);
    assertThat(Floats.approximateRoot(16, 0x4400)).isEqualTo(0x4000);
    assertThat(Floats.approximateInverseRoot(16, 0x4400)).isEqualTo(0x3800);
    assertThat(Floats.approximateExp2(16, 0x4400)).isEqualTo(0x4c00);
    assertThat(Floats.approximateLog2(16, 0x4400)).isEqualTo(0x4000);
    assertThat(Floats.approximateSine(16, 0x3a00)).isEqualTo(0xbc00);
    assertThat(Floats.approximateCosine(16, 0x3400)).isEqualTo(0);
  }
}
