package dev.wavesmith.compiler.flow;

import static com.google.common.truth.Truth.assertThat;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DominatorsTest {
  private static ControlFlowGraph graph(int[]... successors) {
    ControlFlowGraph graph = new ControlFlowGraph(successors.length);
    for (int block = 0; block < successors.length; block++) {
      Arrays.stream(successors[block]).forEach(graph::addSuccessor);
      graph.end(block, ControlFlowGraph.Ending.SWITCH);
    }
    return graph;
  }

  /** The blocks that the entry reaches without passing one; all edges lead forward. */
  private static BitSet reachedWithout(int[][] successors, int avoided) {
    BitSet reached = new BitSet();
    reached.set(0);
    for (int block = 0; block < successors.length; block++) {
      reached.clear(avoided);
      if (reached.get(block)) {
        Arrays.stream(successors[block]).forEach(reached::set);
      }
    }
    return reached;
  }

  @Test
  void aBlockDominatesWhatCannotBeReachedWithoutIt() {
    Random random = new Random(1);
    for (int round = 0; round < 100; round++) {
      int size = 40;
      int[][] successors = new int[size][0];
      for (int block = 0; block < size - 1; block++) {
        successors[block] =
            random
                .ints(random.nextInt(4) / 3 + 1, block + 1, Math.min(size, block + 2 + round % 6))
                .toArray();
      }
      Dominators dominators = new Dominators(graph(successors));
      int[] reachable = reachedWithout(successors, size).stream().toArray();
      for (int block : reachable) {
        BitSet otherwise = reachedWithout(successors, block);
        for (int other : reachable) {
          assertThat(dominators.dominates(block, other)).isEqualTo(!otherwise.get(other));
        }
      }
    }
  }

  @Test
  void aLoopWithTwoEntriesIsIrreducible() {
    assertThat(
            new Dominators(graph(new int[] {1, 2}, new int[] {2}, new int[] {1}))
                .irreducibleBlock())
        .isAnyOf(1, 2);
    assertThat(
            new Dominators(graph(new int[] {1}, new int[] {2}, new int[] {1})).irreducibleBlock())
        .isEqualTo(ControlFlowGraph.NONE);
  }
}
