package dev.wavesmith.compiler.opt;

import dev.wavesmith.compiler.machine.Occupancy;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;

/** Estimates how many registers of one file each loop needs, and so how many it has to spare. */
final class LoopPressure {
  /** Loops further apart than this do not look at each other, which keeps the time linear. */
  static final int REACH = 4;

  private final LoopNest loops;
  private final Occupancy occupancy;
  private final int file;
  private final IntList changes = new IntList();

  // By loop: the most that it needs, and how much of that has moved out of it.
  private final IntList needed = new IntList();
  private final IntList moved = new IntList();
  private int limit;

  LoopPressure(LoopNest loops, Occupancy occupancy, int file) {
    this.loops = loops;
    this.occupancy = occupancy;
    this.file = file;
  }

  static int fileOf(Nir nir, int value) {
    return nir.width(value) > 1 && (nir.variation(value) & Nir.VARIES_BY_LANE) != 0
        ? Program.VECTOR
        : Program.SCALAR;
  }

  static int dwords(Nir nir, int value) {
    return nir.width(value) == 1 ? 2 : (nir.width(value) + 31) / 32;
  }

  /** Takes, for each value, the position until which it is kept; 0 if it takes no register. */
  void measure(Nir nir, int[] keptUntil) {
    int[] change = changes.fill(nir.size() + 1, 0);
    int[] most = needed.fill(loops.count(), 0);
    moved.fill(loops.count(), 0);
    for (int at = 0, pressure = 0; at < nir.size(); at++) {
      if (keptUntil[at] > at && fileOf(nir, at) == file) {
        pressure += dwords(nir, at);
        change[keptUntil[at]] -= dwords(nir, at);
      }
      pressure += change[at];
      most[loops.around(at)] = Math.max(most[loops.around(at)], pressure);
    }
    for (int loop = loops.count() - 1; loop > LoopNest.NO_LOOP; loop--) {
      most[loops.parent(loop)] = Math.max(most[loops.parent(loop)], most[loop]);
    }
    limit = occupancy.affordable(file, most[LoopNest.NO_LOOP]);
  }

  int spare(int loop) {
    int pressure = needed.get(loop);
    for (int i = 0, outer = loops.parent(loop); i < REACH; i++, outer = loops.parent(outer)) {
      pressure += moved.get(outer);
    }
    return limit - pressure;
  }

  /** Keeps more registers throughout a loop. */
  void add(int loop, int dwords) {
    needed.set(loop, needed.get(loop) + dwords);
    moved.set(loop, moved.get(loop) + dwords);
    for (int i = 0, inner = loop; i < REACH; i++, inner = loops.parent(inner)) {
      int outer = loops.parent(inner);
      needed.set(outer, Math.max(needed.get(outer), needed.get(inner) + moved.get(outer)));
    }
  }
}
