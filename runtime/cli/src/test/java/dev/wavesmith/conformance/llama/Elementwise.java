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
        Elementwise::activation);
    catalog.add("clamp|cos|sin|sqr|sqrt|log|scale", Elementwise::function);
    catalog.add("(add|add_rms|sub|mul|div|add1)_f\\d+", w -> arithmetic(w, new Shape(13, 3, 1, 2)));
    catalog.add(
        "(add|sub|mul|div)_f\\d+",
        "equal shapes",
        w -> {
          w.specialize(Map.of(0, 1));
          arithmetic(w, SHAPE);
        });
    catalog.add("geglu|reglu|swiglu", w -> gated(w, 0));
    catalog.add("geglu|reglu|swiglu", "split", w -> gated(w, 2));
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
    catalog.add("rope", Elementwise::rope);
    catalog.add("timestep_embedding", Elementwise::timestepEmbedding);
  }

  private static void activation(Workload w) {
    Tensor x = w.input(0, w.format(0), COUNT, -4, 4);
    w.output(1, w.format(0), COUNT);
    w.push(COUNT, 0, 0.3, 0.8, 0.5, -0.001);
    w.groups(1, 2, 1);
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

  private static void arithmetic(Workload w, Shape second) {
    w.input(0, w.format(0), COUNT);
    w.input(1, w.format(1), second.count(), w.is("div") ? 0.5 : -2, 2);
    w.output(2, w.format(w.is("add1") ? 0 : 2), COUNT);
    if (w.is("rms")) {
      w.output(3, F32, 2);
    }
    Parameters.binary(w, SHAPE, second, SHAPE, 0, 1);
    w.groups(1, 2, 1);
  }

  /** In mode 0 a row holds both operands; in mode 2 they are two tensors. */
  private static void gated(Workload w, int mode) {
    Shape source =
        new Shape(mode == 0 ? 2 * SHAPE.n0() : SHAPE.n0(), SHAPE.n1(), SHAPE.n2(), SHAPE.n3());
    w.input(0, w.format(0), source.count());
    w.input(1, w.format(0), source.count());
    w.output(2, w.format(0), COUNT);
    w.push(
        COUNT,
        source.n0(),
        SHAPE.n0(),
        mode,
        1.7,
        1.5,
        source.rowStrides(),
        SHAPE.n1(),
        SHAPE.n2(),
        SHAPE.rowStrides(),
        SHAPE.n1(),
        SHAPE.n2());
    w.groups(1, 2, 1);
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

  private static void rope(Workload w) {
    Shape shape = new Shape(96, 3, 2, 1);
    w.input(0, w.format(0), shape.count());
    w.output(3, w.format(1), shape.count());
    Parameters.rope(w, 0, shape, w.is("vision") ? 48 : 80, 1);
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
