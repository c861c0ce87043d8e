package dev.wavesmith.conformance.llama;

import static dev.wavesmith.conformance.llama.Format.F32;
import static dev.wavesmith.conformance.llama.Format.I32;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Shaders that reduce, normalise, scan or sort the rows of a tensor. */
final class RowOperations {
  private static final Shape ROWS = new Shape(700, 2, 2, 1);
  private static final double EPSILON = 1e-3;
  private static final double SCALE = 0.75;

  private RowOperations() {}

  static void addTo(Catalog catalog) {
    catalog.add("norm|group_norm", w -> norm(w, ROWS));
    catalog.add("l2_norm", RowOperations::euclideanNorm);
    catalog.add("rms_norm_(f32|mul_rope|partials)", w -> rootMeanSquareNorm(w, ROWS, false));
    catalog.add(
        "rms_norm_(f32|mul_rope|partials)", "with weights", w -> rootMeanSquareNorm(w, ROWS, true));
    catalog.add("rms_norm_back|soft_max_back", RowOperations::gradient);
    catalog.add("soft_max_f32", w -> softmax(w, 100));
    catalog.add("soft_max_f32", "long rows", w -> softmax(w, 1100));
    catalog.add("soft_max_large\\d", w -> softmax(w, 700));
    catalog.add("sum_rows|cumsum", RowOperations::sums);
    catalog.add("split_k_reduce", w -> sumOfParts(w, 1200));
    catalog.add("split_k_reduce", "odd size", w -> sumOfParts(w, 1201));
    catalog.add("argmax", RowOperations::argmax);
    catalog.add("argsort", RowOperations::sort);
    catalog.add("topk_(argsort|nary_search)", RowOperations::largest);
    catalog.add("topk_moe", w -> chooseExperts(w, 0));
    catalog.add("topk_moe", "sigmoid with bias", w -> chooseExperts(w, 1));
    catalog.add("count_equal", RowOperations::countEqual);
    catalog.add("count_experts", RowOperations::countExperts);
  }

  /** The indices of the row that holds element {@code i}. */
  private static IntStream rowOf(int i, int columns) {
    return IntStream.range(i - i % columns, i - i % columns + columns);
  }

  private static double rowMean(int i, int columns, IntToDoubleFunction value) {
    return rowOf(i, columns).mapToDouble(value).average().orElseThrow();
  }

  static void norm(Workload w, Shape shape) {
    Tensor x = w.input(0, F32, shape.count(), -1, 3);
    w.output(1, F32, shape.count());
    w.push(shape.n0(), shape.rows(), EPSILON);
    w.groups(shape.rows(), 1, 1);
    w.expect(
        1,
        i -> {
          double mean = rowMean(i, shape.n0(), x::at);
          return (x.at(i) - mean)
              / Math.sqrt(rowMean(i, shape.n0(), j -> Math.pow(x.at(j) - mean, 2)) + EPSILON);
        });
  }

  private static void euclideanNorm(Workload w) {
    w.input(0, F32, ROWS.count());
    w.output(1, F32, ROWS.count());
    Parameters.unary(w, ROWS, F32, ROWS, F32, EPSILON, 0);
    w.groups(ROWS.rows(), 1, 1);
  }

  static void rootMeanSquareNorm(Workload w, Shape rows, boolean weighted) {
    int partials = 40;
    Shape shape = w.is("partials") ? new Shape(rows.n0(), 1, 1, 1) : rows;
    int columns = shape.n0();
    w.specialize(Map.of(1, weighted ? 1 : 0));
    Tensor x = w.input(0, F32, shape.count());
    Tensor weights = w.input(1, F32, columns);
    w.output(w.is("rope") ? 5 : 2, w.format(1), shape.count());
    Parameters.binary(w, shape, new Shape(columns, 1, 1, 1), shape, EPSILON, partials);
    w.groups(w.is("partials") ? Parameters.divideUp(columns, 128) : shape.n1(), shape.n2(), 1);
    if (w.is("partials")) {
      w.input(3, F32, partials, 10, 30);
    } else if (w.is("rope")) {
      Parameters.rope(w, weighted ? 2 : 0, shape, 80, 3);
    } else {
      w.expect(
          2,
          i ->
              x.at(i)
                  * (weighted ? weights.at(i % columns) : 1)
                  / Math.sqrt(rowMean(i, columns, j -> x.at(j) * x.at(j)) + EPSILON));
    }
  }

  private static void gradient(Workload w) {
    w.input(0, F32, ROWS.count());
    w.input(1, F32, ROWS.count(), 0, 0.1);
    w.output(2, F32, ROWS.count());
    w.push(ROWS.n0(), ROWS.rows(), SCALE);
    w.groups(ROWS.rows(), 1, 1);
  }

  /** Two heads share a mask, which each scales by a slope of its own. */
  static void softmax(Workload w, int columns) {
    Shape shape = new Shape(columns, 2, 2, 1);
    int head = columns * shape.n1();
    List<Double> slopes = List.of(0.5, 0.7);
    Tensor x = w.input(0, F32, shape.count(), -4, 4);
    Tensor mask = w.input(1, w.format(1), head);
    w.push(
        columns,
        shape.n1(),
        columns,
        shape.n1(),
        shape.n2(),
        1,
        1,
        columns,
        head,
        head,
        SCALE,
        1.0,
        slopes,
        1,
        shape.rows(),
        0);
    if (w.is("large")) {
      softmaxPass(w, shape);
      return;
    }
    w.output(3, F32, shape.count());
    w.groups(shape.rows(), 1, 1);
    double[] powers =
        IntStream.range(0, shape.count())
            .mapToDouble(i -> Math.exp(SCALE * x.at(i) + slopes.get(i / head) * mask.at(i % head)))
            .toArray();
    w.expect(3, i -> powers[i] / rowOf(i, columns).mapToDouble(j -> powers[j]).sum());
  }

