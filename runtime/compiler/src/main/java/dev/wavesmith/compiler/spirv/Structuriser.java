package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.flow.ControlFlowGraph;
import dev.wavesmith.compiler.flow.Dominators;
import dev.wavesmith.compiler.flow.Nesting;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.NirBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a graph into ifs, blocks, loops and exits, by its merge instructions or else by its {@link
 * Nesting}. Each block is emitted once, where the branch to it is; merge blocks, continue targets
 * and the cases that others fall into are emitted after the end of a construct, which the branches
 * to them leave.
 */
final class Structuriser {
  private static final int NONE = ControlFlowGraph.NONE;

  /** Emits what is in the blocks. */
  interface Code {
    /** Everything before the branch. */
    void body(int block);

    /** What happens on the way from one block to another. */
    void edge(int from, int to);

    int condition(int block);

    /** Comes once for a switch, before {@link #selects}. */
    void checkSelector(int block);

    /** Whether a switch's selector equals the literal that goes with a successor. */
    int selects(int block, int successor);

    /** What happens before the function is left from a block. */
    void leave(int block);

    Nir.Unroll unroll(int header);

    RuntimeException notStructured(int block, String why);
  }

  /** Code that is open in the builder. */
  private abstract static class Region {
    /** The block that control comes to by running off the end; NONE if it must not. */
    final int follower;

    Region(int follower) {
      this.follower = follower;
    }

    /** Goes on after the end of the region's code, and gives the next block to emit or NONE. */
    abstract int resume();
  }

  private final NirBuilder b;
  private final ControlFlowGraph graph;
  private final Dominators dominators;
  private final @Nullable Nesting nesting;
  private final Code code;
  private final List<Region> regions = new ArrayList<>();

  /** By block: the handle of the open construct that ends just before it, or NONE. */
  private final int[] exits;

  private final boolean[] emitted;
  private int functionHandle;

  Structuriser(NirBuilder b, SpirvFunction function, Code code) {
    this.b = b;
    graph = function.graph;
    dominators = function.dominators;
    nesting = function.nesting;
    this.code = code;
    exits = new int[graph.size()];
    Arrays.fill(exits, NONE);
    emitted = new boolean[graph.size()];
  }

  void run() {
    functionHandle = b.beginBlock();
    int next = proceed(0);
    while (next != NONE || !regions.isEmpty()) {
      next = next != NONE ? emit(next) : regions.get(regions.size() - 1).resume();
    }
    b.end();
  }

  private int follower() {
    return regions.isEmpty() ? NONE : regions.get(regions.size() - 1).follower;
  }

  private void closeRegion() {
    regions.remove(regions.size() - 1);
  }

  private int emit(int block) {
    if (emitted[block]) {
      throw code.notStructured(block, "several branches lead here, but no merge instruction does");
    }
    emitted[block] = true;
    boolean isSelection = nesting == null ? openAsMerged(block) : openAsNested(block, nesting);
    return switch (graph.ending(block)) {
      case LEAVE -> {
        code.leave(block);
        b.exit(functionHandle);
        yield NONE;
      }
      case JUMP -> jump(block, graph.successor(block, 0));
      case CONDITIONAL -> branch(block, isSelection);
      case SWITCH -> dispatch(block);
    };
  }

  /** Emits a block's code among the constructs that start there, and says if one is a selection. */
  private boolean openAsMerged(int block) {
    boolean isLoop = graph.continueTarget(block) != NONE;
    if (isLoop) {
      openLoop(block, graph.merge(block), graph.continueTarget(block));
    }
    code.body(block);
    boolean isSelection = !isLoop && graph.merge(block) != NONE;
    if (isSelection) {
      openBlockBefore(graph.merge(block));
    }
    return isSelection;
  }

  private boolean openAsNested(int block, Nesting nested) {
    if (nested.isLoop(block)) {
      int merge = nested.lastAfterLoop(block);
      for (; merge != NONE && nested.before(merge) != NONE; merge = nested.before(merge)) {
        openBlockBefore(merge);
      }
      openLoop(block, merge, block);
    }
    code.body(block);
    for (int join = nested.lastAfterBody(block); join != NONE; join = nested.before(join)) {
      openBlockBefore(join);
    }
    return nested.lastAfterBody(block) != NONE;
  }

  private void openLoop(int header, int merge, int continueTarget) {
    regions.add(new Construct(b.beginLoop(code.unroll(header)), merge, header));
    openBlockBefore(continueTarget);
  }

