package dev.wavesmith.conformance.llama;

import static dev.wavesmith.conformance.llama.Format.F16;
import static dev.wavesmith.conformance.llama.Format.F32;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Attention, and the recurrent layers that stand in for it. */
final class SequenceModels {
  private static final int HEAD_SIZE = 128;
  private static final int QUERIES = 4;
  private static final int HEADS = 2;
  private static final int KEYS = 64;
  private static final double SCALE = 0.09;

  private SequenceModels() {}

  static void addTo(Catalog catalog) {
    catalog.add("flash_attn", w -> attention(w, KEYS, F32, F32, false));
    catalog.add("flash_attn", "masked, four queries a workgroup", w -> maskedAttention(w, KEYS));
    catalog.add("fa_mask_opt", SequenceModels::classifyMask);
    catalog.add("fa_split_k_reduce", SequenceModels::mergeAttention);
    catalog.add("gated_delta_net", SequenceModels::deltaNet);
    catalog.add("rwkv", SequenceModels::rwkv);
    catalog.add("ssm_conv", w -> stateConvolution(w, 1));
    catalog.add(
        "ssm_conv",
        "with bias and activation",
        w -> {
          w.specialize(Map.of(0, 32, 1, 4, 2, 1, 3, 1));
          stateConvolution(w, 6);
        });
    catalog.add("ssm_scan", SequenceModels::stateScan);
  }

  static void maskedAttention(Workload w, int keyCount) {
    // Ids 12 to 15 are llama.cpp's numbers for the formats of keys and values, and their sizes.
    boolean integers = w.is("int8");
    w.specialize(Map.of(1, QUERIES, 10, 2, 12, integers ? 8 : 1, 13, 1, 14, integers ? 34 : 2));
    attention(w, keyCount, integers ? Format.Q8_0 : F16, F16, true);
  }

  /** The heads share their keys and values. */
  private static void attention(
      Workload w, int keyCount, Format keyFormat, Format valueFormat, boolean masked) {
    Tensor queries = w.input(0, F32, HEADS * QUERIES * HEAD_SIZE);
    Tensor keys = w.input(1, keyFormat, keyCount * HEAD_SIZE);
    Tensor values = w.input(2, valueFormat, keyCount * HEAD_SIZE);
    Tensor mask = w.input(3, F16, QUERIES * keyCount, -2, 0);
    w.output(5, F32, QUERIES * HEADS * HEAD_SIZE);
    w.push(
        QUERIES,
        keyCount,
        List.of(HEADS, QUERIES, 1),
        List.of(HEADS, 1, 1, 1, 1, 1),
        List.of(QUERIES, 1, 1));
    w.push(
        HEAD_SIZE,
        Float.BYTES * QUERIES * HEAD_SIZE,
        0,
        rowStride(keyFormat),
        0,
        0,
        rowStride(valueFormat),
        0,
        0);
    w.push(SCALE, 0.0, 0.0, 0, 1.0, 1.0, 1, keyCount, 1);
    w.groups(masked ? 1 : QUERIES, HEADS, 1);
    w.needsSubgroupsOf32(true);
    w.tolerate(w.is("fp32$") ? Workload.SINGLE_PRECISION : Workload.HALF_ARITHMETIC);
    // The integer shaders read quantised keys only; with the default format, all scores are equal.
    if (w.is("int8") && !keyFormat.isQuantised()) {
      return;
    }
    double[][] weights = new double[QUERIES * HEADS][keyCount];
    for (int row = 0; row < weights.length; row++) {
      int query = row / HEADS;
      int first = (row % HEADS * QUERIES + query) * HEAD_SIZE;
      Arrays.setAll(
          weights[row],
          key -> {
            double score =
                IntStream.range(0, HEAD_SIZE)
                    .mapToDouble(d -> queries.at(first + d) * keys.at(key * HEAD_SIZE + d))
                    .sum();
            return Math.exp(SCALE * score + (masked ? mask.at(query * keyCount + key) : 0));
          });
    }
    w.expect(
        5,
        i -> {
          double[] row = weights[i / HEAD_SIZE];
          return IntStream.range(0, keyCount)
                  .mapToDouble(key -> row[key] * values.at(key * HEAD_SIZE + i % HEAD_SIZE))
                  .sum()
              / Arrays.stream(row).sum();
        });
  }

