package dev.wavesmith.compiler.allocate;

import dev.wavesmith.core.IntList;

/**
 * How many registers are live at each time, in a tree that answers for a span in logarithmic time.
 */
final class Crowding {
  // By node: the most at any time below it, and what was added to all those times.
  private final IntList peaks = new IntList();
  private final IntList added = new IntList();
  private int leaves;

  void start(int times) {
    leaves = 2 * Integer.highestOneBit(times);
    peaks.fill(2 * leaves, 0);
    added.fill(2 * leaves, 0);
  }

  /** Changes the count from one time up to another, which is left out. */
  void add(int from, int to, int change) {
    for (int left = from + leaves, right = to + leaves; left < right; left >>= 1, right >>= 1) {
      if (left % 2 == 1) {
        addBelow(left++, change);
      }
      if (right % 2 == 1) {
        addBelow(--right, change);
      }
    }
    updateAbove(from + leaves);
    updateAbove(to - 1 + leaves);
  }

  private void addBelow(int node, int change) {
    peaks.set(node, peaks.get(node) + change);
    added.set(node, added.get(node) + change);
  }

  private void updateAbove(int leaf) {
    for (int node = leaf / 2; node > 0; node /= 2) {
      peaks.set(node, added.get(node) + Math.max(peaks.get(2 * node), peaks.get(2 * node + 1)));
    }
  }

  /** Whether the count is above a limit at any time of a span. */
  boolean exceeds(int from, int to, int limit) {
    return exceeds(1, leaves, from, to, limit);
  }

  /** The span counts from the node's first time. */
  private boolean exceeds(int node, int length, int from, int to, int limit) {
    if (to <= 0 || from >= length || peaks.get(node) <= limit) {
      return false;
    }
    int half = length / 2;
    int rest = limit - added.get(node);
    return (from <= 0 && to >= length)
        || exceeds(2 * node, half, from, to, rest)
        || exceeds(2 * node + 1, half, from - half, to - half, rest);
  }
}
