package dev.wavesmith.emulator.amber;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.job.Scalar;
import java.util.List;

/**
 * Where the numbers of one element of a buffer lie.
 *
 * @param size up to the end of the last member, which is where a following member may start
 * @param format the image format of such texels, or empty if there is none
 */
record Layout(List<Slot> slots, int size, int alignment, String format) {
  private static final int MAX_SLOTS = 1 << 20;
  static final int MAX_SIZE = 1 << 26;

  /** One number. */
  record Slot(int offset, Scalar type) {}

  /** The distance from one element to the next. */
  int stride() {
    return roundUp(size, alignment);
  }

  /** The number with this index, in a run of elements. */
  Slot slot(int index) {
    Slot slot = slots.get(index % slots.size());
    return new Slot(index / slots.size() * stride() + slot.offset(), slot.type());
  }

  /** Appends the slots as they are when the element starts at {@code offset}. */
  void placeAt(long offset, List<Slot> into) {
    if (into.size() + slots.size() > MAX_SLOTS || offset + size > MAX_SIZE) {
      throw new UnsupportedFeatureException(
          "a type of more than " + MAX_SLOTS + " numbers or " + MAX_SIZE + " bytes");
    }
    for (Slot slot : slots) {
      into.add(new Slot((int) offset + slot.offset(), slot.type()));
    }
  }

  static int roundUp(int value, int multiple) {
    return (value + multiple - 1) / multiple * multiple;
  }
}
