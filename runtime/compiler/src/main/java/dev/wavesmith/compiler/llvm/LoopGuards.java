package dev.wavesmith.compiler.llvm;

import dev.wavesmith.compiler.opt.Divergence;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import java.util.BitSet;

/**
 * Finds the loops in which LLVM could run a convergent operation with other lanes than NIR does.
 * NIR's constructs say where lanes meet again, and LLVM goes by the cycles of its graph.
 */
final class LoopGuards {
  private final BitSet convergent = new BitSet();
  private final BitSet leftApart = new BitSet();
  private final BitSet aroundLeftApart = new BitSet();

  LoopGuards(Nir nir, Divergence divergence) {
    IntList open = new IntList();
    // For each open loop, the outermost construct that some lanes leave early from inside it.
    IntList outermostLeft = new IntList();
    for (int at = 0; at < nir.size(); at++) {
      int last = open.size() - 1;
      if (nir.op(at) == Nir.LOOP) {
        open.add(at);
        outermostLeft.add(Integer.MAX_VALUE);
      } else if (last < 0) {
        continue;
      } else if (nir.has(at, OpTable.CONVERGENT)) {
        convergent.set(open.get(last));
      } else if (nir.op(at) == Nir.EXIT && divergence.isDivergent(nir.link(at))) {
        outermostLeft.set(last, Math.min(outermostLeft.get(last), nir.link(at)));
      } else if (nir.op(at) == Nir.END && nir.link(at) == open.get(last)) {
        int loop = open.removeLast();
        int left = outermostLeft.removeLast();
        leftApart.set(loop, left <= loop);
        if (last > 0) {
          passOn(loop, open.get(last - 1));
          outermostLeft.set(last - 1, Math.min(outermostLeft.get(last - 1), left));
        }
      }
    }
  }

  private void passOn(int inner, int outer) {
    if (convergent.get(inner)) {
      convergent.set(outer);
    }
    if (leftApart.get(inner) || aroundLeftApart.get(inner)) {
      aroundLeftApart.set(outer);
    }
  }

  /**
   * Whether the code on the way to an exit must stay in the loop's cycle. Outside it, it would run
   * once for the lanes of all rounds.
   */
  boolean keepsExitPaths(int loop) {
    return convergent.get(loop) && leftApart.get(loop);
  }

  /**
   * Whether the loop must not become one with a loop inside it, which would let some lanes start
   * their next round early.
   */
  boolean keepsHeader(int loop) {
    return convergent.get(loop) && aroundLeftApart.get(loop);
  }
}
