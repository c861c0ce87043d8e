package dev.wavesmith.core.assembly;

import java.util.Arrays;
import java.util.BitSet;

/** Some bits of {@link Words} that are read as one number. */
final class Field {
  static final Field NONE = new Field(new int[0]);

  /**
   * Neighbouring bits of one word.
   *
   * @param mask of the bits in their word
   * @param inverted those of them that are stored inverted
   * @param low where the lowest is in the field's value
   */
  record Run(int word, int shift, int mask, int inverted, int low) {
    /** The run's bits of a value, at their place in the word. */
    int place(long value) {
      return ((int) (value >>> low) << shift ^ inverted) & mask;
    }

    /** The run's bits of a word, at their place in the value. */
    long take(int bits) {
      return Integer.toUnsignedLong((bits & mask) >>> shift) << low;
    }
  }

  final int width;
  final Run[] runs;
  private final int[] positions;

  /** From the value's lowest bit on; the position {@code ~n} is bit n, inverted. */
  Field(int[] positions) {
    this.positions = positions;
    width = positions.length;
    Run[] found = new Run[width];
    int count = 0;
    for (int low = 0, end; low < width; low = end) {
      int first = position(low);
      int mask = 0;
      int inverted = 0;
      end = low;
      do {
        mask |= 1 << position(end);
        inverted |= positions[end] >>> 31 << position(end);
        end++;
      } while (end < width && position(end) == first + end - low && position(end) % 32 != 0);
      found[count++] = new Run(first / 32, first % 32, mask, inverted, low);
    }
    runs = Arrays.copyOf(found, count);
  }

  /** Where a bit of the value is in the instruction. */
  int position(int bit) {
    return positions[bit] < 0 ? ~positions[bit] : positions[bit];
  }

  boolean isEmpty() {
    return width == 0;
  }

  Field part(int low, int count) {
    return new Field(Arrays.copyOfRange(positions, low, low + count));
  }

  BitSet positions() {
    BitSet all = new BitSet();
    for (int bit = 0; bit < width; bit++) {
      all.set(position(bit));
    }
    return all;
  }
}
