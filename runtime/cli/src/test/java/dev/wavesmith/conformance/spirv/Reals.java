package dev.wavesmith.conformance.spirv;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** References from series: to 30 digits for doubles, and in doubles what StrictMath lacks. */
final class Reals {
  static final MathContext DIGITS = new MathContext(45);

  /** Enough to reduce the largest double. */
  private static final MathContext MANY_DIGITS = new MathContext(380);

  private static final BigDecimal TWO = BigDecimal.valueOf(2);
  private static final BigDecimal TURN =
      inverseTangentOfOneOver(5)
          .multiply(BigDecimal.valueOf(32))
          .subtract(inverseTangentOfOneOver(239).multiply(BigDecimal.valueOf(8)));
  private static final int HALVINGS = 18;

  static final BigDecimal HALF_TURN = TURN.divide(TWO, DIGITS);
  static final BigDecimal LN_2 = log(2);
  static final BigDecimal LN_10 = log(10);

  private Reals() {}

  private static BigDecimal inverseTangentOfOneOver(long n) {
    BigDecimal sum = ZERO;
    BigDecimal power = ONE.divide(BigDecimal.valueOf(n), MANY_DIGITS);
    for (int k = 1; k < 560; k += 2) {
      sum = sum.add(power.divide(BigDecimal.valueOf(k), MANY_DIGITS), MANY_DIGITS);
      power = power.divide(BigDecimal.valueOf(-n * n), MANY_DIGITS);
    }
    return sum;
  }

  static BigDecimal of(double x) {
    return new BigDecimal(x, DIGITS);
  }

  /** For |x| up to about 750. */
  static BigDecimal exp(BigDecimal x) {
    BigDecimal small = x.divide(TWO.pow(HALVINGS), DIGITS);
    BigDecimal sum = ONE;
    for (int k = 12; k > 0; k--) {
      sum = sum.multiply(small).divide(BigDecimal.valueOf(k), DIGITS).add(ONE, DIGITS);
    }
    return sum.pow(1 << HALVINGS, DIGITS);
  }

  /** Of |x|, by a step of Newton's method from the double. */
  static BigDecimal log(double x) {
    BigDecimal guess = of(StrictMath.log(Math.abs(x)));
    return guess.add(of(x).abs().multiply(exp(guess.negate())).subtract(ONE), DIGITS);
  }

  static BigDecimal sin(double x) {
    return taylor(x, 1);
  }

  static BigDecimal cos(double x) {
    return taylor(x, 0);
  }

  private static BigDecimal taylor(double x, int firstPower) {
    BigDecimal exact = new BigDecimal(x);
    BigDecimal angle =
        exact.subtract(exact.divide(TURN, 0, RoundingMode.HALF_EVEN).multiply(TURN), DIGITS);
    BigDecimal factor = angle.multiply(angle, DIGITS).negate();
    BigDecimal sum = ONE;
    for (int k = 56 + firstPower; k > 1; k -= 2) {
      sum = sum.multiply(factor).divide(BigDecimal.valueOf(k * (k - 1L)), DIGITS).add(ONE, DIGITS);
    }
    return firstPower == 0 ? sum : sum.multiply(angle, DIGITS);
  }

  /** Turns the point back by the double's angle; what is left is its own tangent. */
  static BigDecimal atan2(double y, double x) {
    double guess = StrictMath.atan2(y, x);
    BigDecimal sine = sin(guess);
    BigDecimal cosine = cos(guess);
    BigDecimal across = of(y).multiply(cosine).subtract(of(x).multiply(sine), DIGITS);
    BigDecimal along = of(x).multiply(cosine).add(of(y).multiply(sine), DIGITS);
    return of(guess).add(across.divide(along, DIGITS), DIGITS);
  }

  static double sinPi(double x) {
    double reduced = Math.IEEEremainder(x, 2);
    double mirrored = Math.abs(reduced) > 0.5 ? Math.copySign(1, reduced) - reduced : reduced;
    return mirrored == 0 ? Math.copySign(0, x) : StrictMath.sin(Math.PI * mirrored);
  }

  static double cosPi(double x) {
    return sinPi(0.5 - Math.abs(Math.IEEEremainder(x, 2)));
  }

  static double erf(double x) {
    if (Math.abs(x) > 2) {
      return Math.copySign(1 - erfc(Math.abs(x)), x);
    }
    double sum = 1;
    for (int k = 60; k > 0; k--) {
      sum = 1 + sum * 2 * x * x / (2 * k + 1);
    }
    return 2 / Math.sqrt(Math.PI) * x * StrictMath.exp(-x * x) * sum;
  }

  static double erfc(double x) {
    if (x <= 2) {
      return 1 - erf(x);
    }
    double continuedFraction = x;
    for (int k = 100; k > 0; k--) {
      continuedFraction = x + k / 2.0 / continuedFraction;
    }
    return StrictMath.exp(-x * x) / Math.sqrt(Math.PI) / continuedFraction;
  }

  static double logGamma(double x) {
    if (Double.isInfinite(x) || x == 1 || x == 2) {
      return Double.isInfinite(x) ? Double.POSITIVE_INFINITY : 0;
    } else if (x < 0) {
      return StrictMath.log(Math.PI / Math.abs(sinPi(x))) - logGamma(1 - x);
    } else if (x < 40) {
      return logGamma(x + 1) - StrictMath.log(x);
    }
    double series = (1 / 12.0 - (1 / 360.0 - 1 / (1260 * x * x)) / (x * x)) / x;
    return (x - 0.5) * StrictMath.log(x) - x + StrictMath.log(2 * Math.PI) / 2 + series;
  }

  /** 0 at a pole. */
  static int gammaSign(double x) {
    return x > 0 ? 1 : (int) Math.signum(sinPi(x));
  }

  static double gamma(double x) {
    return x == 0 ? 1 / x : gammaSign(x) * StrictMath.exp(logGamma(x));
  }
}
