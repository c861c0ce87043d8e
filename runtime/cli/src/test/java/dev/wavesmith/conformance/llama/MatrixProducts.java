package dev.wavesmith.conformance.llama;

import static dev.wavesmith.conformance.llama.Format.F16;
import static dev.wavesmith.conformance.llama.Format.F32;

import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Products of matrices with matrices and with vectors, and a triangular solver. */
final class MatrixProducts {
  /** The id of a specialization constant. */
  static final int TILE_DEPTH = 3;

  private static final int TILE = 64;

  private MatrixProducts() {}

  static void addTo(Catalog catalog) {
    // The loaders of the other quantised formats race with the module's default tile depth of 16.
    catalog.add("matmul(_id)?(_subgroup)?_(bf16|iq\\d)", MatrixProducts::matrixProduct);
    catalog.add(
        "matmul",
        "tile depth 32",
        w -> {
          w.specialize(Map.of(TILE_DEPTH, 32));
          matrixProduct(w);
        });
    catalog.add("mul_mat_vec(?!_nc|_p021)", w -> vectorProduct(w, 1, 7, 1280));
    catalog.add(
        "mul_mat_vec(?!_nc|_p021)", "two rows a workgroup", w -> vectorProduct(w, 2, 7, 1280));
    catalog.add("mul_mat_vec_(nc|p021)", MatrixProducts::stridedVectorProduct);
    catalog.add("solve_tri", MatrixProducts::solve);
  }

  private static Format secondFormat(Workload w) {
    return w.format(1).isQuantised() ? Format.Q8_1_X4 : w.format(1);
  }

  private static double dot(Tensor a, int rowOfA, Tensor b, int rowOfB, int length) {
    return IntStream.range(0, length)
        .mapToDouble(k -> a.at(rowOfA * length + k) * b.at(rowOfB * length + k))
        .sum();
  }

  private static void matrixProduct(Workload w) {
    matrixProduct(w, w.is("_id_") ? 50 : 70, 40, Math.max(64, w.format(0).blockElements));
  }

  /** With ids, each column of the second matrix picks one of two first matrices. */
  static void matrixProduct(Workload w, int rows, int columns, int depth) {
    boolean ids = w.is("_id_");
    IntUnaryOperator expert = column -> ids ? (column / 2 + column) % 2 : 0;
    Tensor a = w.input(0, w.format(0), (ids ? 2 : 1) * rows * depth);
    Tensor b = w.input(1, secondFormat(w), columns * depth);
    w.output(2, F32, rows * columns);
    if (ids) {
      w.indices(3, columns, expert);
      w.indices(4, 2, i -> columns / 2);
      w.push(
          rows,
          2,
          depth,
          depth,
          depth,
          rows,
          rows * depth,
          2 * depth,
          2 * rows,
          2,
          columns / 2,
          2,
          2);
      w.groups(1, 1, 2);
    } else {
      w.push(
          rows,
          columns,
          depth,
          depth,
          depth,
          rows,
          rows * depth,
          columns * depth,
          rows * columns,
          0,
          1,
          depth,
          1,
          1,
          1,
          1);
      w.groups(Parameters.divideUp(rows, TILE), Parameters.divideUp(columns, TILE), 1);
    }
    w.needsSubgroupsOf32(w.is("subgroup"));
    w.tolerate(
        w.is("f16acc")
            ? Workload.HALF_ARITHMETIC
            : w.is("fp32") ? Workload.SINGLE_PRECISION : Workload.HALF_OPERANDS);
    if (a.format().isPlain() && b.format().isPlain()) {
      w.expect(2, i -> dot(a, expert.applyAsInt(i / rows) * rows + i % rows, b, i / rows, depth));
    }
  }

  /** Two matrices times two vectors, plus a bias. With ids, the matrices change places. */
  static void vectorProduct(Workload w, int rowsPerGroup, int rows, int depth) {
    if (rowsPerGroup > 1) {
      w.specialize(Map.of(0, 32, 1, rowsPerGroup));
    }
    boolean ids = w.is("_id_");
    Tensor a = w.input(0, w.format(0), 2 * rows * depth);
    Tensor b = w.input(1, secondFormat(w), 2 * depth);
    w.output(2, F32, 2 * rows);
    Tensor bias = w.input(3, F32, 2 * rows);
    w.indices(5, 2, i -> 1 - i);
    w.push(
        depth,
        depth,
        depth,
        rows,
        rows * depth,
        depth,
        rows,
        1,
        ids ? List.of(2, 2, 0, 2) : List.of(0, 2, 2, 1, 1));
    w.groups(Parameters.divideUp(rows, rowsPerGroup), 2, 1);
    w.needsSubgroupsOf32(w.is("no_shmem"));
    if (a.format().isPlain() && b.format().isPlain()) {
      IntUnaryOperator row = i -> ids ? (i + rows) % (2 * rows) : i;
      w.expect(2, i -> dot(a, row.applyAsInt(i), b, i / rows, depth) + bias.at(row.applyAsInt(i)));
    }
  }

  /** The depth takes each of the loops, from the widest loads to the narrowest. */
  private static void stridedVectorProduct(Workload w) {
    int depth = 420;
    int rows = 3;
    int channels = 4;
    Tensor a = w.input(0, F16, channels * rows * depth);
    Tensor b = w.input(1, F32, channels * depth);
    w.output(2, F32, channels * rows);
    w.groups(1, rows, channels);
    w.needsSubgroupsOf32(w.is("subgroup"));
    if (w.is("p021")) {
      w.push(depth, rows, channels, channels);
      w.expect(2, i -> dot(a, i % rows * channels + i / rows, b, i / rows, depth));
    } else {
      w.push(depth, rows, depth, rows * depth, depth, 1, channels);
      w.expect(2, i -> dot(a, i, b, i / rows, depth));
    }
  }

  /** A heavy diagonal keeps the system well conditioned. */
  private static void solve(Workload w) {
    Shape a = new Shape(64, 64, 2, 1);
    Shape b = new Shape(32, 64, 2, 1);
    Tensor matrix = w.input(0, F32, a.count(), -0.1, 0.1);
    matrix.fill(i -> matrix.at(i) + (i % 64 == i / 64 % 64 ? 1.5 : 0));
    w.input(1, F32, b.count());
    w.output(2, F32, b.count());
    Parameters.binary(w, a, b, b, 0, 0);
    w.groups(2, 1, 1);
  }
}
