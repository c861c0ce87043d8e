package dev.wavesmith.conformance.spirv;

import static dev.wavesmith.conformance.spirv.Expected.exactly;
import static dev.wavesmith.conformance.spirv.Reals.DIGITS;
import static dev.wavesmith.conformance.spirv.Reals.LN_10;
import static dev.wavesmith.conformance.spirv.Reals.LN_2;
import static java.lang.Math.PI;

import dev.wavesmith.core.meaning.Floats;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;

/** The functions of OpenCL.std that may err, with the bounds of the specification's tables. */
final class OpenClMathCases {
  private static final double LOG_2 = StrictMath.log(2);
  private static final double REDUCED_PRECISION = 8192;

  /** The double nearest to a multiple of pi / 2, and the single. */
  private static final double[] HARDEST_ANGLES = {0x1.6ac5b262ca1ffp849, 0x1.f37c8ap95};

  private static final Draw ANGLES =
      (type, random) ->
          Floats.nearest(
              type.width(),
              random.nextInt(16) == 0
                  ? HARDEST_ANGLES[type.width() == 64 ? 0 : 1]
                  : PI / 4 * Math.rint(Math.pow(2, random.nextDouble(type.width() * 0.7))));
  private static final Draw NEAR_ONE =
      (type, random) ->
          Floats.nearest(
              type.width(),
              1 + Math.scalb(random.nextDouble(-0.5, 1), -random.nextInt(type.width() * 3 / 4)));

  /** Of either sign, with every scale from 2^-8 to 2^11 as likely. */
  private static final Draw SPREAD =
      (type, random) ->
          Floats.nearest(
              type.width(), Math.scalb(random.nextDouble(-1, 1), random.nextInt(-7, 12)));

  private static final Draw MIXED = Draw.ANY.orOnceIn(3, SPREAD).orOnceIn(6, NEAR_ONE);

  private interface Precise {
    BigDecimal of(double x, double y);
  }

  private final Shape type;
  private final Case c;

  private OpenClMathCases(String topic, int width, Draw first, Shape second, Draw secondDraw) {
    type = Shape.real(width);
    c = OpenClFunctionsTest.newCase(topic + " of " + type, type, second);
    c.drawing(first, 0).drawing(secondDraw, 1);
  }

  private OpenClMathCases(String topic, int width, Draw draw) {
    this(topic, width, draw, Shape.real(width), draw);
  }

  static Stream<Case> all() {
    Stream<OpenClMathCases> everyWidth =
        Stream.of(16, 32, 64)
            .flatMap(
                width ->
                    Stream.of(
                        new OpenClMathCases("exponentials", width, MIXED).exponentials(),
                        new OpenClMathCases("roots", width, MIXED).roots(),
                        new OpenClMathCases("angles", width, MIXED.orOnceIn(4, ANGLES)).angles(),
                        new OpenClMathCases("powers", width, MIXED).powers(),
                        largePowers(width),
                        wholePowers(width)));
    Stream<OpenClMathCases> notDoubles =
        Stream.of(16, 32)
            .flatMap(
                width ->
                    Stream.of(
                        new OpenClMathCases("hyperbolas", width, MIXED).hyperbolas(),
                        new OpenClMathCases("half turns", width, MIXED).halfTurns(),
                        new OpenClMathCases("special functions", width, MIXED).special()));
    return Stream.of(everyWidth, notDoubles, Stream.of(reducedPrecision()))
        .flatMap(cases -> cases)
        .map(cases -> cases.c);
  }

  /** Halves are held to one unit, which is within their bounds, if they go through singles. */
  private double bound(String name, double units) {
    return type.width() == 16 && !name.matches("degrees|radians") ? 1 : units;
  }

  private void unary(String name, double units, DoubleUnaryOperator estimate) {
    unary(name, units, estimate, x -> null);
  }

  private void unary(
      String name, double units, DoubleUnaryOperator estimate, DoubleFunction<BigDecimal> precise) {
    c.gives(
        type,
        OpenClFunctionsTest.call(name, 1),
        (x, k) ->
            expected(
                name,
                units,
                estimate.applyAsDouble(x.real(0)),
                x.real(0),
                1,
                (a, b) -> precise.apply(a)));
  }

  private void binary(String name, double units, DoubleBinaryOperator estimate, Precise precise) {
    c.gives(
        type,
        OpenClFunctionsTest.call(name, 2),
        (x, k) -> {
          double y = c.shader.operands.get(1).letter() == 'f' ? x.real(1) : x.signed(1, 0);
          return expected(name, units, estimate.applyAsDouble(x.real(0), y), x.real(0), y, precise);
        });
  }

