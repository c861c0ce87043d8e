package dev.wavesmith.core.nir;

import java.util.Arrays;

/** The instructions that the rewrites of one instruction have built, and what replaced each. */
final class RewriteChain {
  private static final int CAPACITY = 256;
  private static final long NO_KEY = -1;

  private static final int VALUE_BITS =
      Integer.SIZE - Integer.numberOfLeadingZeros(Builder.MAX_INSTRUCTIONS);

  private final long[] keys = new long[CAPACITY];
  private final int[] replacements = new int[CAPACITY];
  private int size;

  void clear() {
    size = 0;
  }

  boolean isFull() {
    return size == CAPACITY;
  }

  /** For the end of a construct, where its values stop being visible. */
  void forgetReplacements() {
    Arrays.fill(keys, 0, size, NO_KEY);
  }

  /** What replaced an equal instruction, or {@link Builder#NO_MATCH}. */
  int replacementOf(Nir nir, int value) {
    long key = key(nir, value);
    for (int i = key == NO_KEY ? -1 : size - 1; i > -1; i--) {
      if (keys[i] == key) {
        return replacements[i];
      }
    }
    return Builder.NO_MATCH;
  }

  /** Returns the entry. */
  int add(Nir nir, int value) {
    keys[size] = key(nir, value);
    replacements[size] = Builder.NO_MATCH;
    return size++;
  }

  void setReplacement(int entry, int replacement) {
    replacements[entry] = replacement;
  }

  /** Only pure instructions with two operands have one. */
  private static long key(Nir nir, int value) {
    if (nir.operandCount(value) != 2 || nir.has(value, OpTable.PINNED)) {
      return NO_KEY;
    }
    long kind = (long) nir.op(value) << Byte.SIZE | Byte.toUnsignedInt(nir.flags[value]);
    return (kind << VALUE_BITS | nir.operand(value, 0)) << VALUE_BITS | nir.operand(value, 1);
  }
}
