package dev.wavesmith.conformance.spirv;

import static dev.wavesmith.conformance.spirv.Expected.exactly;
import static dev.wavesmith.conformance.spirv.OpenClFunctionsTest.call;
import static dev.wavesmith.conformance.spirv.OpenClFunctionsTest.newCase;
import static dev.wavesmith.conformance.spirv.Reals.DIGITS;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The geometric functions of OpenCL.std. */
final class OpenClGeometryCases {
  private OpenClGeometryCases() {}

  static Stream<Case> all() {
    return Stream.of(
            Stream.of(16, 32, 64).map(width -> wholeRange(Shape.real(width).vector(2))),
            Stream.of(wholeRange(Shape.real(32)), wholeRange(Shape.real(32).vector(4))),
            Stream.of(moderate(Shape.real(32).vector(3)), moderate(Shape.real(64).vector(4))))
        .flatMap(cases -> cases);
  }

  private static Case wholeRange(Shape type) {
    return withLengths(newCase("geometry of " + type, type, type), "", type).usingFewRows();
  }

  private static Case moderate(Shape type) {
    Case c = newCase("cross product of " + type, type, type).drawing(Draw.between(-9, 9), 0, 1);
    c.gives(
        type,
        call("cross", 2),
        (x, k) -> {
          int i = (k + 1) % 3;
          int j = (k + 2) % 3;
          return exactly(k == 3 ? 0 : x.real(0, i) * x.real(1, j) - x.real(0, j) * x.real(1, i));
        });
    return (type.width() == 32 ? withLengths(c, "fast_", type) : c).usingFewRows();
  }

  private static Case withLengths(Case c, String prefix, Shape type) {
    int n = type.scalars();
    boolean isHalf = type.width() == 16;
    return c.gives(
            type.component(),
            call(prefix + "length", 1),
            (x, k) -> length("length", vector(x, n, 0), isHalf ? 0.75 : 2.75 + 0.5 * n))
        .gives(
            type.component(),
            call(prefix + "distance", 2),
            (x, k) -> length("distance", vector(x, n, 1), isHalf ? 1 : 2.5 + 2 * n))
        .gives(
            type,
            call(prefix + "normalize", 1),
            (x, k) -> normalized(vector(x, n, 0), k, isHalf ? 1 : 2 + n));
  }

  /** The first operand, less the second if {@code less} is 1. */
  private static double[] vector(Lane x, int count, int less) {
    return IntStream.range(0, count)
        .mapToDouble(k -> less == 0 ? x.real(0, k) : x.real(0, k) - x.real(1, k))
        .toArray();
  }

  private static BigDecimal norm(double[] vector) {
    return Arrays.stream(vector)
        .mapToObj(x -> Reals.of(x).pow(2, DIGITS))
        .reduce(BigDecimal.ZERO, (a, b) -> a.add(b, DIGITS))
        .sqrt(DIGITS);
  }

  private static double largest(double[] vector) {
    return Arrays.stream(vector).map(Math::abs).max().orElseThrow();
  }

  private static Expected length(String name, double[] vector, double units) {
    double largest = largest(vector);
    return Double.isFinite(largest) && largest != 0
        ? new Units(name, norm(vector), units)
        : exactly(largest);
  }

  private static Expected normalized(double[] vector, int k, double units) {
    double largest = largest(vector);
    if (Double.isInfinite(largest)) {
      return normalized(
          Arrays.stream(vector).map(x -> Math.copySign(Double.isInfinite(x) ? 1 : 0, x)).toArray(),
          k,
          units);
    } else if (Double.isNaN(largest) || vector[k] == 0) {
      return exactly(Double.isNaN(largest) ? largest : vector[k]);
    }
    return new Units("normalize", Reals.of(vector[k]).divide(norm(vector), DIGITS), units);
  }
}