  /** Floats count as blocks of four here. */
  private static int rowStride(Format format) {
    return HEAD_SIZE / (format == F32 ? 4 : format.blockElements);
  }

  /** Tiles of 32 by 32 are in turn hidden, open and mixed. Those past the end count as hidden. */
  private static void classifyMask(Workload w) {
    int columns = 640;
    int rows = 32;
    Tensor mask = w.input(0, F16, columns * rows);
    mask.fill(i -> List.of(Double.NEGATIVE_INFINITY, 0.0, mask.at(i)).get(i % columns / 32 % 3));
    w.output(1, Format.I32, 2);
    w.push(columns, rows, 1, columns, 0, 0, 2, 0, 0);
    w.groups(2, 1, 1);
    w.needsSubgroupsOf32(true);
    w.expect(
        1,
        word ->
            IntStream.range(16 * word, 16 * word + 16)
                .map(tile -> (tile < columns / 32 ? (tile + 1) % 3 : 1) << (tile % 16 * 2))
                .sum());
  }

  private static void mergeAttention(Workload w) {
    Shape result = new Shape(40, 2, 2, 1);
    int parts = 3;
    w.input(0, F32, parts * (result.count() + 2 * result.rows()), 0.5, 2);
    w.input(1, F32, result.n1(), 0, 3);
    w.output(2, F32, result.count());
    w.push(result.extents(), parts, 1);
    w.groups(result.n1(), 2, result.n2());
  }

  private static void deltaNet(Workload w) {
    int tokens = 2;
    int count = tokens * HEAD_SIZE;
    for (int binding = 0; binding < 5; binding++) {
      w.input(binding, F32, count, -0.5, 0.5);
    }
    w.input(5, F32, HEAD_SIZE * HEAD_SIZE);
    w.output(6, F32, count + HEAD_SIZE * HEAD_SIZE);
    List<Integer> strides = List.of(HEAD_SIZE, HEAD_SIZE, count);
    w.push(1, tokens, 1, count, strides, strides, List.of(1, 1, tokens), 1, 1, SCALE, 1);
    w.groups(1, 1, HEAD_SIZE);
    w.needsSubgroupsOf32(true);
  }

  private static void rwkv(Workload w) {
    int tokens = 3;
    int channels = HEADS * 64;
    int state = w.is("wkv6") ? 5 : 6;
    for (int binding = 0; binding < state; binding++) {
      w.input(binding, F32, tokens * channels, -0.5, 0.5);
    }
    w.input(state, F32, channels * 64);
    w.output(state + 1, F32, (tokens + 64) * channels);
    w.push(1, tokens, channels, HEADS);
    w.groups(HEADS, 1, 1);
  }

  private static void stateConvolution(Workload w, int tokens) {
    int window = 4;
    int rows = 150;
    int span = window - 1 + tokens;
    w.input(0, F32, span * rows * 2);
    w.input(1, F32, window * rows);
    w.input(2, F32, rows);
    w.output(3, F32, rows * tokens * 2);
    w.push(
        inBytes(span, span * rows, window, 1, rows, rows * tokens), window, span, rows, tokens, 2);
    w.groups(Parameters.divideUp(rows, 32), Parameters.divideUp(tokens, 4), 2);
  }

  private static void stateScan(Workload w) {
    int tokens = 3;
    int headWidth = 4;
    int width = HEADS * headWidth;
    int state = width * HEAD_SIZE;
    w.input(0, F32, 2 * state);
    w.input(1, F32, tokens * width);
    w.input(2, F32, tokens * HEADS);
    w.input(3, F32, HEADS, -1, -0.1);
    w.input(4, F32, tokens * HEAD_SIZE);
    w.input(5, F32, tokens * HEAD_SIZE);
    w.indices(6, 1, i -> 1);
    w.output(7, F32, tokens * width + state);
    List<Integer> projection = inBytes(HEAD_SIZE, tokens * HEAD_SIZE);
    w.push(
        inBytes(state / HEADS, state, width, tokens * width, HEADS, tokens * HEADS, 1),
        projection,
        projection,
        inBytes(tokens * width),
        HEADS,
        headWidth,
        1,
        tokens);
    w.groups(width / 4, 1, 1);
    w.needsSubgroupsOf32(true);
  }

  private static List<Integer> inBytes(int... floats) {
    return IntStream.of(floats).mapToObj(count -> Float.BYTES * count).toList();
  }
}
