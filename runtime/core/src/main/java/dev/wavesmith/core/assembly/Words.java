package dev.wavesmith.core.assembly;

/** The bits of one instruction, and which of them are settled. */
final class Words {
  /** The word of the literal, after the most that a format can have. */
  static final int LITERAL = 5;

  /** Is 1 in wave64, so that the wave size can be asked like a field. */
  static final int WAVE64 = 6;

  static final int COUNT = 7;

  final int[] values = new int[COUNT];
  final int[] settled = new int[COUNT];

  long get(Field field) {
    long value = 0;
    for (Field.Run run : field.runs) {
      value |= run.take(values[run.word()] ^ run.inverted());
    }
    return value;
  }

  /** Settles a field, and returns false if that would change a settled bit. */
  boolean set(Field field, long value) {
    for (Field.Run run : field.runs) {
      if (!set(run.word(), run.mask(), run.place(value))) {
        return false;
      }
    }
    return true;
  }

  boolean set(int word, int mask, int value) {
    int changed = (values[word] ^ value) & mask;
    if ((changed & settled[word]) != 0) {
      return false;
    }
    values[word] ^= changed;
    settled[word] |= mask;
    return true;
  }

  /** Gives the bits of a field that are not settled a value. */
  void suggest(Field field, long value) {
    for (Field.Run run : field.runs) {
      int word = run.word();
      values[word] ^= (values[word] ^ run.place(value)) & run.mask() & ~settled[word];
    }
  }

  /** Which bits of a field are settled. */
  long settledIn(Field field) {
    long mask = 0;
    for (Field.Run run : field.runs) {
      mask |= run.take(settled[run.word()]);
    }
    return mask;
  }

  void copyFrom(Words other) {
    System.arraycopy(other.values, 0, values, 0, COUNT);
    System.arraycopy(other.settled, 0, settled, 0, COUNT);
  }
}
