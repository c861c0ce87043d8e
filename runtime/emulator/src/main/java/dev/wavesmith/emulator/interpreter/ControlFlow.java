package dev.wavesmith.emulator.interpreter;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;

/** What the interpreter looks up about the markers of structured control flow. */
final class ControlFlow {
  private final int[] closers;
  private final int[] edges;

  ControlFlow(Nir nir) {
    closers = new int[nir.size() + 1];
    edges = new int[nir.size()];
    findClosers(nir);
    numberEdges(nir);
  }

  /** The ELSE or END of the innermost arm that a position is in; at the top level, the size. */
  int closer(int position) {
    return closers[position];
  }

  /** Which operand of the phis after an END serves the lanes that come by an EXIT, ELSE or END. */
  int edge(int marker) {
    return edges[marker];
  }

  private void findClosers(Nir nir) {
    IntList open = new IntList();
    open.add(nir.size());
    closers[nir.size()] = nir.size();
    for (int at = nir.size() - 1; at >= 0; at--) {
      switch (nir.op(at)) {
        case Nir.END -> open.add(at);
        case Nir.ELSE -> open.set(open.size() - 1, at);
        case Nir.IF, Nir.BLOCK, Nir.LOOP -> open.removeLast();
        default -> {}
      }
      closers[at] = open.last();
    }
  }

  private void numberEdges(Nir nir) {
    int[] countByStart = new int[nir.size()];
    for (int at = 0; at < nir.size(); at++) {
      int op = nir.op(at);
      if (op == Nir.EXIT || op == Nir.END) {
        edges[at] = countByStart[nir.link(at)]++;
      } else if (op == Nir.ELSE && nir.isReached(at)) {
        edges[at] = countByStart[nir.link(nir.link(at))]++;
      }
    }
  }
}
