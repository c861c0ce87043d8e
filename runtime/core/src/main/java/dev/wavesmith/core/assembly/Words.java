package dev.wavesmith.core.assembly;

/**
 * The bits of one instruction, and which of them are settled. A field is an array of positions,
 * from its lowest bit; the position {@code ~n} is bit n, inverted.
 */
final class Words {
  /** The word of the literal, after the most that a format can have. */
  static final int LITERAL = 5;

  /** Is 1 in wave64, so that the wave size can be asked like a field. */
  static final int WAVE64 = 6;

  static final int COUNT = 7;

  final int[] values = new int[COUNT];
  final int[] settled = new int[COUNT];

  long get(int[] bits) {
    return get(bits, 0, bits.length);
  }

  long get(int[] bits, int from, int count) {
    long value = 0;
    for (int i = 0; i < count; i++) {
      int bit = bits[from + i];
      int at = bit < 0 ? ~bit : bit;
      value |= (long) ((values[at >> 5] >>> at ^ bit >>> 31) & 1) << i;
    }
    return value;
  }

  /** Settles a field, and returns false if that would change a settled bit. */
  boolean set(int[] bits, long value) {
    return set(bits, 0, bits.length, value);
  }

  boolean set(int[] bits, int from, int count, long value) {
    for (int i = 0; i < count; i++) {
      int bit = bits[from + i];
      int at = bit < 0 ? ~bit : bit;
      if (!set(at >> 5, 1 << at, ((int) (value >>> i) ^ bit >>> 31) << at)) {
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
  void suggest(int[] bits, long value) {
    for (int i = 0; i < bits.length; i++) {
      int at = bits[i] < 0 ? ~bits[i] : bits[i];
      int wanted = ((int) (value >>> i) ^ bits[i] >>> 31) << at;
      values[at >> 5] ^= (values[at >> 5] ^ wanted) & 1 << at & ~settled[at >> 5];
    }
  }

  /** Which bits of a field are settled. */
  long settledIn(int[] bits) {
    long mask = 0;
    for (int i = 0; i < bits.length; i++) {
      int at = bits[i] < 0 ? ~bits[i] : bits[i];
      mask |= (long) (settled[at >> 5] >>> at & 1) << i;
    }
    return mask;
  }

  void copyFrom(Words other) {
    System.arraycopy(other.values, 0, values, 0, COUNT);
    System.arraycopy(other.settled, 0, settled, 0, COUNT);
  }
}
