package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.NirBuilder;

/**
 * Builds a small nest of ifs and blocks that only computes as straight code with selects. The
 * builder does that for a single if; this also takes exits, as early returns and chains of tests
 * make them.
 */
final class Flattener {
  /** The most operations, beyond what the branches and their masks would cost. */
  private static final int BUDGET = 8;

  private static final int COST_OF_BRANCH = 4;
  private static final int MAX_SPAN = 64;

  private final Rebuilder pass;
  private final NirBuilder builder;

  // By open construct: its start, and when its code is reached if its start is.
  private final IntList open = new IntList();
  private final IntList reachedWhen = new IntList();

  // By exit: its target, and when it is taken unless an earlier one to there is.
  private final IntList exitTargets = new IntList();
  private final IntList exitConditions = new IntList();

  Flattener(Rebuilder pass) {
    this.pass = pass;
    builder = pass.builder;
  }

  /** Whether an IF or a BLOCK is worth it, and no exit leaves it for something further out. */
  boolean takes(int start) {
    Nir source = pass.source;
    int end = source.end(start);
    int budget = BUDGET;
    for (int at = start; at < end && end - start <= MAX_SPAN; at++) {
      int op = source.op(at);
      if (op == Nir.LOOP
          || (op == Nir.EXIT && source.link(at) < start)
          || (op > Nir.EXIT && pass.live.isLive(at) && !source.mayRunAnyway(at))) {
        return false;
      }
      budget += op == Nir.IF ? COST_OF_BRANCH : op > Nir.EXIT && pass.live.isLive(at) ? -1 : 0;
    }
    return end - start <= MAX_SPAN && budget >= 0 && joinsOnlyNarrowValues(start, end);
  }

  private boolean joinsOnlyNarrowValues(int start, int end) {
    Nir source = pass.source;
    for (int at = start; at <= end; at++) {
      int phi = source.op(at) == Nir.END ? source.nextPhi(at) : Nir.NONE;
      for (; phi != Nir.NONE; phi = source.nextPhi(phi)) {
        if (source.width(phi) > Long.SIZE) {
          return false;
        }
      }
    }
    return true;
  }

  void flatten(int start) {
    Nir source = pass.source;
    exitTargets.clear();
    exitConditions.clear();
    for (int at = start, end = source.end(start); at <= end; at++) {
      int op = source.op(at);
      if (op > Nir.EXIT && pass.live.isLive(at)) {
        pass.visit(at);
      } else if (op == Nir.IF || op == Nir.BLOCK) {
        open.add(at);
        reachedWhen.add(op == Nir.IF ? pass.mapOperand(at, 0) : builder.bool(true));
      } else if (op == Nir.ELSE) {
        reachedWhen.add(builder.inot(reachedWhen.removeLast()));
      } else if (op == Nir.EXIT) {
        exit(source.link(at));
      } else if (op == Nir.END) {
        reachedWhen.removeLast();
        join(open.removeLast(), at);
      }
      builder.nir().inheritLine(source, at);
    }
  }

  private void exit(int target) {
    int taken = builder.bool(true);
    int level = open.size() - 1;
    for (; open.get(level) != target; level--) {
      taken = builder.iand(taken, reachedWhen.get(level));
    }
    reachedWhen.set(level, builder.iand(reachedWhen.get(level), builder.inot(taken)));
    exitTargets.add(target);
    exitConditions.add(taken);
  }

  private void join(int start, int end) {
    Nir source = pass.source;
    for (int phi = source.nextPhi(end); phi != Nir.NONE; phi = source.nextPhi(phi)) {
      if (pass.live.isLive(phi)) {
        int edge = source.operandCount(phi) - 1;
        int value = pass.mapOperand(phi, edge);
        if (source.op(start) == Nir.IF && edge > 0) {
          value = choose(pass.mapOperand(start, 0), pass.mapOperand(phi, 0), value);
        }
        // Where the block's own end is not reached, its last exit is the way that is left.
        boolean isLast = !source.isReached(end);
        for (int exit = exitTargets.size() - 1; exit > -1; exit--) {
          if (exitTargets.get(exit) == start) {
            value =
                isLast
                    ? value
                    : choose(exitConditions.get(exit), pass.mapOperand(phi, --edge), value);
            isLast = false;
          }
        }
        pass.define(phi, value);
      }
    }
  }

  private int choose(int condition, int ifTrue, int ifFalse) {
    Nir built = builder.nir();
    return built.op(ifTrue) == Nir.UNDEF
        ? ifFalse
        : built.op(ifFalse) == Nir.UNDEF ? ifTrue : builder.bcsel(condition, ifTrue, ifFalse);
  }
}
