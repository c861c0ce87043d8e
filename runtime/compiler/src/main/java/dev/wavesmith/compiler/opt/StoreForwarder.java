package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.util.Objects;

/**
 * Gives a load from shared memory the value that the same invocation has just stored there.
 * OpenCL's functions return results through pointers, which makes that common in kernels. Without a
 * fence between the two, another invocation's store to that place would be a race.
 */
final class StoreForwarder extends Rebuilder {
  private static final int LOAD = family(Ops.LOAD_SHARED_32);
  private static final int STORE = family(Ops.STORE_SHARED_32);

  /** Bounds the time for each access. */
  private static final int MAX_KNOWN = 32;

  /** By load: the store whose value it gets, or NONE. */
  private final IntList sources = new IntList();

  private final IntList known = new IntList();

  StoreForwarder(NirBuilder builder) {
    super(builder);
  }

  private static int family(int op) {
    return Objects.requireNonNull(MemoryOps.shape(op)).family();
  }

  private MemoryOps.Shape shape(int access) {
    return Objects.requireNonNull(MemoryOps.shape(source.op(access)));
  }

  private int offset(int access) {
    return source.operand(access, shape(access).offset());
  }

  @Override
  void prepare() {
    sources.fill(source.size(), Nir.NONE);
    known.clear();
    for (int at = 0; at < source.size(); at++) {
      if (source.op(at) > Nir.PHI && live.isLive(at)) {
        MemoryOps.Shape shape = MemoryOps.shape(source.op(at));
        if (shape == null || MemoryOps.isVolatile(source, at)) {
          if (source.has(at, OpTable.STRUCTURAL | OpTable.WRITES | OpTable.READS)) {
            known.clear();
          }
        } else if (shape.family() == STORE) {
          store(at);
        } else if (shape.family() == LOAD) {
          load(at);
        }
      }
    }
  }

  private void store(int store) {
    int kept = 0;
    for (int i = known.size() == MAX_KNOWN ? 1 : 0; i < known.size(); i++) {
      if (liesBefore(known.get(i), store) || liesBefore(store, known.get(i))) {
        known.set(kept++, known.get(i));
      }
    }
    known.truncate(kept);
    known.add(store);
  }

  private boolean liesBefore(int first, int second) {
    return source.isConstant(offset(first))
        && source.isConstant(offset(second))
        && source.bits(offset(first)) + shape(first).bytes() <= source.bits(offset(second));
  }

  private void load(int load) {
    for (int i = 0; i < known.size(); i++) {
      if (offset(known.get(i)) == offset(load)
          && shape(known.get(i)).bytes() == shape(load).bytes()) {
        sources.set(load, known.get(i));
      }
    }
  }

  @Override
  int rebuild(int value) {
    int store = sources.get(value);
    if (store == Nir.NONE) {
      return copy(value);
    }
    int stored = mapOperand(store, shape(store).value());
    return shape(store).bytes() < Integer.BYTES ? builder.u2u(Integer.SIZE, stored) : stored;
  }
}
