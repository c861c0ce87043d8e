package dev.wavesmith.core.meaning;

/**
 * The float primitives of meanings, on the bits of 16-, 32- and 64-bit floats. A double holds the
 * sum, product, quotient or root of narrower floats well enough that rounding twice does no harm.
 */
public final class Floats {
  private static final int NEAREST_EVEN = 0;
  private static final int TOWARD_ZERO = 1;
  private static final int UPWARD = 2;
  private static final long HALF_INFINITY = 0x7c00;
  private static final long HALF_NAN = 0x7e00;
  private static final int HALF_MIN_EXPONENT = -14;
  private static final int HALF_FRACTION_BITS = 10;

  private Floats() {}

  /** The value of a float's bits. */
  public static double value(int width, long bits) {
    if (width == 32) {
      return Float.intBitsToFloat((int) bits);
    } else if (width == 64) {
      return Double.longBitsToDouble(bits);
    }
    int exponent = (int) (bits >> HALF_FRACTION_BITS) & 31;
    long fraction = bits & 0x3ff;
    double size =
        exponent == 31
            ? fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN
            : (exponent == 0 ? fraction : (fraction | 0x400) << (exponent - 1)) * 0x1p-24;
    return (bits & 0x8000) == 0 ? size : -size;
  }

  /** The bits of the nearest float. */
  public static long nearest(int width, double value) {
    if (width == 32) {
      return Integer.toUnsignedLong(Float.floatToIntBits((float) value));
    } else if (width == 64) {
      return Double.doubleToLongBits(value);
    } else if (Double.isNaN(value)) {
      return HALF_NAN;
    }
    int exponent = Math.min(16, Math.max(Math.getExponent(value), HALF_MIN_EXPONENT));
    long steps =
        (long)
            Math.min(4096, Math.rint(Math.scalb(Math.abs(value), HALF_FRACTION_BITS - exponent)));
    long size = ((long) (exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) + steps;
    return Double.doubleToRawLongBits(value) >>> 63 << 15 | Math.min(HALF_INFINITY, size);
  }

  public static long ieeeAdd(int width, long a, long b) {
    return nearest(width, value(width, a) + value(width, b));
  }

  public static long ieeeMul(int width, long a, long b) {
    return nearest(width, value(width, a) * value(width, b));
  }

  public static long ieeeDiv(int width, long a, long b) {
    return nearest(width, value(width, a) / value(width, b));
  }

  public static long ieeeFma(int width, long a, long b, long c) {
    double addend = value(width, c);
    if (width == 64) {
      return nearest(width, Math.fma(value(width, a), value(width, b), addend));
    }
    // The product is exact. Rounding the sum to odd keeps the second rounding right.
    double product = value(width, a) * value(width, b);
    double sum = product + addend;
    double fromAddend = sum - product;
    double error = (product - (sum - fromAddend)) + (addend - fromAddend);
    if (Double.isFinite(sum) && error != 0 && (Double.doubleToRawLongBits(sum) & 1) == 0) {
      sum = error > 0 ? Math.nextUp(sum) : Math.nextDown(sum);
    }
    return nearest(width, sum);
  }

  public static long ieeeScale(int width, long a, long exponent) {
    return nearest(width, Math.scalb(value(width, a), (int) exponent));
  }

  public static long ieeeRound(int width, long a, long rounding) {
    double value = value(width, a);
    boolean up = rounding == UPWARD || (rounding == TOWARD_ZERO && value < 0);
    return nearest(
        width,
        rounding == NEAREST_EVEN ? Math.rint(value) : up ? Math.ceil(value) : Math.floor(value));
  }

  public static boolean ieeeLess(int width, long a, long b) {
    return value(width, a) < value(width, b);
  }

  public static boolean ieeeEqual(int width, long a, long b) {
    return value(width, a) == value(width, b);
  }

  public static long ieeeConvert(int to, int from, long a, long rounding) {
    double value = value(from, a);
    long bits = nearest(to, value);
    double excess = Math.abs(value(to, bits)) - Math.abs(value);
    if (rounding == NEAREST_EVEN || excess == 0 || Double.isNaN(excess)) {
      return bits;
    }
    boolean awayFromZero = rounding != TOWARD_ZERO && (rounding == UPWARD) == (value > 0);
    return awayFromZero == (excess > 0) ? bits : awayFromZero ? bits + 1 : bits - 1;
  }

  public static long ieeeFromSigned(int to, int from, long a) {
    long value = Bits.signExtend(a, from);
    return nearest(to, to == 32 ? (double) (float) value : (double) value);
  }

  public static long ieeeFromUnsigned(int to, int from, long a) {
    if (from < 64 || a >= 0) {
      return ieeeFromSigned(to, 64, a);
    }
    return ieeeScale(to, ieeeFromSigned(to, 64, a >>> 1 | (a & 1)), 1);
  }

  public static long ieeeToSigned(int to, int from, long a) {
    long most = Bits.ones(to - 1);
    return Math.max(-most - 1, Math.min(most, (long) value(from, a))) & Bits.ones(to);
  }

  public static long ieeeToUnsigned(int to, int from, long a) {
    double value = value(from, a);
    if (value >= Math.scalb(1.0, to)) {
      return Bits.ones(to);
    }
    return value >= 0x1p63 ? (long) (value - 0x1p63) | Long.MIN_VALUE : Math.max(0, (long) value);
  }

  // StrictMath, so that a folded constant has the same bits on every JDK.

  public static long approximateReciprocal(int width, long a) {
    return nearest(width, 1 / value(width, a));
  }

  public static long approximateRoot(int width, long a) {
    return nearest(width, Math.sqrt(value(width, a)));
  }

  public static long approximateInverseRoot(int width, long a) {
    return nearest(width, 1 / Math.sqrt(value(width, a)));
  }

  public static long approximateExp2(int width, long a) {
    return nearest(width, StrictMath.pow(2, value(width, a)));
  }

  public static long approximateLog2(int width, long a) {
    return nearest(width, StrictMath.log(value(width, a)) / StrictMath.log(2));
  }

  public static long approximateSine(int width, long a) {
    return nearest(width, sineOfTurns(value(width, a)));
  }

  public static long approximateCosine(int width, long a) {
    return nearest(width, sineOfTurns(0.25 - Math.abs(Math.IEEEremainder(value(width, a), 1))));
  }

  /** Reduces to a quarter turn first, which is exact, so that the zeros are exact too. */
  private static double sineOfTurns(double turns) {
    double reduced = Math.IEEEremainder(turns, 1);
    double mirrored = Math.abs(reduced) > 0.25 ? Math.copySign(0.5, reduced) - reduced : reduced;
    return StrictMath.sin(2 * Math.PI * mirrored);
  }
}