  private void openBlockBefore(int target) {
    regions.add(new Construct(b.beginBlock(), target, target));
  }

  private int jump(int from, int to) {
    if (b.isReachable()) {
      code.edge(from, to);
    }
    return proceed(to);
  }

  /** Passes control to a block, at the end of the innermost region's code so far. */
  private int proceed(int to) {
    if (!b.isReachable() || to == follower()) {
      return NONE;
    }
    if (exits[to] != NONE) {
      b.exit(exits[to]);
      return NONE;
    }
    return to;
  }

  private int branch(int block, boolean isSelection) {
    int ifTrue = graph.successor(block, 0);
    int ifFalse = graph.successor(block, 1);
    int condition = code.condition(block);
    if (ifTrue == ifFalse) {
      return jump(block, ifTrue);
    }
    if (!isSelection && exits[ifTrue] != NONE && (ifTrue != follower() || exits[ifFalse] == NONE)) {
      exitIf(condition, block, ifTrue);
      return jump(block, ifFalse);
    }
    if (!isSelection && exits[ifFalse] != NONE) {
      exitIf(b.inot(condition), block, ifFalse);
      return jump(block, ifTrue);
    }
    b.beginIf(condition);
    regions.add(new Arms(block));
    return jump(block, ifTrue);
  }

  private void exitIf(int condition, int from, int to) {
    b.beginIf(condition);
    if (b.isReachable()) {
      code.edge(from, to);
    }
    b.exit(exits[to]);
    b.end();
  }

  /** Cases that are fallen into come after blocks, and the others in a row of ifs inside them. */
  private int dispatch(int block) {
    if (nesting == null && graph.merge(block) == NONE) {
      throw code.notStructured(block, "its OpSwitch has no OpSelectionMerge");
    }
    code.checkSelector(block);
    long[] cases = new long[graph.successorCount(block)];
    Arrays.setAll(cases, i -> (long) dominators.rank(graph.successor(block, i)) << 32 | i);
    Arrays.sort(cases);
    for (int i = cases.length - 1; i > -1; i--) {
      int target = graph.successor(block, (int) cases[i]);
      if (exits[target] == NONE && dominators.isJoin(target)) {
        openBlockBefore(target);
      }
    }
    regions.add(new Cases(block, cases));
    return NONE;
  }

  /** A block or a loop, after which comes a target; NONE after an endless loop. */
  private final class Construct extends Region {
    private final int target;
    private final int outerExit;

    Construct(int handle, int target, int follower) {
      super(follower);
      this.target = target;
      outerExit = replaceExit(handle);
    }

    @Override
    int resume() {
      b.end();
      closeRegion();
      replaceExit(outerExit);
      return proceed(target);
    }

    private int replaceExit(int handle) {
      if (target == NONE) {
        return NONE;
      }
      int earlier = exits[target];
      exits[target] = handle;
      return earlier;
    }
  }

  /** The two arms of an if, which is the last thing in the region around it. */
  private final class Arms extends Region {
    private final int header;
    private boolean inElse;

    Arms(int header) {
      super(follower());
      this.header = header;
    }

    @Override
    int resume() {
      if (inElse) {
        b.end();
        closeRegion();
        return NONE;
      }
      inElse = true;
      b.beginElse();
      return jump(header, graph.successor(header, 1));
    }
  }

  /** An if for each target of a switch but the default. None of them reaches its end. */
  private final class Cases extends Region {
    private final int header;

    /** The low half is the index of a successor; those with one target are neighbours. */
    private final long[] cases;

    private int next;
    private boolean inCase;

    Cases(int header, long[] cases) {
      super(NONE);
      this.header = header;
      this.cases = cases;
    }

    @Override
    int resume() {
      if (inCase) {
        b.end();
      }
      int otherwise = graph.successor(header, 0);
      while (next < cases.length && targetOf(next) == otherwise) {
        next++;
      }
      if (next == cases.length) {
        closeRegion();
        return jump(header, otherwise);
      }
      int target = targetOf(next);
      int taken = code.selects(header, (int) cases[next++]);
      while (next < cases.length && targetOf(next) == target) {
        taken = b.ior(taken, code.selects(header, (int) cases[next++]));
      }
      b.beginIf(taken);
      inCase = true;
      return jump(header, target);
    }

    private int targetOf(int index) {
      return graph.successor(header, (int) cases[index]);
    }
  }
}
