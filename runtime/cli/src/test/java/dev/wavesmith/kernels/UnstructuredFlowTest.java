package dev.wavesmith.kernels;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Devices;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random graphs without merge instructions; two in three may branch backward into any loop. */
class UnstructuredFlowTest {
  private static final int FUEL = 40;
  private static final long MULTIPLIER = 6364136223846793005L;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("wavesmith.graphs", 90));
  }

  /** The first successor of each block is a later one, and is taken once the fuel is used up. */
  private static int[][] graph(SplittableRandom random, boolean hasLoops) {
    int[][] successors = new int[random.nextInt(2, 24)][];
    int end = successors.length;
    for (int block = 0; block < end; block++) {
      int from = block;
      successors[block] = new int[1 + Math.min(random.nextInt(5), random.nextInt(5))];
      Arrays.setAll(
          successors[block],
          i ->
              i > 0 && hasLoops
                  ? random.nextInt(end + 1)
                  : Math.min(end, from + 1 + random.nextInt(i == 0 ? 2 : 6)));
    }
    return successors;
  }

  private static long walk(int[][] graph, long input) {
    long value = input;
    for (int block = 0, fuel = FUEL; block < graph.length; ) {
      value = value * MULTIPLIER + block;
      block = graph[block][--fuel > 0 ? (int) ((value >>> 40) % graph[block].length) : 0];
    }
    return value;
  }

  private static void phi(KernelText kernel, int[][] graph, int block, String name, String first) {
    StringBuilder edges = new StringBuilder(block == 0 ? first + " %entry" : "");
    for (int from = 0; from < graph.length; from++) {
      if (Arrays.stream(graph[from]).anyMatch(to -> to == block)) {
        edges.append(" %" + name + "_after" + from + " %b" + from);
      }
    }
    kernel.add("%$$ = OpPhi %i64 $", name, block, edges);
  }

  private static KernelText kernel(int[][] graph) {
    KernelText k = new KernelText();
    k.add("OpBranch %b0");
    for (int b = 0; b < graph.length; b++) {
      k.add("%b$ = OpLabel", b);
      phi(k, graph, b, "value", "%input");
      phi(k, graph, b, "fuel", k.constant(FUEL));
      k.add("%product$ = OpIMul %i64 %value$ $", b, b, k.constant(MULTIPLIER));
      k.add("%value_after$ = OpIAdd %i64 %product$ $", b, b, k.constant(b));
      k.add("%fuel_after$ = OpISub %i64 %fuel$ $", b, b, k.constant(1));
      k.add("%high$ = OpShiftRightLogical %i64 %value_after$ $", b, b, k.constant(40));
      k.add("%short$ = OpUConvert %i32 %high$", b, b);
      k.add("%count$ = OpUConvert %i32 $", b, k.constant(graph[b].length));
      k.add("%drawn$ = OpUMod %i32 %short$ %count$", b, b, b);
      k.add("%long$ = OpUConvert %i64 %drawn$", b, b);
      k.add("%free$ = OpSGreaterThan %bool %fuel_after$ $", b, b, k.constant(0));
      k.add("%way$ = OpSelect %i64 %free$ %long$ $", b, b, b, k.constant(0));
      int[] to = graph[b];
      if (to.length == 1) {
        k.add("OpBranch %b$", to[0]);
      } else if (to.length == 2) {
        k.add("%first$ = OpIEqual %bool %way$ $", b, b, k.constant(b % 2));
        k.add("OpBranchConditional %first$ %b$ %b$", b, to[b % 2], to[1 - b % 2]);
      } else {
        k.add(
            "OpSwitch %way$ %b$ $",
            b,
            to[0],
            IntStream.range(1, to.length)
                .mapToObj(i -> i + " %b" + to[i])
                .collect(Collectors.joining(" ")));
      }
    }
    k.add("%b$ = OpLabel", graph.length);
    phi(k, graph, graph.length, "value", "");
    k.store("%value" + graph.length);
    return k;
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachLaneTakesItsOwnPath(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int[][] graph = graph(random, seed % 3 != 0);
    long[] inputs = random.longs(70).toArray();
    List<ShaderCompiler> targets = Devices.targets();

    assertThat(kernel(graph).run(targets.get(seed % targets.size()), inputs))
        .isEqualTo(Arrays.stream(inputs).map(input -> walk(graph, input)).toArray());
  }
}
