package dev.wavesmith.conformance.llama;

import static dev.wavesmith.conformance.llama.Format.F32;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Shaders that slide a window over an image. */
final class Convolutions {
  private Convolutions() {}

  static void addTo(Catalog catalog) {
    catalog.add(
        "conv(2d|_transpose_2d)(?!_dw)",
        w -> {
          w.needsSubgroupsOf32(true);
          convolution(w, 20, 1, 1, 0);
        });
    catalog.add(
        "conv(2d|_transpose_2d)(?!_dw)",
        "3 by 3, stride 2, no shuffles",
        w -> {
          w.specialize(Map.of(5, 0, 7, 2, 8, 2, 9, 1, 10, 1, 13, 3, 14, 3));
          convolution(w, 3, 3, 2, 1);
        });
    catalog.add("conv2d_dw", Convolutions::depthwise);
    catalog.add("conv_transpose_1d", Convolutions::transposedLine);
    catalog.add("im2col(?!_3d)", Convolutions::patches);
    catalog.add("im2col_3d", Convolutions::volumePatches);
    catalog.add("pool2d", w -> pool(w, 0));
    catalog.add("pool2d", "average", w -> pool(w, 1));
  }

  private static void convolution(Workload w, int channelsIn, int window, int stride, int padding) {
    boolean transposed = w.is("transpose");
    int channelsOut = 100;
    IntUnaryOperator extent =
        n ->
            transposed
                ? (n - 1) * stride - 2 * padding + window
                : (n + 2 * padding - window) / stride + 1;
    Shape kernel =
        transposed
            ? new Shape(window, window, channelsOut, channelsIn)
            : new Shape(window, window, channelsIn, channelsOut);
    Shape image = new Shape(5, 4, channelsIn, 2);
    Shape result =
        new Shape(extent.applyAsInt(image.n0()), extent.applyAsInt(image.n1()), channelsOut, 2);
    int pixels = result.n0() * result.n1();
    Tensor weights = w.input(0, w.format(0), kernel.count());
    Tensor source = w.input(1, F32, image.count());
    w.output(2, F32, result.count());
    w.push(
        channelsOut,
        channelsIn,
        2,
        image.n0(),
        image.n1(),
        result.n0(),
        result.n1(),
        kernel.rowStrides(),
        image.rowStrides(),
        result.rowStrides(),
        Shape.divisor(result.n0()),
        Shape.divisor(pixels));
    if (window == 1) {
      w.expect(
          2,
          i -> {
            int out = i / pixels % channelsOut;
            int first = i / pixels / channelsOut * channelsIn * pixels + i % pixels;
            return IntStream.range(0, channelsIn)
                .mapToDouble(
                    in ->
                        source.at(first + in * pixels)
                            * weights.at(
                                transposed ? in * channelsOut + out : out * channelsIn + in))
                .sum();
          });
    }
  }

  private static void depthwise(Workload w) {
    Shape image = new Shape(9, 8, 5, 2);
    List<Integer> size = List.of(image.n0(), image.n1());
    w.input(0, w.format(0), 3 * 3 * image.n2());
    w.input(1, F32, image.count());
    w.output(2, F32, image.count());
    w.push(image.count(), image.n3(), image.n2(), size, size, 3, 3, Collections.nCopies(6, 1));
    w.groups(1, 2, 1);
  }

  private static void transposedLine(Workload w) {
    int channelsOut = 2;
    int channelsIn = 3;
    int window = 4;
    int length = 150;
    int stride = 2;
    int resultLength = (length - 1) * stride + window;
    w.input(0, F32, window * channelsOut * channelsIn);
    w.input(1, F32, length * channelsIn);
    w.output(2, F32, resultLength * channelsOut);
    w.push(
        channelsOut,
        channelsIn,
        window,
        length,
        resultLength,
        window,
        window * channelsOut,
        length,
        resultLength,
        stride);
    w.groups(channelsOut, 1, 1);
  }

  private static void patchOutput(Workload w, int count) {
    if (w.is("bda")) {
      w.addressedOutput(w.format(1), count);
    } else {
      w.output(1, w.format(1), count);
    }
    w.push(0, 0);
  }

  /** A window of 3 by 3, with a padding of 1 and strides of 2 and 1. */
  private static void patches(Workload w) {
    Shape image = new Shape(7, 6, 5, 2);
    Shape result = new Shape(3 * 3 * image.n2(), 4, 6, 2);
    int plane = image.n0() * image.n1();
    w.input(0, F32, image.count());
    patchOutput(w, result.count());
    w.push(
        plane * image.n2(),
        plane,
        image.n2(),
        image.n0(),
        image.n1(),
        result.n1(),
        result.n2(),
        3,
        3,
        result.n2() * result.n3(),
        result.n0(),
        List.of(2, 1, 1, 1, 1, 1),
        image.n2() * image.n3());
    w.groups(1, 2, 3);
  }

  /** Two volumes of two channels, under a window of 3 by 2 by 2 with padding along x and z. */
  private static void volumePatches(Workload w) {
    int channels = 2;
    Shape volumes = new Shape(5, 4, 3, 2 * channels);
    Shape result = new Shape(channels * 12, 5, 3, 4);
    int lines = result.n2() * result.n3();
    List<Integer> strides = result.rowStrides();
    w.input(0, F32, volumes.count());
    patchOutput(w, 2 * result.count());
    w.push(
        1,
        volumes.rowStrides(),
        List.of(1, 1, 1),
        List.of(1, 0, 1),
        List.of(1, 1, 1),
        volumes.n0(),
        volumes.n1(),
        volumes.n2(),
        channels);
    w.push(
        3,
        result.n2(),
        12,
        6,
        result.n0(),
        2 * lines,
        lines,
        result.count(),
        strides.get(2),
        strides.get(1),
        0);
    w.groups(1, result.n1(), 3);
  }

  private static void pool(Workload w, int average) {
    int planes = 6;
    w.input(0, F32, 9 * 8 * planes);
    w.output(1, F32, 5 * 4 * planes);
    w.push(9, 8, 5, 4, planes, 5 * 4 * planes, average, List.of(3, 3, 2, 2, 1, 1));
  }
}
