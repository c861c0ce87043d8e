package dev.wavesmith.core.nir;

import java.util.Arrays;

/** Finds an earlier instruction that equals a new one. Entries leave in reverse order. */
final class ValueNumbers {
  private static final int INITIAL_BUCKETS = 1024;

  /** Entries count from 1, so that 0 ends a chain. */
  private int[] buckets = new int[INITIAL_BUCKETS];

  private int[] values = new int[INITIAL_BUCKETS];
  private int[] hashes = new int[INITIAL_BUCKETS];
  private int[] next = new int[INITIAL_BUCKETS];
  private int count;

  /** Only as many buckets are in use as the code at hand needs, so that they stay in the cache. */
  private int mask = INITIAL_BUCKETS - 1;

  int count() {
    return count;
  }

  /** Forgets all. The next code is likely to have about as many entries as the last. */
  void clear() {
    int likely = Math.max(INITIAL_BUCKETS, 2 * Integer.highestOneBit(count));
    truncate(0);
    mask = likely - 1;
  }

  /** Forgets all but the first entries. */
  void truncate(int kept) {
    for (; count > kept; count--) {
      buckets[hashes[count] & mask] = next[count];
    }
  }

  static int hash(Nir nir, int value) {
    int hash = nir.ops[value];
    for (int at = nir.firstOperand[value]; at < nir.firstOperand[value + 1]; at++) {
      hash = hash * 0x9e3779b1 + nir.operands[at];
    }
    return spread(hash);
  }

  static int hash(int op, int width, long bits) {
    return spread(Long.hashCode(bits * 0x9e3779b97f4a7c15L) + 31 * width + op);
  }

  private static int spread(int hash) {
    int mixed = hash * 0x85ebca6b;
    return mixed ^ (mixed >>> 15);
  }

  int find(Nir nir, int value, int hash) {
    for (int entry = buckets[hash & mask]; entry != 0; entry = next[entry]) {
      if (hashes[entry] == hash && same(nir, values[entry], value)) {
        return values[entry];
      }
    }
    return Nir.NONE;
  }

  int findLeaf(Nir nir, int op, int width, long bits, int hash) {
    for (int entry = buckets[hash & mask]; entry != 0; entry = next[entry]) {
      int value = values[entry];
      if (nir.bounds[value] == bits && nir.widths[value] == width && nir.ops[value] == op) {
        return value;
      }
    }
    return Nir.NONE;
  }

  private static boolean same(Nir nir, int a, int b) {
    if (nir.ops[a] != nir.ops[b] || nir.flags[a] != nir.flags[b]) {
      return false;
    }
    for (int i = 0; i < nir.operandCount(a); i++) {
      if (nir.operand(a, i) != nir.operand(b, i)) {
        return false;
      }
    }
    return true;
  }

  void add(int value, int hash) {
    if (count == mask) {
      grow();
    }
    count++;
    values[count] = value;
    hashes[count] = hash;
    link(count);
  }

  private void link(int entry) {
    int bucket = hashes[entry] & mask;
    next[entry] = buckets[bucket];
    buckets[bucket] = entry;
  }

  private void grow() {
    int capacity = 2 * (mask + 1);
    if (capacity > values.length) {
      values = Arrays.copyOf(values, capacity);
      hashes = Arrays.copyOf(hashes, capacity);
      next = new int[capacity];
      buckets = new int[capacity];
    }
    Arrays.fill(buckets, 0, mask + 1, 0);
    mask = capacity - 1;
    for (int entry = 1; entry <= count; entry++) {
      link(entry);
    }
  }
}
