package dev.wavesmith.conformance.spirv;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The products and functions of vectors and matrices, within the precision of their formulas. */
final class LinearAlgebraCases {
  private static final Draw OPERANDS = Draw.MODERATE.orOnceIn(32, Draw.ANY);

  private final Shape scalar;

  LinearAlgebraCases(int width) {
    scalar = Shape.real(width);
  }

  static Stream<Case> all() {
    return Stream.of(16, 32, 64)
        .map(LinearAlgebraCases::new)
        .flatMap(
            cases ->
                Stream.concat(
                    IntStream.rangeClosed(1, 4).mapToObj(cases::geometry),
                    IntStream.rangeClosed(2, 4).mapToObj(cases::matrices)));
  }

  private IntFunction<Bound> operand(Lane x, int operand) {
    return k -> Bound.of(scalar.width(), x.real(operand, k));
  }

  private static Bound dot(int length, IntFunction<Bound> a, IntFunction<Bound> b) {
    Bound sum = a.apply(0).times(b.apply(0));
    for (int i = 1; i < length; i++) {
      sum = sum.plus(a.apply(i).times(b.apply(i)));
    }
    return sum;
  }

  private static Expected length(int length, IntFunction<Bound> a) {
    return dot(length, a, a).root().expected();
  }

  Case geometry(int n) {
    Shape vector = scalar.vector(n);
    Case c =
        new Case("geometry of " + vector, vector, vector, vector, scalar)
            .usingFewRows()
            .drawing(OPERANDS, 0, 1, 2, 3)
            .gives(scalar, "Length %x0", (x, k) -> length(n, operand(x, 0)))
            .gives(
                scalar,
                "Distance %x0 %x1",
                (x, k) -> length(n, i -> operand(x, 0).apply(i).minus(operand(x, 1).apply(i))))
            .gives(vector, "Normalize %x0", (x, k) -> normalized(n, operand(x, 0), k))
            .gives(
                vector,
                "FaceForward %x0 %x1 %x2",
                (x, k) -> facing(dot(n, operand(x, 2), operand(x, 1)), operand(x, 0).apply(k)))
            .gives(
                vector, "Reflect %x0 %x1", (x, k) -> reflected(n, operand(x, 0), operand(x, 1), k))
            .gives(
                vector,
                "Refract %x0 %x1 %x3",
                (x, k) -> refracted(n, operand(x, 0), operand(x, 1), operand(x, 3).apply(0), k));
    if (n > 1) {
      c.gives(scalar, "OpDot %x0 %x1", (x, k) -> dot(n, operand(x, 0), operand(x, 1)).expected());
    }
    return n != 3
        ? c
        : c.gives(
            vector,
            "Cross %x0 %x1",
            (x, k) -> cross(operand(x, 0), operand(x, 1), (k + 1) % 3, (k + 2) % 3));
  }

  private static Expected normalized(int n, IntFunction<Bound> a, int k) {
    return a.apply(k).times(dot(n, a, a).inverseRoot()).expected();
  }

  private static Expected facing(Bound cosine, Bound normal) {
    return (cosine.exact() < 0 ? normal : normal.negated())
        .where(cosine.high() < 0 || cosine.low() >= 0)
        .expected();
  }

  private static Expected reflected(
      int n, IntFunction<Bound> ray, IntFunction<Bound> normal, int k) {
    Bound cosine = dot(n, normal, ray);
    return ray.apply(k).minus(cosine.constant(2).times(cosine).times(normal.apply(k))).expected();
  }

  private static Expected refracted(
      int n, IntFunction<Bound> ray, IntFunction<Bound> normal, Bound ratio, int k) {
    Bound one = ratio.constant(1);
    Bound cosine = dot(n, normal, ray);
    Bound square = one.minus(ratio.times(ratio).times(one.minus(cosine.times(cosine))));
    return square.high() < 0
        ? Expected.equalTo(0)
        : ratio
            .times(ray.apply(k))
            .minus(ratio.times(cosine).plus(square.root()).times(normal.apply(k)))
            .expected();
  }

  private static Expected cross(IntFunction<Bound> a, IntFunction<Bound> b, int i, int j) {
    return a.apply(i).times(b.apply(j)).minus(b.apply(i).times(a.apply(j))).expected();
  }

  /** The left matrix has n rows and m columns, and the right one m rows and p columns. */
  private Case matrices(int n) {
    int m = 2 + (n - 1) % 3;
    int p = 2 + n % 3;
    Shape left = scalar.matrix(n, m);
    Shape square = scalar.matrix(n, n);
    List<Integer> all = IntStream.range(0, n).boxed().toList();
    return new Case(
            "matrices of " + square,
            left,
            scalar.matrix(m, p),
            scalar.vector(n),
            scalar.vector(m),
            square)
        .usingFewRows()
        .drawing(OPERANDS, 0, 1, 2, 3, 4)
        .gives(
            scalar.matrix(n, p),
            "OpMatrixTimesMatrix %x0 %x1",
            (x, k) ->
                dot(
                        m,
                        i -> operand(x, 0).apply(i * n + k % n),
                        i -> operand(x, 1).apply(k / n * m + i))
                    .expected())
        .gives(
            scalar.vector(n),
            "OpMatrixTimesVector %x0 %x3",
            (x, k) -> dot(m, i -> operand(x, 0).apply(i * n + k), operand(x, 3)).expected())
        .gives(
            scalar.vector(m),
            "OpVectorTimesMatrix %x2 %x0",
            (x, k) -> dot(n, operand(x, 2), i -> operand(x, 0).apply(k * n + i)).expected())
        .gives(
            left,
            "OpOuterProduct %x2 %x3",
            (x, k) -> operand(x, 2).apply(k % n).times(operand(x, 3).apply(k / n)).expected())
        .gives(
            scalar.matrix(m, n),
            "OpTranspose %x0",
            (x, k) -> Expected.bits(x.bits(0, k % m * n + k / m)))
        .gives(scalar, "Determinant %x4", (x, k) -> minor(operand(x, 4), n, all, all).expected())
        .gives(square, "MatrixInverse %x4", (x, k) -> inverse(operand(x, 4), all, k % n, k / n));
  }

  /** Vulkan gives no bound for these two, so they are held to that of Laplace's expansion. */
  private static Bound minor(
      IntFunction<Bound> matrix, int n, List<Integer> rows, List<Integer> columns) {
    Bound sum = null;
    for (int i = 0; i < rows.size(); i++) {
      Bound term = matrix.apply(columns.get(0) * n + rows.get(i));
      if (rows.size() > 1) {
        term = term.times(minor(matrix, n, without(rows, i), without(columns, 0)));
      }
      sum = i == 0 ? term : i % 2 == 0 ? sum.plus(term) : sum.minus(term);
    }
    return sum;
  }

  private static Expected inverse(
      IntFunction<Bound> matrix, List<Integer> all, int row, int column) {
    Bound minor = minor(matrix, all.size(), without(all, column), without(all, row));
    return ((row + column) % 2 == 0 ? minor : minor.negated())
        .over(minor(matrix, all.size(), all, all))
        .expected();
  }

  private static List<Integer> without(List<Integer> numbers, int index) {
    List<Integer> rest = new ArrayList<>(numbers);
    rest.remove(index);
    return rest;
  }
}
