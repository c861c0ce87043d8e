package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;

/**
 * Finds the loads whose value the invocation has just loaded, or stored to shared memory. Without a
 * fence between the two, another invocation's store to that place would be a race.
 */
final class KnownMemory {
  /** Bounds the time for each access. */
  private static final int MAX_KNOWN = 16;

  /** By load: the access whose value it gets, or NONE. */
  private final IntList sources = new IntList();

  /** The accesses whose values are visible and still in memory, oldest first. */
  private final IntList known = new IntList();

  int sourceOf(int load) {
    return sources.get(load);
  }

  void analyze(Nir nir, LiveValues live) {
    sources.fill(nir.size(), Nir.NONE);
    known.clear();
    for (int at = 0; at < nir.size(); at++) {
      step(nir, live, at);
    }
  }

  private void step(Nir nir, LiveValues live, int at) {
    int op = nir.op(at);
    if (op == Nir.ELSE || op == Nir.END) {
      leaveScope(nir, at);
    } else if (op == Nir.LOOP) {
      known.clear();
    } else if (nir.has(at, OpTable.READS | OpTable.WRITES) && live.isLive(at)) {
      if (MemoryOps.shape(op) == null || MemoryOps.isVolatile(nir, at)) {
        known.clear();
      } else if (MemoryOps.shapeOf(nir, at).isStore()) {
        store(nir, at);
      } else {
        load(nir, at);
      }
    }
  }

  private void leaveScope(Nir nir, int marker) {
    int start = nir.link(nir.op(marker) == Nir.ELSE ? nir.link(marker) : marker);
    while (!known.isEmpty() && known.last() > start) {
      known.removeLast();
    }
  }

  private void store(Nir nir, int store) {
    int kept = 0;
    for (int i = 0; i < known.size(); i++) {
      int other = known.get(i);
      if (!MemoryOps.mayConflict(nir, other, store) || MemoryOps.areApart(nir, other, store)) {
        known.set(kept++, other);
      }
    }
    known.truncate(kept);
    // A store outside a buffer is dropped, and a load from there gives 0.
    if (MemoryOps.isShared(nir, store)) {
      remember(store);
    }
  }

  private void load(Nir nir, int load) {
    MemoryOps.Shape shape = MemoryOps.shapeOf(nir, load);
    int offset = nir.operand(load, shape.offset());
    for (int i = 0; i < known.size(); i++) {
      int other = known.get(i);
      MemoryOps.Shape otherShape = MemoryOps.shapeOf(nir, other);
      if (nir.operand(other, otherShape.offset()) == offset
          && otherShape.bytes() == shape.bytes()
          && MemoryOps.haveOnePlace(nir, other, load)) {
        sources.set(load, other);
        return;
      }
    }
    remember(load);
  }

  private void remember(int access) {
    if (known.size() == MAX_KNOWN) {
      System.arraycopy(known.array(), 1, known.array(), 0, MAX_KNOWN - 1);
      known.removeLast();
    }
    known.add(access);
  }
}
