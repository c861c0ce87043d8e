package dev.wavesmith.compiler.finish;

import java.util.ArrayList;
import java.util.List;

/** Where each encoded instruction lies, and what it came from. The last one starts the padding. */
public final class Listing {
  /** An instruction, {@code offset} bytes into the code. */
  public record Entry(int offset, int opcode, int origin, int line) {}

  private final List<Entry> entries = new ArrayList<>();

  /** The assembler lays code out more than once, so an entry replaces those from its offset on. */
  void add(int offset, int opcode, int origin, int line) {
    while (!entries.isEmpty() && entries.get(entries.size() - 1).offset() >= offset) {
      entries.remove(entries.size() - 1);
    }
    entries.add(new Entry(offset, opcode, origin, line));
  }

  public List<Entry> entries() {
    return entries;
  }
}