  /** The estimate is precise enough for a single, and gives a double's sign and special values. */
  private Expected expected(
      String name, double units, double estimate, double x, double y, Precise precise) {
    boolean isSpecial = !isOrdinary(x) || !isOrdinary(y);
    if (isSpecial && estimate * 4 == Math.rint(estimate * 4) && Math.abs(estimate) <= 2) {
      return exactly(Floats.value(type.width(), Floats.nearest(type.width(), estimate)));
    } else if (type.width() < 64 || isSpecial || !isOrdinary(estimate)) {
      return Units.around(name, estimate, bound(name, units));
    }
    BigDecimal size = precise.of(x, y).abs();
    return new Units(name, estimate < 0 ? size.negate() : size, units);
  }

  private static boolean isOrdinary(double x) {
    return Double.isFinite(x) && x != 0;
  }

  private OpenClMathCases exponentials() {
    unary("exp", 3, StrictMath::exp, x -> Reals.exp(Reals.of(x)));
    unary("exp2", 3, x -> StrictMath.pow(2, x), x -> Reals.exp(Reals.of(x).multiply(LN_2)));
    unary("exp10", 3, x -> StrictMath.pow(10, x), x -> Reals.exp(Reals.of(x).multiply(LN_10)));
    unary("log", 3, StrictMath::log, Reals::log);
    unary("log2", 3, x -> StrictMath.log(x) / LOG_2, x -> Reals.log(x).divide(LN_2, DIGITS));
    unary("log10", 3, StrictMath::log10, x -> Reals.log(x).divide(LN_10, DIGITS));
    return this;
  }

  private OpenClMathCases roots() {
    unary("sqrt", type.width() == 64 ? 0.5 : 3, Math::sqrt, x -> Reals.of(x).sqrt(DIGITS));
    unary("rsqrt", 2, x -> 1 / Math.sqrt(x), x -> Reals.of(x).pow(-1, DIGITS).sqrt(DIGITS));
    unary("cbrt", 2, StrictMath::cbrt, x -> root(x, 3));
    binary(
        "hypot",
        4,
        StrictMath::hypot,
        (x, y) -> Reals.of(x).pow(2).add(Reals.of(y).pow(2), DIGITS).sqrt(DIGITS));
    binary("half_divide", 2.5, (x, y) -> x / y, (x, y) -> Reals.of(x).divide(Reals.of(y), DIGITS));
    unary("degrees", 2, x -> x * (180 / PI), x -> Reals.of(x).divide(degree(), DIGITS));
    unary("radians", 2, x -> x * (PI / 180), x -> Reals.of(x).multiply(degree()));
    return this;
  }

  private static BigDecimal degree() {
    return Reals.HALF_TURN.divide(BigDecimal.valueOf(180), DIGITS);
  }

  private OpenClMathCases angles() {
    unary("sin", 4, StrictMath::sin, Reals::sin);
    unary("cos", 4, StrictMath::cos, Reals::cos);
    unary("tan", 5, StrictMath::tan, x -> Reals.sin(x).divide(Reals.cos(x), DIGITS));
    unary("atan", 5, StrictMath::atan, x -> Reals.atan2(x, 1));
    binary("atan2", 6, StrictMath::atan2, Reals::atan2);
    return this;
  }

  private OpenClMathCases powers() {
    binary("pow", 16, OpenClMathCases::pow, OpenClMathCases::power);
    binary("powr", 16, OpenClMathCases::powr, OpenClMathCases::power);
    return this;
  }

  /** Results near the ends of the range magnify the logarithm's error most. */
  private static OpenClMathCases largePowers(int width) {
    double most = 2 * Math.getExponent(ExactFloats.nearest(width).largest());
    Draw bases = (type, random) -> Floats.nearest(width, random.nextDouble(0.68, 1.45));
    Draw exponents = (type, random) -> Floats.nearest(width, most * random.nextDouble(-1.3, 1.3));
    return new OpenClMathCases("large powers", width, bases, Shape.real(width), exponents).powers();
  }

  private static OpenClMathCases wholePowers(int width) {
    Draw exponents = Draw.ANY.orOnceIn(3, Draw.between(-9, 9));
    OpenClMathCases cases =
        new OpenClMathCases(
            "whole powers", width, MIXED.orOnceIn(4, NEAR_ONE), Shape.WORD, exponents);
    cases.binary("pown", 16, OpenClMathCases::pow, OpenClMathCases::power);
    cases.binary("rootn", 16, OpenClMathCases::rootn, OpenClMathCases::root);
    return cases;
  }

  private static BigDecimal power(double x, double y) {
    return Reals.exp(Reals.log(x).multiply(Reals.of(y)));
  }

  private static BigDecimal root(double x, double n) {
    return Reals.exp(Reals.log(x).divide(Reals.of(n), DIGITS));
  }

