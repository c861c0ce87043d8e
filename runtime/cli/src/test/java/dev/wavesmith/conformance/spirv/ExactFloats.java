package dev.wavesmith.conformance.spirv;

import dev.wavesmith.core.meaning.Floats;
import java.math.BigDecimal;

/** IEEE arithmetic at one width, from exact results. A double holds each float. */
record ExactFloats(int width, boolean towardZero, boolean flushes) {
  static ExactFloats nearest(int width) {
    return new ExactFloats(width, false, false);
  }

  double leastNormal() {
    return Floats.value(width, Long.lowestOneBit(infinity()));
  }

  double largest() {
    return Floats.value(width, infinity() - 1);
  }

  private long infinity() {
    return Floats.nearest(width, Double.POSITIVE_INFINITY);
  }

  double flushed(double x) {
    return flushes && Math.abs(x) < leastNormal() ? Math.copySign(0, x) : x;
  }

  double sum(double a, double b) {
    return Double.isFinite(a) && Double.isFinite(b) && a != -b
        ? rounded(new BigDecimal(a).add(new BigDecimal(b)))
        : a + b;
  }

  double product(double a, double b) {
    return isOrdinary(a) && isOrdinary(b)
        ? rounded(new BigDecimal(a).multiply(new BigDecimal(b)))
        : a * b;
  }

  double scaled(double x, int exponent) {
    BigDecimal factor = BigDecimal.valueOf(exponent < 0 ? 0.5 : 2).pow(Math.abs(exponent));
    return isOrdinary(x) ? rounded(new BigDecimal(x).multiply(factor)) : x;
  }

  double converted(double x) {
    return isOrdinary(x) ? rounded(new BigDecimal(x)) : x;
  }

  private static boolean isOrdinary(double x) {
    return Double.isFinite(x) && x != 0;
  }

  double rounded(BigDecimal exact) {
    BigDecimal size = exact.abs();
    long below = Math.min(Floats.nearest(width, size.doubleValue()), infinity() - 1);
    while (value(below).compareTo(size) > 0) {
      below--;
    }
    int pastMiddle = towardZero ? -1 : size.add(size).compareTo(value(below).add(value(below + 1)));
    double rounded =
        Floats.value(
            width, pastMiddle > 0 || (pastMiddle == 0 && below % 2 == 1) ? below + 1 : below);
    return exact.signum() < 0 ? -rounded : rounded;
  }

  /** Infinity counts as the power of two after the largest float. */
  private BigDecimal value(long bits) {
    return bits == infinity()
        ? BigDecimal.valueOf(2).pow(Math.getExponent(largest()) + 1)
        : new BigDecimal(Floats.value(width, bits));
  }
}
