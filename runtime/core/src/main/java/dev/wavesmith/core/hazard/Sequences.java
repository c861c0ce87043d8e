package dev.wavesmith.core.hazard;

import static dev.wavesmith.core.hazard.EventMatcher.BINDING;
import static dev.wavesmith.core.hazard.EventMatcher.SET;

import java.util.Arrays;

/**
 * The hazards that have begun at some point of a program. Each entry is a header, which says how
 * far one has come and what is left of its expiries, and then the registers that its variables may
 * stand for.
 */
public final class Sequences {
  static final int ENTRY = 1 + BINDING;

  long[] words = new long[4 * ENTRY];
  int end;

  public boolean isEmpty() {
    return end == 0;
  }

  public void clear() {
    end = 0;
  }

  /** Adds those of another path to the same point, and returns whether any was new. */
  public boolean addAll(Sequences other) {
    boolean isChanged = false;
    for (int at = 0; at < other.end; at += ENTRY) {
      isChanged |= add(other.words[at], other.words, at + 1);
    }
    return isChanged;
  }

  /** Entries that differ only in their first variable are one. */
  boolean add(long header, long[] binding, int from) {
    for (int at = 0; at < end; at += ENTRY) {
      if (words[at] == header
          && Arrays.equals(words, at + 1 + SET, at + ENTRY, binding, from + SET, from + BINDING)) {
        long added = 0;
        for (int word = 0; word < SET; word++) {
          added |= binding[from + word] & ~words[at + 1 + word];
          words[at + 1 + word] |= binding[from + word];
        }
        return added != 0;
      }
    }
    if (end == words.length) {
      words = Arrays.copyOf(words, 2 * end);
    }
    words[end] = header;
    System.arraycopy(binding, from, words, end + 1, BINDING);
    end += ENTRY;
    return true;
  }
}
