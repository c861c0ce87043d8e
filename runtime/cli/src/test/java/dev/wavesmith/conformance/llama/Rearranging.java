package dev.wavesmith.conformance.llama;

import static dev.wavesmith.conformance.llama.Elementwise.SHAPE;
import static dev.wavesmith.conformance.llama.Format.F16;
import static dev.wavesmith.conformance.llama.Format.F32;
import static dev.wavesmith.conformance.llama.Parameters.divideUp;

import java.util.List;
import java.util.Map;

/** Shaders that move elements, or change their format. */
final class Rearranging {
  private static final Shape BLOCK_ROWS = new Shape(256, 5, 2, 1);

  private Rearranging() {}

  static void addTo(Catalog catalog) {
    catalog.add("(contig_)?cpy_b?f\\d+_[fi]\\d+", w -> unary(w, SHAPE, SHAPE, 0, 0));
    catalog.add("tri", w -> unary(w, SHAPE, SHAPE, 2, 0));
    catalog.add("roll", w -> unary(w, SHAPE, SHAPE, 0x8003_7ffe, 0x8001_7fff));
    catalog.add("diag_f\\d+", w -> unary(w, new Shape(11, 1, 3, 2), new Shape(11, 11, 3, 2), 0, 0));
    catalog.add("repeat_f32", w -> unary(w, new Shape(13, 3, 1, 2), SHAPE, 0, 0));
    catalog.add("repeat_back", w -> unary(w, new Shape(26, 18, 3, 4), SHAPE, 0, 0));
    catalog.add("cpy_f32_q\\d|cpy_q\\d", Rearranging::copyBlocks);
    catalog.add("cpy_transpose", Rearranging::transpose);
    catalog.add("concat", Rearranging::concatenate);
    catalog.add("pad", w -> pad(w, 0));
    catalog.add("pad", "circular", w -> pad(w, 1));
    catalog.add("diag_mask_inf", Rearranging::maskFuture);
    catalog.add("dequant", w -> dequantize(w, 4096, 2));
    catalog.add("quantize", Rearranging::quantize);
    catalog.add("get_rows", Rearranging::gatherRows);
    catalog.add("set_rows", Rearranging::scatterRows);
    catalog.add("upscale", w -> upscale(w, 0));
    catalog.add("upscale", "bilinear", w -> upscale(w, 1));
    catalog.add("upscale", "bicubic", w -> upscale(w, 2));
    catalog.add("upscale", "antialiased", w -> upscale(w, 513));
  }

  private static void unary(Workload w, Shape source, Shape result, int first, int second) {
    w.input(0, w.format(0), source.count(), -100, 100);
    w.output(1, w.format(1), result.count());
    Parameters.unary(w, source, F32, result, F32, first, second);
    w.groups(1, 2, 1);
  }

  private static void copyBlocks(Workload w) {
    Format from = w.format(0);
    Format to = w.format(1);
    int count = BLOCK_ROWS.count();
    Tensor source = w.input(0, from, count);
    w.output(1, to, count);
    Parameters.unary(w, BLOCK_ROWS, from, BLOCK_ROWS, to, 0, 0);
    w.groups(divideUp(count, to.isQuantised() ? 32 * to.blockElements : from.blockElements), 1, 1);
    if (from.isQuantised()) {
      w.expect(1, source::at);
    }
  }

  private static void transpose(Workload w) {
    Shape shape = new Shape(45, 37, 2, 1);
    int plane = shape.n0() * shape.n1();
    Format format = w.is("16") ? F16 : F32;
    Tensor source = w.input(0, format, shape.count());
    w.output(1, format, shape.count());
    w.push(shape.count(), shape.extents(), shape.n1(), 1, plane, shape.count(), shape.packed());
    w.groups(2, 1, 2);
    w.expect(
        1,
        i -> source.at(i / plane * plane + i % shape.n0() * shape.n1() + i % plane / shape.n0()));
  }

  private static void concatenate(Workload w) {
    Shape a = new Shape(13, 4, 3, 2);
    Shape b = new Shape(13, 5, 3, 2);
    w.input(0, w.format(0), a.count(), -100, 100);
    w.input(1, w.format(0), b.count(), -100, 100);
    w.output(2, w.format(0), SHAPE.count());
    Parameters.binary(w, a, b, SHAPE, 0, 1);
    w.groups(1, 2, 1);
  }

  private static void pad(Workload w, int circular) {
    Shape source = new Shape(9, 5, 3, 2);
    w.input(0, F32, source.count());
    w.output(1, F32, SHAPE.count());
    w.push(
        SHAPE.count(),
        source.packed(),
        SHAPE.packed(),
        0,
        circular,
        List.of(1, 3, 2, 2, 0, 0, 0, 0));
    w.groups(1, 2, 1);
  }

  private static void maskFuture(Workload w) {
    w.input(0, F32, 40 * 6);
    w.output(1, F32, 40 * 6);
    w.push(40, 3, 30);
    w.groups(6, 1, 1);
  }

  static void dequantize(Workload w, int count, int workgroups) {
    Tensor source = w.input(0, w.format(0), count);
    w.output(1, F16, count);
    w.push(1, count, count, count, count);
    w.groups(workgroups, 1, 1);
    w.tolerate(Workload.HALF_OPERANDS);
    if (source.format().isPlain()) {
      w.expect(1, source::at);
    }
  }

  private static void quantize(Workload w) {
    int count = 1024;
    w.input(0, F32, count);
    w.output(1, w.format(0), count);
    w.push(count, count / 128);
    w.groups(3, 1, 1);
    w.needsSubgroupsOf32(w.is("subgroup"));
  }

  static void gatherRows(Workload w) {
    Shape table = new Shape(512, 6, 2, 1);
    Shape ids = new Shape(4, 2, 1, 1);
    Shape result = new Shape(512, 4, 2, 1);
    w.input(0, w.format(0), table.count());
    w.indices(1, ids.count(), i -> (5 * i + 3) % table.n1());
    w.output(2, w.is("_f32$") ? F32 : F16, result.count());
    Parameters.binary(
        w, result.count(), table.packed(w.format(0)), ids.packed(), result.packed(), 0, 0);
    w.groups(1, 2, 2);
  }

  private static void scatterRows(Workload w) {
    Format format = w.format(0);
    Shape ids = new Shape(BLOCK_ROWS.n1(), BLOCK_ROWS.n2(), 1, 1);
    int count = BLOCK_ROWS.count();
    w.input(0, F32, count);
    w.indices(1, ids.count(), i -> (2 * i + 1) % ids.n0());
    w.output(2, format, count);
    Parameters.binary(w, count, BLOCK_ROWS.packed(), ids.packed(), BLOCK_ROWS.packed(format), 0, 0);
    w.groups(divideUp(count, format.isQuantised() ? 32 * format.blockElements : 512), 1, 1);
  }

  /** The factors are powers of two, as an inexact division could pick another source element. */
  private static void upscale(Workload w, int mode) {
    Shape source = new Shape(9, 5, 2, 2);
    Shape result = new Shape(18, 20, 2, 2);
    w.specialize(Map.of(0, mode));
    w.input(0, F32, source.count());
    w.output(1, F32, result.count());
    w.push(
        result.count(),
        0,
        0,
        source.n0(),
        source.n1(),
        1,
        source.rowStrides(),
        result.extents(),
        2.0,
        4.0,
        1.0,
        1.0,
        0.5);
    w.groups(1, 3, 1);
  }
}
