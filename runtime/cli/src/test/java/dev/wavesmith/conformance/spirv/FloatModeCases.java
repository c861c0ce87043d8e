package dev.wavesmith.conformance.spirv;

import static dev.wavesmith.conformance.spirv.Expected.exactly;

import dev.wavesmith.conformance.spirv.RowShader.Section;
import dev.wavesmith.core.meaning.Floats;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Arithmetic under the execution modes that round toward zero and flush. */
final class FloatModeCases {
  private static final List<Integer> WIDTHS = List.of(16, 32, 64);

  /** Each width meets each mode alone, both, and neither beside a width that has one. */
  private static final List<Modes> MODES =
      List.of(
          new Modes(List.of(16, 64), List.of()),
          new Modes(List.of(32), List.of(16, 64)),
          new Modes(List.of(16, 32, 64), List.of(16, 32, 64)),
          new Modes(List.of(), List.of(32)));

  /** The widths that have each mode. */
  record Modes(List<Integer> towardZero, List<Integer> flushing) {
    ExactFloats at(int width) {
      return new ExactFloats(width, towardZero.contains(width), flushing.contains(width));
    }

    Case newCase(String name, Shape... operands) {
      return imposedOn(new Case(name, operands).usingFewRows());
    }

    Case imposedOn(Case c) {
      towardZero.forEach(width -> declare(c, "RoundingModeRTZ", width));
      flushing.forEach(width -> declare(c, "DenormFlushToZero", width));
      return c.named(c + " under " + this);
    }

    private static void declare(Case c, String mode, int width) {
      c.needing(mode).with(Section.MODES, "OpExecutionMode %main " + mode + " " + width);
    }
  }

  private FloatModeCases() {}

  static Stream<Case> all() {
    return Stream.concat(correctlyRounded(), inexact());
  }

  /** These keep their error bounds, and give no denormal. */
  private static Stream<Case> inexact() {
    Expected normal =
        (type, found) ->
            exactly(
                    new ExactFloats(type.width(), false, true)
                        .flushed(Floats.value(type.width(), found)))
                .admits(type, found);
    return Stream.concat(
            Stream.of(16, 32).map(PrecisionCases::elementary),
            WIDTHS.stream()
                .flatMap(
                    width ->
                        Stream.of(
                            PrecisionCases.algebraic(width),
                            new LinearAlgebraCases(width).geometry(3))))
        .map(c -> new Modes(WIDTHS, WIDTHS).imposedOn(c).alsoExpecting(normal));
  }

  private static Stream<Case> correctlyRounded() {
    return MODES.stream()
        .flatMap(
            modes ->
                Stream.concat(
                    Stream.of(conversions(modes)),
                    WIDTHS.stream()
                        .flatMap(
                            width -> Stream.of(scalars(modes, width), vectors(modes, width)))));
  }

  private static Case scalars(Modes modes, int width) {
    Shape type = Shape.real(width);
    ExactFloats f = modes.at(width);
    int range = 2 * Math.getExponent(f.largest()) + width;
    Case c =
        modes
            .newCase("arithmetic on " + type, type, type, type, Shape.WORD)
            .drawing(Draw.between(-width, 4).orOnceIn(4, Draw.between(-range, range)), 3);
    binary(c, f, "OpFAdd %x0 %x1", f::sum);
    binary(c, f, "OpFSub %x0 %x1", (a, b) -> f.sum(a, -b));
    binary(c, f, "OpFMul %x0 %x1", f::product);
    binary(c, f, "OpFNegate %x0", (a, b) -> -a);
    binary(c, f, "FAbs %x0", (a, b) -> Math.abs(a));
    binary(c, f, "Ceil %x0", (a, b) -> Math.ceil(a));
    binary(c, f, "NMin %x0 %x1", PrecisionCases::least);
    c.gives(
        type, "Ldexp %x0 %x3", (x, k) -> out(f, f.scaled(in(f, x, 0, 0), (int) x.signed(3, 0))));
    c.gives(
        Shape.BOOL,
        "OpFOrdLessThan %x0 %x1",
        (x, k) -> Expected.truth(in(f, x, 0, 0) < in(f, x, 1, 0)));
    if (f.towardZero()) {
      binary(c, f, "Fract %x0", (a, b) -> f.sum(a, -Math.floor(a)));
      c.gives(
          type,
          "Fma %x0 %x1 %x2",
          (x, k) -> out(f, f.sum(f.product(in(f, x, 0, 0), in(f, x, 1, 0)), in(f, x, 2, 0))));
      c.gives(
          type,
          "FMix %x0 %x1 %x2",
          (x, k) -> out(f, mix(f, in(f, x, 0, 0), in(f, x, 1, 0), in(f, x, 2, 0))));
    }
    // The product is rounded before the sum.
    c.let("%product", type, "OpFMul %x0 %x1")
        .gives(
            type,
            "OpFAdd %product %x2",
            (x, k) ->
                out(
                    f,
                    f.sum(f.flushed(f.product(in(f, x, 0, 0), in(f, x, 1, 0))), in(f, x, 2, 0))));
    unfused(c, f);
    // This only moves bits, and may not flush.
    return c.let("%is_zero", Shape.BOOL, "OpIEqual %x3 %c0")
        .gives(
            type,
            "OpSelect %is_zero %x0 %x1",
            (x, k) -> Expected.bits(x.bits(x.bits(3) == 0 ? 0 : 1)));
  }

  private static double mix(ExactFloats f, double a, double b, double share) {
    return f.sum(f.product(a, f.sum(1, -share)), f.product(b, share));
  }

