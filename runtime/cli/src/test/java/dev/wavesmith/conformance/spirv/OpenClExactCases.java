package dev.wavesmith.conformance.spirv;

import static dev.wavesmith.conformance.spirv.Expected.ANYTHING;
import static dev.wavesmith.conformance.spirv.Expected.bits;
import static dev.wavesmith.conformance.spirv.Expected.equalTo;
import static dev.wavesmith.conformance.spirv.Expected.exactly;
import static dev.wavesmith.conformance.spirv.OpenClFunctionsTest.call;
import static dev.wavesmith.conformance.spirv.OpenClFunctionsTest.newCase;

import dev.wavesmith.conformance.spirv.RowShader.Section;
import dev.wavesmith.core.meaning.Floats;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.Stream;

/** The float functions of OpenCL.std that have one right result, and those with two results. */
final class OpenClExactCases {
  private final int width;
  private final Shape type;
  private final Shape words = Shape.WORD.vector(2);
  private final ExactFloats floats;

  private OpenClExactCases(int width) {
    this.width = width;
    type = Shape.real(width).vector(2);
    floats = ExactFloats.nearest(width);
  }

  static Stream<Case> all() {
    return Stream.of(16, 32, 64)
        .map(OpenClExactCases::new)
        .flatMap(
            of -> Stream.of(of.simple(), of.parts(), of.divisions(), of.common(), of.constants()));
  }

  /** A double is wide enough that rounding a sum, a quotient or a root again does no harm. */
  private double rounded(double x) {
    return Floats.value(width, Floats.nearest(width, x));
  }

  private void gives(Case c, String name, int operands, DoubleBinaryOperator value) {
    c.gives(
        type,
        call(name, operands),
        (x, k) -> exactly(rounded(value.applyAsDouble(x.real(0, k), x.real(1, k)))));
  }

  private static double fmax(double x, double y) {
    return Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.max(x, y);
  }

  private static double fmin(double x, double y) {
    return -fmax(-x, -y);
  }

  private static double trunc(double x) {
    return x < 0 ? Math.ceil(x) : Math.floor(x);
  }

  private Case simple() {
    Case c = newCase("exact functions of " + type, type, type, Shape.integer(width).vector(2));
    gives(c, "ceil", 1, (x, y) -> Math.ceil(x));
    gives(c, "floor", 1, (x, y) -> Math.floor(x));
    gives(c, "trunc", 1, (x, y) -> trunc(x));
    gives(c, "rint", 1, (x, y) -> Math.rint(x));
    gives(c, "round", 1, (x, y) -> Math.abs(x % 1) == 0.5 ? x + x % 1 : Math.rint(x));
    gives(c, "fabs", 1, (x, y) -> Math.abs(x));
    gives(c, "sign", 1, (x, y) -> Double.isNaN(x) ? 0 : Math.signum(x));
    gives(c, "fdim", 2, (x, y) -> x <= y ? 0 : x - y);
    gives(c, "step", 2, (edge, x) -> x < edge ? 0 : 1);
    gives(c, "fmax", 2, OpenClExactCases::fmax);
    gives(c, "fmin", 2, OpenClExactCases::fmin);
    gives(c, "fmax_common", 2, OpenClExactCases::fmax);
    gives(c, "fmin_common", 2, OpenClExactCases::fmin);
    gives(c, "maxmag", 2, (x, y) -> isLarger(x, y) ? x : isLarger(y, x) ? y : fmax(x, y));
    gives(c, "minmag", 2, (x, y) -> isLarger(x, y) ? y : isLarger(y, x) ? x : fmin(x, y));
    gives(c, "nextafter", 2, this::nextAfter);
    return c.gives(
            type,
            call("copysign", 2),
            (x, k) -> exactly(Math.copySign(x.real(0, k), (double) x.signed(1, k))))
        .gives(type, call("nan", 0) + " %x2", (x, k) -> exactly(Double.NaN));
  }

  private static boolean isLarger(double x, double y) {
    return Math.abs(x) > Math.abs(y);
  }

  private double nextAfter(double x, double goal) {
    if (Double.isNaN(x) || Double.isNaN(goal) || x == goal) {
      return x == goal ? goal : Double.NaN;
    }
    double direction = Math.nextAfter(x, goal);
    long size = Floats.nearest(width, Math.abs(x)) + (isLarger(direction, x) ? 1 : -1);
    return Math.copySign(Floats.value(width, size), direction);
  }

