package dev.wavesmith.dsl.text;

import dev.wavesmith.dsl.syntax.Item;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Reads and writes a field, given as in {@link Piece#bits}, in the bits of an instruction. */
public final class FieldBits {
  private FieldBits() {}

  static List<Integer> of(Item.Range range) {
    return IntStream.rangeClosed(range.low(), range.high()).boxed().toList();
  }

  static int position(int bit) {
    return bit < 0 ? ~bit : bit;
  }

  public static long get(BitSet instruction, List<Integer> field) {
    long value = 0;
    for (int i = 0; i < field.size(); i++) {
      value |= instruction.get(position(field.get(i))) != (field.get(i) < 0) ? 1L << i : 0;
    }
    return value;
  }

  public static void set(BitSet instruction, List<Integer> field, long value) {
    for (int i = 0; i < field.size(); i++) {
      boolean isSet = i < Long.SIZE && (value >>> i & 1) != 0;
      instruction.set(position(field.get(i)), isSet != (field.get(i) < 0));
    }
  }

  /** Sets each bit that a field has. */
  static void mark(BitSet bits, List<Integer> field) {
    field.forEach(bit -> bits.set(position(bit)));
  }

  static boolean allIn(BitSet bits, List<Integer> field) {
    for (int bit : field) {
      if (!bits.get(position(bit))) {
        return false;
      }
    }
    return true;
  }

  public static int[] words(BitSet bits, int count) {
    int[] words = new int[count];
    for (int bit = bits.nextSetBit(0);
        bit >= 0 && bit < count * Integer.SIZE;
        bit = bits.nextSetBit(bit + 1)) {
      words[bit / Integer.SIZE] |= 1 << bit;
    }
    return words;
  }

  public static BitSet ofWords(int[] words) {
    long[] pairs = new long[(words.length + 1) / 2];
    for (int i = 0; i < words.length; i++) {
      pairs[i / 2] |= Integer.toUnsignedLong(words[i]) << (i % 2 * Integer.SIZE);
    }
    return BitSet.valueOf(pairs);
  }
}
