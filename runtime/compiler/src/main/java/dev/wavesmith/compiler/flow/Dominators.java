package dev.wavesmith.compiler.flow;

import dev.wavesmith.core.IntList;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The order and the dominator tree of a reducible graph. Blocks are numbered so that each dominates
 * exactly a range of numbers that starts with its own. Only blocks that the entry reaches count.
 */
public final class Dominators {
  private static final int NONE = ControlFlowGraph.NONE;

  private final ControlFlowGraph graph;
  private final IntList postorder = new IntList();
  private final int[] rank;
  private final int[] parent;
  private final int[] depth;

  /** An ancestor at a skew-binary distance, which makes a common one quick to find. */
  private final int[] skip;

  private final int[] number;
  private final int[] dominated;
  private final BitSet joins = new BitSet();

  public Dominators(ControlFlowGraph graph) {
    this.graph = graph;
    int size = graph.size();
    rank = new int[size];
    parent = new int[size];
    depth = new int[size];
    skip = new int[size];
    number = new int[size];
    dominated = new int[size];
    order();
    buildTree();
    numberTree();
  }

  /** Every edge but a loop's back edge goes to a block of higher rank. */
  public int rank(int block) {
    return rank[block];
  }

  /** Whether more than one block branches forward to this one. */
  public boolean isJoin(int block) {
    return joins.get(block);
  }

  /** The blocks that count, each after all that it branches forward to. */
  IntList postorder() {
    return postorder;
  }

  /** The immediate dominator. */
  int parent(int block) {
    return parent[block];
  }

  public int number(int block) {
    return number[block];
  }

  public int firstNotDominated(int block) {
    return number[block] + dominated[block];
  }

  public boolean dominates(int block, int other) {
    return number[other] >= number[block] && number[other] < firstNotDominated(block);
  }

  /** A block that enters a loop past its header, which makes the tree wrong; NONE if none does. */
  public int irreducibleBlock() {
    for (int i = 0; i < postorder.size(); i++) {
      int block = postorder.get(i);
      for (int s = 0; s < graph.successorCount(block); s++) {
        int target = graph.successor(block, s);
        if (rank[target] <= rank[block] && !dominates(target, block)) {
          return block;
        }
      }
    }
    return NONE;
  }

  private void order() {
    int[] remaining = new int[graph.size()];
    Arrays.fill(remaining, NONE);
    IntList path = new IntList();
    path.add(0);
    remaining[0] = graph.successorCount(0);
    while (!path.isEmpty()) {
      int block = path.last();
      if (remaining[block] == 0) {
        rank[block] = graph.size() - 1 - postorder.add(path.removeLast());
      } else {
        int next = graph.successor(block, --remaining[block]);
        if (remaining[next] == NONE) {
          remaining[next] = graph.successorCount(next);
          path.add(next);
        }
      }
    }
  }

  private void buildTree() {
    Arrays.fill(parent, NONE);
    for (int i = postorder.size() - 1; i > -1; i--) {
      int block = postorder.get(i);
      if (block != 0) {
        attach(block, parent[block]);
      }
      for (int s = 0; s < graph.successorCount(block); s++) {
        int target = graph.successor(block, s);
        if (parent[target] == NONE && rank[target] > rank[block]) {
          parent[target] = block;
        } else if (parent[target] != block && rank[target] > rank[block]) {
          parent[target] = commonAncestor(parent[target], block);
          joins.set(target);
        }
      }
    }
  }

  private void attach(int block, int above) {
    depth[block] = depth[above] + 1;
    int far = skip[above];
    skip[block] = depth[above] - depth[far] == depth[far] - depth[skip[far]] ? skip[far] : above;
  }

  private int commonAncestor(int one, int other) {
    int deep = depth[one] > depth[other] ? one : other;
    int shallow = depth[one] > depth[other] ? other : one;
    while (depth[deep] > depth[shallow]) {
      deep = depth[skip[deep]] >= depth[shallow] ? skip[deep] : parent[deep];
    }
    while (deep != shallow) {
      int[] step = skip[deep] != skip[shallow] ? skip : parent;
      deep = step[deep];
      shallow = step[shallow];
    }
    return deep;
  }

  private void numberTree() {
    // Children come before their parent. Each first gets its distance from the parent's number.
    for (int i = 0; i < postorder.size(); i++) {
      int block = postorder.get(i);
      dominated[block]++;
      if (block != 0) {
        number[block] = 1 + dominated[parent[block]];
        dominated[parent[block]] += dominated[block];
      }
    }
    for (int i = postorder.size() - 2; i > -1; i--) {
      int block = postorder.get(i);
      number[block] += number[parent[block]];
    }
  }
}
