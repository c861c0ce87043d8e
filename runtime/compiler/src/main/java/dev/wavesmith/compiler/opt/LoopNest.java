package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;

/** The loops of a body that can repeat, numbered in the order in which they start. */
final class LoopNest {
  /** Stands for the code outside all loops, and comes before them in the numbering. */
  static final int NO_LOOP = 0;

  /** The most operations before a test that are worth building twice. */
  private static final int MAX_TOP = 8;

  // By loop.
  private final IntList starts = new IntList();
  private final IntList parents = new IntList();
  private final IntList tests = new IntList();
  private final IntList straightEnds = new IntList();

  /** By instruction: the innermost loop that holds it, or that it starts. */
  private final IntList innermost = new IntList();

  void analyze(Nir nir, LiveValues live) {
    starts.fill(1, Nir.NONE);
    parents.fill(1, NO_LOOP);
    tests.fill(1, Nir.NONE);
    straightEnds.fill(1, 0);
    int[] loopOf = innermost.fill(nir.size(), NO_LOOP);
    for (int at = 0, loop = NO_LOOP; at < nir.size(); at++) {
      if (nir.op(at) == Nir.LOOP && nir.isReached(nir.link(at))) {
        parents.add(loop);
        loop = starts.add(at);
        int test = findTopTest(nir, live, at);
        tests.add(test);
        straightEnds.add(nextMarker(nir, test == Nir.NONE ? at : nir.end(test)));
      } else if (nir.op(at) == Nir.END && nir.link(at) == starts.get(loop)) {
        loop = parents.get(loop);
      }
      loopOf[at] = loop;
    }
  }

  private static int nextMarker(Nir nir, int after) {
    int at = after + 1;
    while (nir.op(at) < Nir.IF || nir.op(at) > Nir.EXIT) {
      at++;
    }
    return at;
  }

  private static int findTopTest(Nir nir, LiveValues live, int loop) {
    int test = nextMarker(nir, loop);
    while (nir.op(test) == Nir.BLOCK) {
      test = nextMarker(nir, test);
    }
    if (nir.op(test) != Nir.IF
        || nir.op(nir.skipFillers(test + 1)) != Nir.EXIT
        || nir.link(nir.skipFillers(test + 1)) > loop
        || nir.skipFillers(nir.link(test) + 1) != nir.end(test)
        || nir.nextPhi(nir.end(test)) != Nir.NONE) {
      return Nir.NONE;
    }
    int operations = 0;
    for (int at = loop + 1; at < test; at++) {
      if (nir.op(at) > Nir.EXIT
          && live.isLive(at)
          && (nir.has(at, OpTable.PINNED | OpTable.COSTLY) || ++operations > MAX_TOP)) {
        return Nir.NONE;
      }
    }
    return test;
  }

  /** One more than the number of the last loop. */
  int count() {
    return starts.size();
  }

  int start(int loop) {
    return starts.get(loop);
  }

  int parent(int loop) {
    return parents.get(loop);
  }

  int startingAt(int marker) {
    return innermost.get(marker);
  }

  int around(int value) {
    return innermost.get(value);
  }

  /** The IF that holds only an exit and comes after a little pure code, or NONE. */
  int topTest(int loop) {
    return tests.get(loop);
  }

  /** Whether an instruction runs in each round of its loop that gets past the top test. */
  boolean runsEachRound(int value) {
    return value < straightEnds.get(around(value));
  }
}
