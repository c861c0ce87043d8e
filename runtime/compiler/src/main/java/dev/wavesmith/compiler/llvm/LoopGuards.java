package dev.wavesmith.compiler.llvm;

import dev.wavesmith.compiler.opt.Divergence;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.Ops;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the loops in which LLVM could run a convergent operation with other lanes than NIR does.
 * NIR's constructs say where lanes meet again, and LLVM goes by the cycles of its graph.
 */
final class LoopGuards {
  private final Nir nir;
  private final Map<Integer, List<Integer>> loopsByExit = new HashMap<>();
  private final BitSet headers = new BitSet();
  private final BitSet latches = new BitSet();
  private final IntList open = new IntList();
  private int lastConvergent = Nir.NONE;

  /**
   * The latest divergent construct to end, unless a barrier has followed it in a loop's own code.
   */
  private int lastParting = Nir.NONE;

  /** The start of the latest loop that some lanes leave before others. */
  private int lastLeftApart = Nir.NONE;

  LoopGuards(Nir nir, Divergence divergence) {
    this.nir = nir;
    for (int at = 0; at < nir.size(); at++) {
      int op = nir.op(at);
      if (op == Nir.IF || op == Nir.BLOCK || op == Nir.LOOP) {
        open.add(at);
      } else if (op == Nir.END) {
        end(open.removeLast(), divergence);
      } else if (op == Nir.EXIT && divergence.isDivergent(nir.link(at))) {
        leaveApart(at);
      } else if (nir.has(at, OpTable.CONVERGENT) || op == Ops.ACQUIRE) {
        lastConvergent = at;
        if (op == Ops.WORKGROUP_BARRIER
            && !open.isEmpty()
            && nir.op(open.get(open.size() - 1)) == Nir.LOOP
            && lastParting > open.get(open.size() - 1)) {
          lastParting = open.get(open.size() - 1);
        }
      }
    }
  }

  private void end(int start, Divergence divergence) {
    if (nir.op(start) == Nir.LOOP && lastConvergent > start) {
      headers.set(start, lastLeftApart > start);
      latches.set(start, latches.get(start) || lastParting > start);
    }
    if (divergence.isDivergent(start)) {
      lastParting = nir.end(start);
    }
  }

  /** What lies before a loop's child that holds the exit can also go on to the next round. */
  private void leaveApart(int exit) {
    int child = exit;
    for (int i = open.size() - 1; i >= 0 && open.get(i) >= nir.link(exit); i--) {
      int start = open.get(i);
      if (nir.op(start) == Nir.LOOP) {
        lastLeftApart = Math.max(lastLeftApart, start);
        if (lastConvergent > child && nir.isReached(nir.end(start))) {
          latches.set(start);
          loopsByExit.computeIfAbsent(exit, unused -> new ArrayList<>()).add(start);
        }
      }
      child = start;
    }
  }

  /**
   * The loops in whose cycle the code on the way to an exit must stay. Outside it, that code would
   * run once for the lanes of all rounds.
   */
  List<Integer> loopsThatKeep(int exit) {
    return loopsByExit.getOrDefault(exit, List.of());
  }

  /**
   * Whether all ways back to a loop's start must share one block. LLVM would make a loop of its own
   * of each, in which some lanes run ahead.
   */
  boolean keepsLatch(int loop) {
    return latches.get(loop);
  }

  /**
   * Whether a loop must not become one with a loop inside it, which would let some lanes start
   * their next round early.
   */
  boolean keepsHeader(int loop) {
    return headers.get(loop);
  }
}