  /** Declares a variable for a second result. */
  private static String variable(Case c, String name, Shape holds) {
    c.with(Section.DECLARATIONS, holds + "_private = OpTypePointer Private " + holds);
    c.with(Section.DECLARATIONS, "%" + name + " = OpVariable " + holds + "_private Private");
    return " %" + name;
  }

  /** As frexp has it. */
  private static int exponent(double x) {
    if (x == 0 || !Double.isFinite(x)) {
      return 0;
    }
    return Math.abs(x) < 1 ? Math.getExponent(x * 0x1p64) - 63 : Math.getExponent(x) + 1;
  }

  private double fract(double x) {
    double belowOne = Floats.value(width, Floats.nearest(width, 1) - 1);
    return x == 0 || Double.isInfinite(x)
        ? Math.copySign(0, x)
        : Math.min(rounded(x - Math.floor(x)), belowOne);
  }

  private static long ilogb(double x) {
    return x == 0 ? Integer.MIN_VALUE : Double.isFinite(x) ? exponent(x) - 1 : Integer.MAX_VALUE;
  }

  private Case parts() {
    Case c = newCase("parts of " + type, type, words, Shape.WORD);
    c.drawing(Draw.ANY.orOnceIn(2, Draw.between(-width * 4, width * 4)), 1, 2);
    c.gives(
            type,
            call("fract", 1) + variable(c, "floor", type),
            (x, k) -> exactly(fract(x.real(0, k))))
        .gives(type, "OpLoad %floor", (x, k) -> exactly(Math.floor(x.real(0, k))))
        .gives(
            type,
            call("modf", 1) + variable(c, "whole", type),
            (x, k) ->
                exactly(
                    Math.copySign(
                        Double.isInfinite(x.real(0, k)) ? 0 : x.real(0, k) % 1, x.real(0, k))))
        .gives(type, "OpLoad %whole", (x, k) -> exactly(trunc(x.real(0, k))))
        .gives(
            type,
            call("frexp", 1) + variable(c, "power", words),
            (x, k) -> exactly(Math.scalb(x.real(0, k), -exponent(x.real(0, k)))))
        .gives(words, "OpLoad %power", (x, k) -> bits(exponent(x.real(0, k))))
        .gives(words, call("ilogb", 1), (x, k) -> bits(ilogb(x.real(0, k))))
        .gives(type, call("logb", 1), (x, k) -> exactly(logb(x.real(0, k))))
        .gives(type, call("ldexp", 2), (x, k) -> ldexp(x.real(0, k), x.signed(1, k)))
        .gives(type, call("ldexp", 1) + " %x2", (x, k) -> ldexp(x.real(0, k), x.signed(2, k)))
        .gives(
            type,
            call("sincos", 1) + variable(c, "cosine", type),
            (x, k) -> Units.around("sincos", StrictMath.sin(x.real(0, k)), 3))
        .gives(
            type,
            "OpLoad %cosine",
            (x, k) -> Units.around("sincos", StrictMath.cos(x.real(0, k)), 3));
    if (width < 64) {
      c.gives(
              type,
              call("lgamma_r", 1) + variable(c, "sign", words),
              (x, k) ->
                  x.real(0, k) < 0
                      ? ANYTHING
                      : Units.around("lgamma", Reals.logGamma(x.real(0, k)), 16))
          .gives(
              words,
              "OpLoad %sign",
              (x, k) ->
                  Double.isFinite(x.real(0, k)) ? bits(Reals.gammaSign(x.real(0, k))) : ANYTHING);
    }
    return c;
  }

  private static double logb(double x) {
    return x == 0 ? Double.NEGATIVE_INFINITY : Double.isFinite(x) ? exponent(x) - 1 : Math.abs(x);
  }

  private Expected ldexp(double x, long n) {
    return exactly(rounded(Math.scalb(x, (int) n)));
  }

