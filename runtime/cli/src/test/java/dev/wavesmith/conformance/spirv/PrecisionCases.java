package dev.wavesmith.conformance.spirv;

import static dev.wavesmith.conformance.spirv.Expected.ANYTHING;
import static dev.wavesmith.conformance.spirv.Expected.equalTo;

import dev.wavesmith.conformance.spirv.RowShader.Section;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The float instructions that work component by component, within Vulkan's precision tables. */
final class PrecisionCases {
  private interface Formula {
    Bound of(Bound x, Bound y, Bound z);
  }

  private PrecisionCases() {}

  static Stream<Case> all() {
    return Stream.of(
            Stream.of(16, 32).map(PrecisionCases::elementary),
            Stream.of(16, 32, 64).map(PrecisionCases::algebraic),
            Stream.of(16, 32, 64).map(PrecisionCases::exact),
            Stream.of(16, 32, 64).map(PrecisionCases::parts),
            Stream.of(packing()))
        .flatMap(cases -> cases);
  }

  private static void bounded(Case c, String instruction, Formula formula) {
    Shape type = c.shader.operands.get(0);
    c.gives(
        type,
        instruction,
        (x, k) ->
            formula
                .of(
                    Bound.of(type.width(), x.real(0, k)),
                    Bound.of(type.width(), x.real(1, k)),
                    Bound.of(type.width(), x.real(2, k)))
                .expected());
  }

  private static void unary(Case c, String name, UnaryOperator<Bound> formula) {
    bounded(c, name + " %x0", (x, y, z) -> formula.apply(x));
  }

  static Case elementary(int width) {
    Shape type = Shape.real(width);
    Case c = new Case("elementary functions of " + type, type, type, type);
    unary(c, "Radians", x -> x.times(x.constant(Math.PI / 180)));
    unary(c, "Degrees", x -> x.times(x.constant(180 / Math.PI)));
    unary(c, "Sin", x -> x.wave(Math::sin));
    unary(c, "Cos", x -> x.wave(Math::cos));
    unary(c, "Tan", x -> x.wave(Math::sin).over(x.wave(Math::cos)));
    unary(c, "Asin", x -> x.angle(x.constant(1).minus(x.times(x)).root()));
    unary(c, "Acos", x -> x.constant(1).minus(x.times(x)).root().angle(x));
    unary(c, "Atan", x -> x.angle(x.constant(1)));
    unary(c, "Sinh", PrecisionCases::sinh);
    unary(c, "Cosh", PrecisionCases::cosh);
    unary(c, "Tanh", x -> sinh(x).over(cosh(x)));
    unary(c, "Asinh", x -> x.plus(x.times(x).plus(x.constant(1)).root()).logarithm(Math.E));
    unary(c, "Acosh", x -> x.plus(x.times(x).minus(x.constant(1)).root()).logarithm(Math.E));
    unary(
        c,
        "Atanh",
        x -> half(x.constant(1).plus(x).over(x.constant(1).minus(x)).logarithm(Math.E)));
    unary(c, "Exp", x -> x.exponential(Math.E));
    unary(c, "Exp2", x -> x.exponential(2));
    unary(c, "Log", x -> x.logarithm(Math.E));
    unary(c, "Log2", x -> x.logarithm(2));
    bounded(c, "Atan2 %x0 %x1", (y, x, z) -> y.angle(x));
    bounded(c, "Pow %x0 %x1", (x, y, z) -> y.times(x.logarithm(2)).exponential(2));
    return c;
  }

  private static Bound half(Bound x) {
    return x.times(x.constant(0.5));
  }

  private static Bound sinh(Bound x) {
    return half(x.exponential(Math.E).minus(x.negated().exponential(Math.E)));
  }

  private static Bound cosh(Bound x) {
    return half(x.exponential(Math.E).plus(x.negated().exponential(Math.E)));
  }

  static Case algebraic(int width) {
    Shape type = Shape.real(width).vector(2);
    Case c = new Case("algebraic functions of " + type, type, type, type);
    unary(c, "Sqrt", Bound::root);
    unary(c, "InverseSqrt", Bound::inverseRoot);
    bounded(c, "OpFDiv %x0 %x1", (x, y, z) -> x.over(y));
    bounded(
        c,
        "OpFRem %x0 %x1",
        (x, y, z) -> x.minus(y.times(x.over(y).through(PrecisionCases::truncated))));
    bounded(c, "OpFMod %x0 %x1", (x, y, z) -> x.minus(y.times(x.over(y).through(Math::floor))));
    bounded(c, "Fma %x0 %x1 %x2", (x, y, z) -> x.times(y).plus(z));
    bounded(c, "FMix %x0 %x1 %x2", (x, y, a) -> x.times(a.constant(1).minus(a)).plus(y.times(a)));
    bounded(c, "SmoothStep %x0 %x1 %x2", PrecisionCases::smoothStep);
    return c;
  }

