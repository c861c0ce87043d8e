package dev.wavesmith.compiler.flow;

import dev.wavesmith.core.IntList;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Finds what merge instructions would say, for a reducible graph that has none. A block that
 * several branches lead to follows the code of its immediate dominator, and one that lies outside a
 * loop follows that loop, so lanes meet again as early as they can.
 */
public final class Nesting {
  private static final int NONE = ControlFlowGraph.NONE;

  private final ControlFlowGraph graph;
  private final Dominators dominators;

  /** By block: the header of the innermost loop around it, not counting one that it heads. */
  private final int[] loops;

  private final BitSet headers = new BitSet();

  // Lists by block, linked through `next`, with the latest block first.
  private final int[] afterBody;
  private final int[] afterLoop;
  private final int[] next;

  public Nesting(ControlFlowGraph graph, Dominators dominators) {
    this.graph = graph;
    this.dominators = dominators;
    loops = none();
    afterBody = none();
    afterLoop = none();
    next = none();
    IntList postorder = dominators.postorder();
    findLoops(postorder);
    for (int i = postorder.size() - 2; i > -1; i--) {
      place(postorder.get(i));
    }
  }

  private int[] none() {
    int[] blocks = new int[graph.size()];
    Arrays.fill(blocks, NONE);
    return blocks;
  }

  public boolean isLoop(int block) {
    return headers.get(block);
  }

  /** The last of the blocks that follow a block's own code, inside any loop that it heads. */
  public int lastAfterBody(int block) {
    return afterBody[block];
  }

  /** The last of the blocks that follow a loop. */
  public int lastAfterLoop(int header) {
    return afterLoop[header];
  }

  /** The one before it among those; NONE for the first. */
  public int before(int block) {
    return next[block];
  }

  /** Inner loops come first, and each then stands for its blocks. */
  private void findLoops(IntList postorder) {
    int[] firstEdge = none();
    IntList sources = new IntList();
    IntList nextEdge = new IntList();
    for (int i = 0; i < postorder.size(); i++) {
      int block = postorder.get(i);
      for (int s = 0; s < graph.successorCount(block); s++) {
        int target = graph.successor(block, s);
        nextEdge.add(firstEdge[target]);
        firstEdge[target] = sources.add(block);
      }
    }
    int[] outermost = none();
    IntList pending = new IntList();
    for (int i = 0; i < postorder.size(); i++) {
      int header = postorder.get(i);
      for (int edge = firstEdge[header]; edge != NONE; edge = nextEdge.get(edge)) {
        if (dominators.dominates(header, sources.get(edge))) {
          headers.set(header);
          pending.add(sources.get(edge));
        }
      }
      while (!pending.isEmpty()) {
        int block = root(outermost, pending.removeLast());
        if (block != header) {
          loops[block] = header;
          outermost[block] = header;
          for (int edge = firstEdge[block]; edge != NONE; edge = nextEdge.get(edge)) {
            pending.add(sources.get(edge));
          }
        }
      }
    }
  }

  private static int root(int[] parents, int block) {
    int root = block;
    while (parents[root] != NONE) {
      root = parents[root];
    }
    for (int at = block; at != root; ) {
      int parent = parents[at];
      parents[at] = root;
      at = parent;
    }
    return root;
  }

  private void place(int block) {
    int dominator = dominators.parent(block);
    int left = NONE;
    for (int loop = isLoop(dominator) ? dominator : loops[dominator];
        loop != loops[block];
        loop = loops[loop]) {
      left = loop;
    }
    if (left != NONE) {
      next[block] = afterLoop[left];
      afterLoop[left] = block;
    } else if (dominators.isJoin(block)) {
      next[block] = afterBody[dominator];
      afterBody[dominator] = block;
    }
  }
}
