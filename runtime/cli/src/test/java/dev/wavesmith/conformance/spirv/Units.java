package dev.wavesmith.conformance.spirv;

import dev.wavesmith.core.meaning.Floats;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Within some units in the last place of a value, and of its sign. An infinity counts as the power
 * of two after the largest float.
 */
record Units(String function, BigDecimal exact, double bound) implements Expected {
  /** The largest error seen so far, by width and function. */
  static final SortedMap<String, Double> WORST = new ConcurrentSkipListMap<>();

  /** A zero, an infinity or a NaN must come out as it is. */
  static Expected around(String function, double value, double bound) {
    return Double.isFinite(value) && value != 0
        ? new Units(function, new BigDecimal(value), bound)
        : Expected.exactly(value);
  }

  @Override
  public boolean admits(Shape type, long found) {
    double ours = Floats.value(type.width(), found);
    if (Double.isNaN(ours) || Math.copySign(1, ours) != exact.signum()) {
      return false;
    }
    double error = error(ExactFloats.nearest(type.width()), Math.abs(ours));
    WORST.merge(type.component() + " " + function, error, Math::max);
    return error <= bound;
  }

  private double error(ExactFloats floats, double size) {
    int width = floats.width();
    double normal =
        Math.min(Math.max(exact.abs().doubleValue(), floats.leastNormal()), floats.largest());
    int fractionBits = width == 16 ? 10 : width == 32 ? 23 : 52;
    BigDecimal unit = new BigDecimal(Math.scalb(1.0, Math.getExponent(normal) - fractionBits));
    BigDecimal ours = new BigDecimal(Math.min(size, floats.largest()));
    BigDecimal error =
        Double.isInfinite(size)
            ? new BigDecimal(Math.scalb(1.0, Math.getExponent(floats.largest())))
                .multiply(BigDecimal.valueOf(2))
                .subtract(exact.abs())
                .max(BigDecimal.ZERO)
            : ours.subtract(exact.abs()).abs();
    return error.divide(unit, MathContext.DECIMAL32).doubleValue();
  }

  @Override
  public String toString() {
    return "within " + bound + " units of " + Double.toHexString(exact.doubleValue());
  }
}