  private static void binary(
      Case c, ExactFloats f, String instruction, DoubleBinaryOperator exact) {
    c.gives(
        Shape.real(f.width()),
        instruction,
        (x, k) -> out(f, exact.applyAsDouble(in(f, x, 0, 0), in(f, x, 1, 0))));
  }

  private static double in(ExactFloats f, Lane x, int operand, int component) {
    return f.flushed(x.real(operand, component));
  }

  private static Expected out(ExactFloats f, double result) {
    return exactly(f.flushed(result));
  }

  /** Rounding toward zero must keep a product and its sum apart by itself. */
  private static void unfused(Case c, ExactFloats f) {
    if (!f.towardZero()) {
      c.decorated("NoContraction");
    }
  }

  /** A sum of two products has only one order. */
  private static Case vectors(Modes modes, int width) {
    Shape scalar = Shape.real(width);
    Shape vector = scalar.vector(2);
    Shape matrix = scalar.matrix(2, 2);
    ExactFloats f = modes.at(width);
    Case c = modes.newCase("products of " + vector, vector, vector, matrix, scalar);
    unfused(c.gives(scalar, "OpDot %x0 %x1", (x, k) -> dot(f, x, 0, 0, 1, 1)), f);
    unfused(c.gives(vector, "OpMatrixTimesVector %x2 %x1", (x, k) -> dot(f, x, 2, k, 2, 1)), f);
    unfused(c.gives(vector, "OpVectorTimesMatrix %x0 %x2", (x, k) -> dot(f, x, 2, 2 * k, 1, 0)), f);
    c.gives(
        scalar,
        "Determinant %x2",
        (x, k) -> out(f, f.sum(product(f, x, 2, 0, 2, 3), -product(f, x, 2, 1, 2, 2))));
    unfused(c, f);
    return c.gives(
            matrix, "OpOuterProduct %x0 %x1", (x, k) -> out(f, product(f, x, 0, k % 2, 1, k / 2)))
        .gives(vector, "OpVectorTimesScalar %x0 %x3", (x, k) -> out(f, product(f, x, 0, k, 3, 0)))
        .gives(matrix, "OpMatrixTimesScalar %x2 %x3", (x, k) -> out(f, product(f, x, 2, k, 3, 0)));
  }

  private static double product(ExactFloats f, Lane x, int left, int i, int right, int j) {
    return f.product(in(f, x, left, i), in(f, x, right, j));
  }

  private static Expected dot(ExactFloats f, Lane x, int left, int first, int step, int right) {
    return out(
        f,
        f.sum(product(f, x, left, first, right, 0), product(f, x, left, first + step, right, 1)));
  }

  private static Case conversions(Modes modes) {
    Shape[] sources = {
      Shape.real(16),
      Shape.real(32),
      Shape.real(64),
      Shape.integer(8),
      Shape.integer(16),
      Shape.integer(32),
      Shape.integer(64)
    };
    Case c = modes.newCase("conversions", sources).needing("StorageBuffer16BitAccess");
    for (int width : WIDTHS) {
      for (int i = 0; i < sources.length; i++) {
        if (sources[i].letter() == 'i') {
          fromInteger(c, modes.at(width), i);
        } else if (sources[i].width() != width) {
          fromFloat(c, modes.at(width), modes.at(sources[i].width()), i);
        }
      }
    }
    // A decoration wins over the mode.
    for (boolean towardZero : List.of(false, true)) {
      fromFloat(c, new ExactFloats(16, towardZero, modes.at(16).flushes()), modes.at(32), 1);
      c.decorated(towardZero ? "FPRoundingMode RTZ" : "FPRoundingMode RTE");
    }
    for (String constant : List.of("0x1.ffffffp0", "-0x1.003p-15", "0x1.8p-127", "0x1p200")) {
      for (int width : List.of(16, 32)) {
        specialized(c, modes.at(width), constant);
      }
    }
    return c.gives(
        Shape.real(32).vector(2),
        "UnpackHalf2x16 %x5",
        (x, k) ->
            exactly(modes.at(16).flushed(Floats.value(16, (x.bits(5) >> (16 * k)) & 0xffff))));
  }

  private static void fromFloat(Case c, ExactFloats to, ExactFloats from, int operand) {
    gives(c, to, "OpFConvert %x" + operand, x -> to.converted(in(from, x, operand, 0)));
  }

  private static void fromInteger(Case c, ExactFloats to, int operand) {
    gives(
        c, to, "OpConvertSToF %x" + operand, x -> to.rounded(new BigDecimal(x.signed(operand, 0))));
    gives(
        c,
        to,
        "OpConvertUToF %x" + operand,
        x -> to.rounded(new BigDecimal(Long.toUnsignedString(x.bits(operand)))));
  }

  private static void specialized(Case c, ExactFloats to, String constant) {
    String wide = "%wide_" + constant.replaceAll("\\W", "_");
    String narrow = wide + "_to_" + to.width();
    double converted = to.converted(Double.parseDouble(constant));
    c.with(Section.DECLARATIONS, wide + " = OpSpecConstant %f64 " + constant)
        .with(
            Section.DECLARATIONS,
            narrow + " = OpSpecConstantOp %f" + to.width() + " FConvert " + wide);
    gives(c, to, "OpCopyObject " + narrow, x -> converted);
  }

  private static void gives(
      Case c, ExactFloats f, String instruction, ToDoubleFunction<Lane> exact) {
    c.gives(Shape.real(f.width()), instruction, (x, k) -> out(f, exact.applyAsDouble(x)));
  }
}
