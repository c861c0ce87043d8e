package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.FlowBuilder;
import dev.wavesmith.core.nir.Nir;

/**
 * Turns assignments into SSA values while structured code is rebuilt. A slot holds a scalar of a
 * local variable, or a value that is used outside its construct.
 */
final class Slots {
  private final FlowBuilder builder;
  private final IntList widths = new IntList();
  private final IntList current = new IntList();

  /** For each slot, the scope that has logged its earlier value. */
  private final IntList loggedIn = new IntList();

  /** Triples of a slot, its earlier value, and its earlier entry in {@link #loggedIn}. */
  private final IntList log = new IntList();

  private final IntList seen = new IntList();
  private final IntList column = new IntList();
  private final IntList joined = new IntList();
  private final IntList matrix = new IntList();
  private final IntList row = new IntList();
  private int scope;
  private int stamps;

  Slots(FlowBuilder builder) {
    this.builder = builder;
  }

  void clear() {
    for (IntList list : new IntList[] {widths, current, loggedIn, log, seen, column}) {
      list.clear();
    }
    scope = 0;
    stamps = 0;
  }

  int count() {
    return widths.size();
  }

  /** Adds a slot whose value is undefined; a width of 0 can be set later. */
  int add(int width) {
    current.add(Nir.NONE);
    loggedIn.add(0);
    seen.add(0);
    column.add(0);
    return widths.add(width);
  }

  int width(int slot) {
    return widths.get(slot);
  }

  void setWidth(int slot, int width) {
    widths.set(slot, width);
  }

  int read(int slot) {
    int value = current.get(slot);
    return value == Nir.NONE ? builder.undefined(widths.get(slot)) : value;
  }

  void write(int slot, int value) {
    if (loggedIn.get(slot) != scope) {
      log.add(slot);
      log.add(current.get(slot));
      log.add(loggedIn.get(slot));
      loggedIn.set(slot, scope);
    }
    current.set(slot, value);
  }

  /** Enters a construct, and returns the mark that the other methods take. */
  int enter() {
    log.add(-1);
    log.add(0);
    log.add(scope);
    scope = ++stamps;
    return log.size();
  }

  /**
   * Appends to {@code edges} the number of slots changed since a mark, then each with its value.
   */
  void recordEdge(int mark, IntList edges) {
    int countAt = edges.add(0);
    int stamp = ++stamps;
    for (int at = mark; at < log.size(); at += 3) {
      int slot = log.get(at);
      if (slot >= 0 && seen.get(slot) != stamp) {
        seen.set(slot, stamp);
        edges.add(slot);
        edges.add(current.get(slot));
      }
    }
    edges.set(countAt, (edges.size() - countAt) / 2);
  }

  /** Goes back to the values at the start of the innermost construct. */
  void undo(int mark) {
    while (log.size() > mark) {
      int earlierScope = log.removeLast();
      int value = log.removeLast();
      int slot = log.removeLast();
      loggedIn.set(slot, earlierScope);
      current.set(slot, value);
    }
  }

  /** Leaves the construct that the builder has just ended, joining the values of its edges. */
  void leave(int mark, IntList edges, int edgeCount) {
    undo(mark);
    scope = log.get(mark - 1);
    log.truncate(mark - 3);
    joined.clear();
    matrix.clear();
    int stamp = ++stamps;
    for (int edge = 0, at = 0; edge < edgeCount; edge++) {
      for (int left = edges.get(at++); left > 0; left--, at += 2) {
        int slot = edges.get(at);
        if (seen.get(slot) != stamp) {
          seen.set(slot, stamp);
          column.set(slot, joined.add(slot));
          int atEntry = read(slot);
          for (int i = 0; i < edgeCount; i++) {
            matrix.add(atEntry);
          }
        }
        matrix.set(column.get(slot) * edgeCount + edge, edges.get(at + 1));
      }
    }
    int[] values = row.fill(edgeCount, 0);
    for (int i = 0; i < joined.size(); i++) {
      System.arraycopy(matrix.array(), i * edgeCount, values, 0, edgeCount);
      write(joined.get(i), builder.phi(values, edgeCount));
    }
  }
}
