package dev.wavesmith.compiler.schedule;

import java.util.Arrays;

/** The instructions that wait only for time to pass, in a binary heap with the soonest on top. */
final class Stalled {
  private long[] heap = new long[64];
  private int size;

  /** When the soonest can run; never, if there is none. */
  int soonest() {
    return size == 0 ? Integer.MAX_VALUE : (int) (heap[0] >> Integer.SIZE);
  }

  void add(int at, int time) {
    if (size == heap.length) {
      heap = Arrays.copyOf(heap, 2 * size);
    }
    long entry = (long) time << Integer.SIZE | at;
    int hole = size++;
    for (; hole > 0 && heap[(hole - 1) / 2] > entry; hole = (hole - 1) / 2) {
      heap[hole] = heap[(hole - 1) / 2];
    }
    heap[hole] = entry;
  }

  int removeSoonest() {
    int at = (int) heap[0];
    long entry = heap[--size];
    int hole = 0;
    for (int child = 1; child < size; hole = child, child = 2 * child + 1) {
      child += child + 1 < size && heap[child + 1] < heap[child] ? 1 : 0;
      if (heap[child] > entry) {
        break;
      }
      heap[hole] = heap[child];
    }
    heap[hole] = entry;
    return at;
  }
}