  /** Pass 1 finds the maxima of parts of a row, pass 2 their sums, and pass 3 divides. */
  private static void softmaxPass(Workload w, Shape shape) {
    int parts = 2;
    w.groups(parts, shape.rows(), 1);
    if (w.is("large1")) {
      w.output(4, F32, parts * shape.rows());
      return;
    }
    w.input(4, F32, parts * shape.rows(), 3, 4);
    if (w.is("large2")) {
      w.output(3, F32, shape.count());
      w.output(5, F32, parts * shape.rows());
    } else {
      w.updated(3, shape.count(), 0, 1);
      w.input(5, F32, parts * shape.rows(), 20, 50);
    }
  }

  private static void sums(Workload w) {
    int columns = ROWS.n0();
    Shape result = w.is("sum_rows") ? new Shape(1, ROWS.n1(), ROWS.n2(), 1) : ROWS;
    Tensor x = w.input(0, F32, ROWS.count(), -1, 2);
    w.output(1, F32, result.count());
    w.push(
        columns,
        ROWS.n1(),
        ROWS.n2(),
        ROWS.rowStrides(),
        result.rowStrides(),
        SCALE,
        0,
        Shape.divisor(ROWS.n1() * ROWS.n2()),
        Shape.divisor(ROWS.n1()));
    w.groups(ROWS.rows(), 1, 1);
    w.needsSubgroupsOf32(w.is("cumsum"));
    if (w.is("multipass")) {
      int parts = Parameters.divideUp(columns, 128);
      w.groups(parts, ROWS.rows(), 1);
      if (w.is("multipass1")) {
        w.output(2, F32, parts * ROWS.rows());
        w.expect(1, i -> IntStream.rangeClosed(i - i % columns % 128, i).mapToDouble(x::at).sum());
      } else {
        // The first part of a row has nothing before it to add.
        w.updated(1, ROWS.count(), -2, 2, 1 - 128.0 / columns);
        w.input(2, F32, parts * ROWS.rows());
      }
    } else if (w.is("cumsum")) {
      w.expect(1, i -> IntStream.rangeClosed(i - i % columns, i).mapToDouble(x::at).sum());
    } else {
      w.expect(1, row -> SCALE * rowOf(row * columns, columns).mapToDouble(x::at).sum());
    }
  }

  private static void sumOfParts(Workload w, int count) {
    w.input(0, F32, 3 * count);
    w.output(1, F32, count);
    w.push(count, 3);
    w.groups(2, 1, 1);
  }

  /** The columns of a row, from that of the least element up. */
  private static int[] ascending(Tensor x, int row, int columns) {
    return IntStream.range(0, columns)
        .boxed()
        .sorted(Comparator.comparingDouble(column -> x.at(row * columns + column)))
        .mapToInt(column -> column)
        .toArray();
  }

  private static void argmax(Workload w) {
    Tensor x = w.input(0, F32, ROWS.count());
    w.output(1, I32, ROWS.rows());
    w.push(ROWS.n0(), ROWS.rows());
    w.groups(ROWS.rows(), 1, 1);
    w.expect(1, row -> ascending(x, row, ROWS.n0())[ROWS.n0() - 1]);
  }

  private static void sort(Workload w) {
    int log = w.is("large") ? 11 : 10;
    int columns = (1 << log) - 124;
    Tensor x = w.input(0, F32, columns);
    if (w.is("large")) {
      w.output(1, I32, 2 << log);
    }
    w.output(2, I32, columns);
    w.push(columns, 1 << log, log, 1, 0, 0, log, 0, log + 1);
    int[] order = ascending(x, 0, columns);
    w.expect(2, i -> order[i]);
  }

  /** The sorting shader lists them from the largest down; the searching one by column. */
  private static void largest(Workload w) {
    int columns = 900;
    int wanted = 40;
    Tensor x = w.input(0, F32, columns);
    w.output(1, I32, wanted);
    w.push(columns, columns, wanted, wanted, 1, 1, 1);
    w.needsSubgroupsOf32(w.is("nary"));
    int[] order = ascending(x, 0, columns);
    int[] top = IntStream.range(0, wanted).map(i -> order[columns - 1 - i]).toArray();
    if (w.is("nary")) {
      Arrays.sort(top);
    }
    w.expect(1, i -> top[i]);
  }

  private static void chooseExperts(Workload w, int sigmoidWithBias) {
    int rows = 6;
    int experts = 512;
    int used = 8;
    w.input(0, F32, rows * experts);
    w.input(1, F32, experts, -0.2, 0.2);
    w.output(2, F32, rows * used);
    w.output(3, I32, rows * experts, (double) used / experts);
    w.push(rows, experts, used, 1e-4, 100.0, sigmoidWithBias, sigmoidWithBias, 1, 2.5, 0.01);
    w.groups(2, 1, 1);
    w.needsSubgroupsOf32(true);
  }

  private static void countEqual(Workload w) {
    w.input(0, I32, 1000, 0, 3);
    w.input(1, I32, 1000, 0, 3);
    w.output(2, I32, 1);
    w.push(1000);
    w.groups(2, 1, 1);
  }

  private static void countExperts(Workload w) {
    Tensor ids = w.input(0, I32, 400, 0, 5);
    w.output(1, I32, 5);
    w.push(4, 100, 1, 4, 0);
    w.groups(5, 1, 1);
    w.expect(
        1, expert -> (double) IntStream.range(0, 400).filter(i -> ids.at(i) == expert).count());
  }
}
