package dev.wavesmith.conformance.llama;

import java.util.List;

/** The blocks of push constants that many of the shaders share. */
final class Parameters {
  private Parameters() {}

  static void unary(
      Workload w, Shape source, Format from, Shape result, Format to, Object first, Object second) {
    w.push(
        result.count(),
        source.packed(from),
        result.packed(to),
        0,
        first,
        second,
        source.divisors(),
        result.divisors());
  }

  static void binary(
      Workload w, int count, List<?> a, List<?> b, List<?> result, double first, int third) {
    w.push(count, a, b, result, 0, first, 0.0, third);
  }

  static void binary(Workload w, Shape a, Shape b, Shape result, double first, int third) {
    binary(w, result.count(), a.packed(), b.packed(), result.packed(), first, third);
  }

  /** Positions are small, so that the angles stay where Vulkan bounds the error of sine. */
  static void rope(Workload w, int mode, Shape shape, int rotated, int positionsBinding) {
    w.indices(positionsBinding, 4 * shape.n2(), i -> 1 + i % 3);
    w.input(positionsBinding + 1, Format.F32, shape.n0(), 1, 2);
    List<Double> scaling = List.of(0.5, 10000.0, 0.7, 1.1, 4.0, 20.0, 0.85);
    List<Integer> sections = List.of(5, 6, 7, 2);
    w.push(
        mode,
        shape.rows(),
        rotated,
        scaling,
        1,
        sections,
        0,
        0,
        0,
        shape.n0(),
        shape.n1(),
        shape.n2(),
        shape.rowStrides(),
        shape.rowStrides(),
        0,
        0);
    w.tolerate(Workload.TRIGONOMETRY);
  }

  static int divideUp(int count, int size) {
    return (count + size - 1) / size;
  }
}