  private static Bound smoothStep(Bound low, Bound high, Bound x) {
    Bound t = x.minus(low).over(high.minus(low)).through(s -> Math.min(Math.max(s, 0), 1));
    return t.times(t)
        .times(t.constant(3).minus(t.constant(2).times(t)))
        .where(low.exact() < high.exact());
  }

  private static double truncated(double x) {
    return x < 0 ? Math.ceil(x) : Math.floor(x);
  }

  private static Case exact(int width) {
    Shape type = Shape.real(width).vector(2);
    Case c = new Case("exact functions of " + type, type, type, type).usingFewRows();
    c.needing("DenormPreserve")
        .with(Section.MODES, "OpExecutionMode %main DenormPreserve " + width);
    ofNumber(c, "RoundEven", Math::rint);
    ofNumber(c, "Trunc", PrecisionCases::truncated);
    ofNumber(c, "Floor", Math::floor);
    ofNumber(c, "Ceil", Math::ceil);
    ofNumber(c, "FAbs", Math::abs);
    ofNumber(c, "FSign", Math::signum);
    return c.gives(
            type,
            "Round %x0",
            (x, k) ->
                Math.abs(x.real(0, k) % 1) == 0.5 ? ANYTHING : unlessNan(Math.rint(x.real(0, k))))
        .gives(type, "Fract %x0", (x, k) -> fraction(width, x.real(0, k)))
        .gives(type, "FMin %x0 %x1", (x, k) -> unlessNan(Math.min(x.real(0, k), x.real(1, k))))
        .gives(type, "FMax %x0 %x1", (x, k) -> unlessNan(Math.max(x.real(0, k), x.real(1, k))))
        .gives(type, "NMin %x0 %x1", (x, k) -> equalTo(least(x.real(0, k), x.real(1, k))))
        .gives(type, "NMax %x0 %x1", (x, k) -> equalTo(greatest(x.real(0, k), x.real(1, k))))
        .gives(
            type,
            "FClamp %x0 %x1 %x2",
            (x, k) ->
                x.real(1, k) > x.real(2, k)
                    ? ANYTHING
                    : unlessNan(Math.min(Math.max(x.real(0, k), x.real(1, k)), x.real(2, k))))
        .gives(
            type,
            "NClamp %x0 %x1 %x2",
            (x, k) ->
                x.real(1, k) > x.real(2, k)
                    ? ANYTHING
                    : equalTo(least(greatest(x.real(0, k), x.real(1, k)), x.real(2, k))))
        .gives(type, "OpFDiv %x0 %x1", (x, k) -> specialQuotient(x.real(0, k), x.real(1, k)))
        .gives(type, "Step %x0 %x1", (x, k) -> equalTo(x.real(1, k) < x.real(0, k) ? 0 : 1));
  }

  /** Zeros, infinities and NaNs are kept, where a divisor that is a number is of a modest size. */
  private static Expected specialQuotient(double a, double b) {
    boolean isModest = Math.abs(b) >= 0x1p-14 && Math.abs(b) <= 0x1p14;
    return b == 0 || !Double.isFinite(b) || (isModest && (a == 0 || !Double.isFinite(a)))
        ? Expected.exactly(a / b)
        : ANYTHING;
  }

  private static void ofNumber(Case c, String name, DoubleUnaryOperator exact) {
    c.gives(
        c.shader.operands.get(0),
        name + " %x0",
        (x, k) -> unlessNan(exact.applyAsDouble(x.real(0, k))));
  }

  private static Expected unlessNan(double value) {
    return Double.isNaN(value) ? ANYTHING : equalTo(value);
  }

  /** With no rounding mode, either neighbour will do. */
  private static Expected fraction(int width, double x) {
    double below = new ExactFloats(width, true, false).sum(x, -Math.floor(x));
    double nearest = ExactFloats.nearest(width).sum(x, -Math.floor(x));
    return Double.isFinite(x)
        ? (type, found) ->
            equalTo(below).admits(type, found) || equalTo(nearest).admits(type, found)
        : ANYTHING;
  }

  /** A NaN loses to a number. */
  static double least(double a, double b) {
    return Double.isNaN(a) ? b : Double.isNaN(b) ? a : Math.min(a, b);
  }

  static double greatest(double a, double b) {
    return -least(-a, -b);
  }

