package dev.wavesmith.conformance.llama;

import static dev.wavesmith.conformance.llama.Format.F32;

import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Shaders in which each result depends on one element of each input. */
final class Elementwise {
  /** Fills one workgroup of 512 and a part of the next. */
  static final Shape SHAPE = new Shape(13, 9, 3, 2);

  private static final int COUNT = SHAPE.count();

  private Elementwise() {}

  static void addTo(Catalog catalog) {
    catalog.add(
        "abs|ceil|elu|exp|floor|gelu|hardsigmoid|hardswish|leaky_relu|neg|relu|round|sgn|sigmoid|silu(?!_back)|softplus|step|tanh|trunc|xielu",
        w -> activation(w, SHAPE));
    catalog.add("clamp|cos|sin|sqr|sqrt|log|scale", Elementwise::function);
    catalog.add(
        "(add|add_rms|sub|mul|div|add1)_f\\d+", w -> arithmetic(w, SHAPE, new Shape(13, 3, 1, 2)));
    catalog.add("(add|sub|mul|div)_f\\d+", "equal shapes", w -> ofEqualShapes(w, SHAPE));
    catalog.add("geglu|reglu|swiglu", w -> gated(w, SHAPE, 0));
    catalog.add("geglu|reglu|swiglu", "split", w -> gated(w, SHAPE, 2));
    catalog.add("arange|fill", Elementwise::series);
    catalog.add("acc", Elementwise::accumulate);
    catalog.add("add_id", Elementwise::addRows);
    catalog.add("multi_add", w -> sumOfMany(w, 2));
    catalog.add(
        "multi_add",
        "seven sources",
        w -> {
          w.specialize(Map.of(0, 7));
          sumOfMany(w, 7);
        });
    catalog.add("silu_back", Elementwise::siluGradient);
    catalog.add("opt_step", Elementwise::optimizerStep);
    catalog.add("rope", w -> rope(w, new Shape(96, 3, 2, 1), w.is("vision") ? 48 : 80));
    catalog.add("timestep_embedding", Elementwise::timestepEmbedding);
  }

  private static void coverElements(Workload w, Shape shape) {
    w.groups(1, Parameters.divideUp(shape.count(), 512), 1);
  }

  static void activation(Workload w, Shape shape) {
    Tensor x = w.input(0, w.format(0), shape.count(), -4, 4);
    w.output(1, w.format(0), shape.count());
    w.push(shape.count(), 0, 0.3, 0.8, 0.5, -0.001);
    coverElements(w, shape);
    if (w.is("^silu")) {
      w.expect(1, i -> x.at(i) / (1 + Math.exp(-x.at(i))));
    }
  }

  private static void function(Workload w) {
    w.input(0, w.format(0), COUNT, w.is("sqrt|log") ? 0.01 : -3, 3);
    w.output(1, w.format(0), COUNT);
    Parameters.unary(w, SHAPE, F32, SHAPE, F32, -1.5, 0.75);
    w.groups(1, 2, 1);
    if (w.is("^(sin|cos)")) {
      w.tolerate(Workload.TRIGONOMETRY);
    }
  }

  static void ofEqualShapes(Workload w, Shape shape) {
    w.specialize(Map.of(0, 1));
    arithmetic(w, shape, shape);
  }

  static void arithmetic(Workload w, Shape shape, Shape second) {
    w.input(0, w.format(0), shape.count());
    w.input(1, w.format(1), second.count(), w.is("div") ? 0.5 : -2, 2);
    w.output(2, w.format(w.is("add1") ? 0 : 2), shape.count());
    if (w.is("rms")) {
      w.output(3, F32, 2);
    }
    Parameters.binary(w, shape, second, shape, 0, 1);
    coverElements(w, shape);
  }

  /** In mode 0 a row holds both operands; in mode 2 they are two tensors. */
  static void gated(Workload w, Shape shape, int mode) {
    Shape source =
        new Shape(mode == 0 ? 2 * shape.n0() : shape.n0(), shape.n1(), shape.n2(), shape.n3());
    w.input(0, w.format(0), source.count());
    w.input(1, w.format(0), source.count());
    w.output(2, w.format(0), shape.count());
    w.push(
        shape.count(),
        source.n0(),
        shape.n0(),
        mode,
        1.7,
        1.5,
        source.rowStrides(),
        shape.n1(),
        shape.n2(),
        shape.rowStrides(),
        shape.n1(),
        shape.n2());
    coverElements(w, shape);
  }

  private static void series(Workload w) {
    w.output(0, w.format(0), COUNT);
    w.push(COUNT, 0, -3.3, 0.37);
    w.groups(2, 1, 1);
  }

  private static void accumulate(Workload w) {
    Shape patch = new Shape(5, 4, 2, 1);
    w.input(0, F32, COUNT);
    w.input(1, F32, patch.count());
    w.output(2, F32, COUNT);
    Parameters.binary(w, SHAPE, patch, SHAPE, 0, 15);
    w.groups(2, 1, 1);
  }

  private static void addRows(Workload w) {
    int columns = 600;
    w.input(0, F32, 4 * columns);
    w.input(1, F32, 3 * columns);
    w.indices(2, 4, i -> (i + 2) % 3);
    w.output(3, F32, 4 * columns);
    w.push(columns, 2, columns, 2 * columns, columns, 2);
    w.groups(2, 2, 1);
  }

  private static void sumOfMany(Workload w, int sources) {
    for (int binding = 0; binding < sources; binding++) {
      w.input(binding, F32, COUNT);
    }
    w.output(sources, F32, COUNT);
    if (w.is("rms")) {
      w.output(sources + 1, F32, 2);
    }
    w.push(SHAPE.extents(), Collections.nCopies(12, List.of(1, SHAPE.rowStrides())), 1);
    w.groups(1, 2, 1);
  }

  private static void siluGradient(Workload w) {
    w.input(0, F32, COUNT);
    w.input(1, F32, COUNT);
    w.output(2, F32, COUNT);
    w.push(COUNT);
    w.groups(1, 2, 1);
  }

  private static void optimizerStep(Workload w) {
    w.updated(0, COUNT, -2, 2);
    w.input(1, F32, COUNT);
    if (w.is("adamw")) {
      w.updated(2, COUNT, -1, 1);
      w.updated(3, COUNT, 0.1, 1);
    }
    w.input(w.is("adamw") ? 4 : 2, F32, 7, 0.1, 0.9);
    w.push(COUNT);
    w.groups(1, 2, 1);
  }

  static void rope(Workload w, Shape shape, int rotated) {
    w.input(0, w.format(0), shape.count());
    w.output(3, w.format(1), shape.count());
    Parameters.rope(w, 0, shape, rotated, 1);
    w.groups(shape.rows(), 1, 1);
  }

  private static void timestepEmbedding(Workload w) {
    int width = 101;
    w.input(0, F32, 3, 0, 3);
    w.output(1, F32, 3 * width);
    w.push(width, width, 10000);
    w.groups(1, 3, 1);
    w.tolerate(Workload.TRIGONOMETRY);
  }
}
