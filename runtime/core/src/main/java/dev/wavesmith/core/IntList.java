package dev.wavesmith.core;

import java.util.Arrays;

/** A growing list of ints whose storage is kept when it is cleared. */
public final class IntList {
  private static final int FIRST_CAPACITY = 32;
  private static final int SMALL = 8192;

  private int[] items = new int[FIRST_CAPACITY];
  private int size;

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public int get(int index) {
    return items[index];
  }

  public void set(int index, int item) {
    items[index] = item;
  }

  public int last() {
    return items[size - 1];
  }

  /** Appends an item and returns its index. */
  public int add(int item) {
    if (size == items.length) {
      grow();
    }
    items[size] = item;
    return size++;
  }

  /** Small lists grow fast: the JIT leaves a method out of its callers only while it is rare. */
  private void grow() {
    int capacity = size < SMALL ? Math.min(SMALL, 16 * size) : 2 * size;
    items = Arrays.copyOf(items, capacity);
  }

  public int removeLast() {
    return items[--size];
  }

  /** Keeps the first items. */
  public void truncate(int kept) {
    size = kept;
  }

  public void clear() {
    size = 0;
  }

  /** Makes this a list of {@code count} equal items, and returns its storage. */
  public int[] fill(int count, int item) {
    if (count > items.length) {
      items = new int[count + count / 2];
    }
    Arrays.fill(items, 0, count, item);
    size = count;
    return items;
  }

  /** The storage, which may be longer than the list and is replaced when the list grows. */
  public int[] array() {
    return items;
  }
}