  private static Case parts(int width) {
    Shape type = Shape.real(width).vector(2);
    Shape exponents = Shape.WORD.vector(2);
    Case.Reference fraction = (x, k) -> unlessNan(x.real(0, k) % 1);
    Case.Reference whole = (x, k) -> unlessNan(truncated(x.real(0, k)));
    Case.Reference significand =
        (x, k) ->
            Double.isFinite(x.real(0, k))
                ? equalTo(Math.scalb(x.real(0, k), -exponent(x.real(0, k))))
                : ANYTHING;
    Case.Reference exponent =
        (x, k) -> Double.isFinite(x.real(0, k)) ? Expected.bits(exponent(x.real(0, k))) : ANYTHING;
    Case c =
        new Case("parts of " + type, type, Shape.integer(64).vector(2))
            .usingFewRows()
            .drawing(Draw.between(-100, 100), 1)
            .with(
                Section.DECLARATIONS,
                """
                %Split = OpTypeStruct T T %Scaled = OpTypeStruct T %i32x2
                %WholePointer = OpTypePointer Private T %whole = OpVariable %WholePointer Private
                %PowerPointer = OpTypePointer Private %i32x2 %power = OpVariable %PowerPointer Private"""
                    .replaceAll("\\bT\\b", type.toString()))
            .let("%split", "%Split", "ModfStruct %x0")
            .let("%scaled", "%Scaled", "FrexpStruct %x0")
            .gives(type, "OpCompositeExtract %split 0", fraction)
            .gives(type, "OpCompositeExtract %split 1", whole)
            .gives(type, "OpCompositeExtract %scaled 0", significand)
            .gives(exponents, "OpCompositeExtract %scaled 1", exponent)
            .gives(type, "Modf %x0 %whole", fraction)
            .gives(type, "OpLoad %whole", whole)
            .gives(type, "Frexp %x0 %power", significand)
            .gives(exponents, "OpLoad %power", exponent);
    for (int bits : List.of(8, 16, 32, 64)) {
      c.let(
              "%n" + bits,
              Shape.integer(bits).vector(2),
              bits == 64 ? "OpCopyObject %x1" : "OpSConvert %x1")
          .gives(
              type,
              "Ldexp %x0 %n" + bits,
              (x, k) ->
                  unlessNan(ExactFloats.nearest(width).scaled(x.real(0, k), (int) x.signed(1, k))));
    }
    return c;
  }

  /** That of a significand from 0.5 to just below 1. */
  private static int exponent(double x) {
    return x == 0
        ? 0
        : Math.abs(x) < 1 ? Math.getExponent(x * 0x1p60) - 59 : Math.getExponent(x) + 1;
  }

  private static Case packing() {
    Shape single = Shape.real(32);
    Case c =
        new Case(
                "packing",
                single.vector(4),
                single.vector(2),
                Shape.WORD,
                Shape.WORD.vector(2),
                Shape.real(64))
            .drawing(Draw.MODERATE.orOnceIn(4, Draw.ANY), 0, 1);
    for (int fields : List.of(4, 2)) {
      normalized(c, fields, false);
      normalized(c, fields, true);
    }
    return c.gives(
            Shape.WORD,
            "PackHalf2x16 %x1",
            (x, k) ->
                (type, found) ->
                    isHalfOf(found & 0xffff, x.real(1, 0)) && isHalfOf(found >> 16, x.real(1, 1)))
        .gives(
            single.vector(2),
            "UnpackHalf2x16 %x2",
            (x, k) -> Expected.exactly(Floats.value(16, (x.bits(2) >> (16 * k)) & 0xffff)))
        .gives(
            Shape.real(64),
            "PackDouble2x32 %x3",
            (x, k) -> Expected.bits(x.bits(3, 0) | (x.bits(3, 1) << 32)))
        .gives(
            Shape.WORD.vector(2),
            "UnpackDouble2x32 %x4",
            (x, k) -> Expected.bits(x.bits(4) >> (32 * k)));
  }

  private static boolean isHalfOf(long half, double x) {
    return Expected.exactly(ExactFloats.nearest(16).converted(x)).admits(Shape.real(16), half);
  }

  private static void normalized(Case c, int fields, boolean isSigned) {
    int bits = 32 / fields;
    int scale = (1 << (isSigned ? bits - 1 : bits)) - 1;
    int operand = fields == 4 ? 0 : 1;
    String format = (isSigned ? "Snorm" : "Unorm") + fields + "x" + bits;
    c.gives(
        Shape.WORD,
        "Pack" + format + " %x" + operand,
        (x, k) -> {
          long word = 0;
          for (int i = 0; i < fields; i++) {
            float clamped = (float) Math.min(Math.max(x.real(operand, i), isSigned ? -1 : 0), 1);
            if (Float.isNaN(clamped)) {
              return ANYTHING;
            }
            word |= ((long) Math.rint(clamped * (float) scale) & Bits.ones(bits)) << (bits * i);
          }
          return Expected.bits(word);
        });
    c.gives(
        Shape.real(32).vector(fields),
        "Unpack" + format + " %x2",
        (x, k) -> {
          long field = (x.bits(2) >> (bits * k)) & Bits.ones(bits);
          double number = Math.max(isSigned ? Bits.signExtend(field, bits) : field, -scale);
          return number % scale == 0
              ? equalTo(number / scale)
              : Bound.of(32, number).over(Bound.of(32, scale));
        });
  }
}