  private static double pow(double x, double y) {
    return x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : StrictMath.pow(x, y);
  }

  private static double powr(double x, double y) {
    return x < 0 || (y == 0 && !isOrdinary(x)) ? Double.NaN : StrictMath.pow(Math.abs(x), y);
  }

  private static double rootn(double x, double n) {
    boolean isOdd = n % 2 != 0;
    double size = StrictMath.pow(Math.abs(x), 1 / n);
    return n == 0 || (x < 0 && !isOdd) ? Double.NaN : isOdd ? Math.copySign(size, x) : size;
  }

  private OpenClMathCases hyperbolas() {
    unary("expm1", 3, StrictMath::expm1);
    unary("log1p", 2, StrictMath::log1p);
    unary("sinh", 4, StrictMath::sinh);
    unary("cosh", 4, StrictMath::cosh);
    unary("tanh", 5, StrictMath::tanh);
    unary("asinh", 4, x -> Math.copySign(asinh(Math.abs(x)), x));
    unary("acosh", 4, x -> x < 1 ? Double.NaN : StrictMath.log(x + Math.sqrt(x * x - 1)));
    unary("atanh", 5, x -> (StrictMath.log1p(x) - StrictMath.log1p(-x)) / 2);
    return this;
  }

  private static double asinh(double x) {
    return x < 1e-5 ? x : StrictMath.log(x + Math.sqrt(x * x + 1));
  }

  private OpenClMathCases halfTurns() {
    unary("sinpi", 4, Reals::sinPi);
    unary("cospi", 4, Reals::cosPi);
    unary("tanpi", 6, x -> Reals.sinPi(x) / Reals.cosPi(x));
    unary("asin", 4, StrictMath::asin);
    unary("acos", 4, StrictMath::acos);
    unary("asinpi", 5, x -> StrictMath.asin(x) / PI);
    unary("acospi", 5, x -> StrictMath.acos(x) / PI);
    unary("atanpi", 5, x -> StrictMath.atan(x) / PI);
    binary("atan2pi", 6, (y, x) -> StrictMath.atan2(y, x) / PI, (y, x) -> null);
    return this;
  }

  private OpenClMathCases special() {
    unary("erf", 16, Reals::erf);
    unary("erfc", 16, Reals::erfc);
    unary("tgamma", 16, x -> x < 0 && x == Math.rint(x) ? Double.NaN : Reals.gamma(x));
    // The specification has no bound for lgamma.
    c.gives(
        type,
        OpenClFunctionsTest.call("lgamma", 1),
        (x, k) -> {
          double value = Reals.logGamma(x.real(0));
          return x.real(0) < 0 && Math.abs(value) < 0.25 && type.width() == 32
              ? (shape, found) -> Math.abs(Floats.value(32, found) - value) < 0x1p-21
              : Units.around("lgamma", value, bound("lgamma", 16));
        });
    return this;
  }

  /** The native functions have no bounds, and are held to those of the half_ ones. */
  private static OpenClMathCases reducedPrecision() {
    Draw draw = (type, random) -> Floats.nearest(32, random.nextDouble(0.05, 1.5));
    OpenClMathCases cases = new OpenClMathCases("reduced precision", 32, draw);
    for (String prefix : List.of("half_", "native_")) {
      cases.unary(prefix + "sin", REDUCED_PRECISION, StrictMath::sin);
      cases.unary(prefix + "cos", REDUCED_PRECISION, StrictMath::cos);
      cases.unary(prefix + "tan", REDUCED_PRECISION, StrictMath::tan);
      cases.unary(prefix + "exp", REDUCED_PRECISION, StrictMath::exp);
      cases.unary(prefix + "exp2", REDUCED_PRECISION, x -> StrictMath.pow(2, x));
      cases.unary(prefix + "exp10", REDUCED_PRECISION, x -> StrictMath.pow(10, x));
      cases.unary(prefix + "log", REDUCED_PRECISION, StrictMath::log);
      cases.unary(prefix + "log2", REDUCED_PRECISION, x -> StrictMath.log(x) / LOG_2);
      cases.unary(prefix + "log10", REDUCED_PRECISION, StrictMath::log10);
      cases.unary(prefix + "recip", REDUCED_PRECISION, x -> 1 / x);
      cases.unary(prefix + "rsqrt", REDUCED_PRECISION, x -> 1 / Math.sqrt(x));
      cases.unary(prefix + "sqrt", REDUCED_PRECISION, Math::sqrt);
      cases.binary(prefix + "divide", REDUCED_PRECISION, (x, y) -> x / y, (x, y) -> null);
      cases.binary(prefix + "powr", REDUCED_PRECISION, StrictMath::pow, (x, y) -> null);
    }
    return cases;
  }
}
