package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;

/** Counts the uses of each value by the instructions that an effect or a branch depends on. */
public final class LiveValues {
  private final IntList storage = new IntList();
  private final IntList pending = new IntList();

  /** One more than the number of uses, or 0 for a dead instruction. */
  private int[] counts = storage.array();

  public void analyze(Nir nir) {
    counts = storage.fill(nir.size(), 0);
    for (int value = 0; value < nir.size(); value++) {
      if (counts[value] == 0 && isRoot(nir, value)) {
        counts[value] = 1;
        pending.add(value);
        markOperands(nir);
      }
    }
  }

  /** Whether an instruction must run even if nothing uses it. */
  public static boolean isRoot(Nir nir, int value) {
    return nir.op(value) > Nir.PHI
        && (nir.has(value, OpTable.WRITES | OpTable.STRUCTURAL)
            || (nir.has(value, OpTable.READS) && MemoryOps.isVolatile(nir, value)));
  }

  private void markOperands(Nir nir) {
    while (!pending.isEmpty()) {
      int user = pending.removeLast();
      for (int i = 0; i < nir.operandCount(user); i++) {
        int operand = nir.operand(user, i);
        if (counts[operand]++ == 0) {
          counts[operand]++;
          pending.add(operand);
        }
      }
    }
  }

  public boolean isLive(int value) {
    return counts[value] != 0;
  }

  public int uses(int value) {
    return counts[value] - 1;
  }
}