  private Case divisions() {
    Case c = newCase("divisions of " + type, type, type);
    c.drawing(Draw.ANY.orOnceIn(6, Draw.between(-12, 12)), 0, 1);
    if (width != 32) {
      gives(c, "half_divide", 2, (x, y) -> x / y);
      gives(c, "sqrt", 1, (x, y) -> Math.sqrt(x));
    }
    gives(c, "fmod", 2, (x, y) -> x % y);
    gives(c, "remainder", 2, Math::IEEEremainder);
    return c.gives(
            type,
            call("remquo", 2) + variable(c, "quotient", words),
            (x, k) -> exactly(Math.IEEEremainder(x.real(0, k), x.real(1, k))))
        .gives(words, "OpLoad %quotient", (x, k) -> bits(quotientBits(x.real(0, k), x.real(1, k))));
  }

  private static int quotientBits(double x, double y) {
    if (!Double.isFinite(x) || !Double.isFinite(y) || y == 0) {
      return 0;
    }
    BigDecimal quotient = new BigDecimal(x).divide(new BigDecimal(y), 0, RoundingMode.HALF_EVEN);
    return quotient.signum() * (quotient.abs().intValue() & 0x7f);
  }

  /** Constants fold parts of a function away, here also inside a branch that some lanes skip. */
  private Case constants() {
    Shape one = type.component();
    return newCase("constant operands of " + one, one)
        .alsoWithInactiveLanes()
        .with(Section.DECLARATIONS, "%three = OpConstant " + one + " 3")
        .with(
            Section.DECLARATIONS,
            "%large = OpConstant " + one + (width == 16 ? " 0x1p15" : " 0x1p99"))
        .gives(one, call("fmod", 1) + " %three", (x, k) -> exactly(x.real(0) % 3))
        .gives(one, call("fmod", 0) + " %large %three", (x, k) -> exactly(2))
        .gives(one, call("fmod", 0) + " %three %large", (x, k) -> exactly(3))
        .gives(
            one,
            call("half_divide", 1) + " %three",
            (x, k) -> Units.around("half_divide", x.real(0) / 3, 2.5))
        .gives(
            one,
            call("pow", 1) + " %three",
            (x, k) -> Units.around("pow", StrictMath.pow(x.real(0), 3), 15))
        .gives(
            one,
            call("pow", 0) + " %three %x0",
            (x, k) -> Units.around("pow", StrictMath.pow(3, x.real(0)), 15))
        .gives(
            one,
            call("sin", 0) + " %large",
            (x, k) -> Units.around("sin", StrictMath.sin(width == 16 ? 0x1p15 : 0x1p99), 3));
  }

  private Case common() {
    return newCase("common functions of " + type, type, type, type)
        .drawing(Draw.MODERATE.orOnceIn(4, Draw.ANY), 0, 1, 2)
        .gives(type, call("fma", 3), (x, k) -> fma(x.real(0, k), x.real(1, k), x.real(2, k)))
        .gives(type, call("mad", 3), (x, k) -> fma(x.real(0, k), x.real(1, k), x.real(2, k)))
        .gives(
            type,
            call("mix", 3),
            (x, k) -> fma(rounded(x.real(1, k) - x.real(0, k)), x.real(2, k), x.real(0, k)))
        .gives(
            type,
            call("fclamp", 3),
            (x, k) -> equalTo(fmin(fmax(x.real(0, k), x.real(1, k)), x.real(2, k))))
        .gives(
            type,
            call("smoothstep", 3),
            (x, k) -> smoothStep(x.real(0, k), x.real(1, k), x.real(2, k)));
  }

  private Expected fma(double a, double b, double c) {
    double value = Math.fma(a, b, c);
    return exactly(
        width == 64 || value == 0 || !Double.isFinite(value)
            ? value
            : floats.rounded(new BigDecimal(a).multiply(new BigDecimal(b)).add(new BigDecimal(c))));
  }

  private Expected smoothStep(double low, double high, double x) {
    if (!(low < high) || !Double.isFinite(rounded(high - low) + rounded(x - low))) {
      return ANYTHING;
    }
    double t = Math.min(Math.max((x - low) / (high - low), 0), 1);
    double error = width == 16 ? 0x1p-8 : width == 32 ? 1e-6 : 1e-14;
    return (shape, found) -> Math.abs(Floats.value(width, found) - t * t * (3 - 2 * t)) <= error;
  }
}
