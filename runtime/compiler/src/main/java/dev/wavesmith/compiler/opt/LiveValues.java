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
    for (int value = nir.size() - 1; value > -1; value--) {
      if (counts[value] == 0 && isRoot(nir, value)) {
        counts[value] = 1;
      }
      if (counts[value] != 0) {
        markOperands(nir, value);
      }
    }
  }

  /** Whether an instruction must run even if nothing uses it. */
  public static boolean isRoot(Nir nir, int value) {
    return nir.op(value) > Nir.PHI
        && (nir.has(value, OpTable.WRITES | OpTable.STRUCTURAL)
            || (nir.has(value, OpTable.READS) && MemoryOps.isVolatile(nir, value)));
  }

  /** Only a loop's phi leads to what the walk from the end has already passed. */
  private void markOperands(Nir nir, int position) {
    for (int user = position; ; user = pending.removeLast()) {
      for (int i = 0, count = nir.operandCount(user); i < count; i++) {
        int operand = nir.operand(user, i);
        if (operand > position && counts[operand] == 0) {
          pending.add(operand);
        }
        counts[operand] = Math.max(1, counts[operand]) + 1;
      }
      if (pending.isEmpty()) {
        return;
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
