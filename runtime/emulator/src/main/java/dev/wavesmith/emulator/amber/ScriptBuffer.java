package dev.wavesmith.emulator.amber;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.ImageInfo.Dimension;
import dev.wavesmith.emulator.amber.Layout.Slot;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Scalar;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** A {@code BUFFER} or an {@code IMAGE} of a script. */
final class ScriptBuffer {
  /** A dispatch copies an image, with padding and further levels. */
  private static final int COPIES_OF_AN_IMAGE = 3;

  /** The extent of an image. */
  record Shape(Dimension dimension, int width, int height, int depth, int mipLevels, int samples) {}

  private final String name;
  private final Layout layout;
  private final MemoryBudget budget;
  private final Memory samples = new Memory(0);
  private Memory memory = new Memory(0);
  private @Nullable Shape shape;

  ScriptBuffer(String name, Layout layout, MemoryBudget budget) {
    this.budget = budget;
    this.name = name;
    this.layout = layout;
  }

  String name() {
    return name;
  }

  Layout layout() {
    return layout;
  }

  Memory memory() {
    return memory;
  }

  int elements() {
    return memory.size() / layout.stride();
  }

  /** How many numbers it holds. */
  int values() {
    return elements() * layout.slots().size();
  }

  boolean isImage() {
    return shape != null;
  }

  Shape shape() {
    if (shape == null) {
      throw new ScriptFailure("'" + name + "' is not an image: it has no WIDTH");
    }
    return shape;
  }

  void allocate(Shape shape) {
    this.shape = shape;
    allocate((double) shape.width() * shape.height() * shape.depth());
  }

  void allocate(double elements) {
    budget.take(elements * layout.stride() * (isImage() ? COPIES_OF_AN_IMAGE : 1));
    memory = new Memory((int) (elements * layout.stride()));
  }

  /** Gives a buffer that was declared without a size the size of another. */
  void sizeLike(ScriptBuffer other) {
    if (memory.size() == 0) {
      shape = other.shape;
      allocate(other.elements());
    }
  }

  void requireSameTypeAndSize(ScriptBuffer other) {
    if (!layout.slots().equals(other.layout.slots()) || layout.stride() != other.layout.stride()) {
      throw new ScriptFailure("'" + name + "' and '" + other.name + "' differ in type");
    }
    if (elements() != other.elements()) {
      throw new ScriptFailure("'" + name + "' and '" + other.name + "' differ in size");
    }
  }

  Scalar type(int index) {
    return layout.slot(index).type();
  }

  long bits(int index) {
    Slot slot = layout.slot(index);
    return slot.type().read(memory, slot.offset());
  }

  double value(int index) {
    return type(index).decode(bits(index));
  }

  void set(int index, long bits) {
    Slot slot = layout.slot(index);
    slot.type().write(memory, slot.offset(), bits);
  }

  /** Names a number and its value, for a message. */
  String describe(int index) {
    return name
        + " at byte "
        + layout.slot(index).offset()
        + " is "
        + type(index).format(bits(index));
  }

  String format() {
    if (layout.format().isEmpty()) {
      throw new ScriptFailure("the type of '" + name + "' is not that of a texel");
    }
    return layout.format();
  }

  Image image(int baseMipLevel) {
    Shape s = shape();
    if (baseMipLevel >= s.mipLevels()) {
      throw new ScriptFailure("'" + name + "' has no mip level " + baseMipLevel);
    }
    ImageInfo info;
    try {
      info =
          new ImageInfo(
              format(),
              s.dimension(),
              false,
              s.width(),
              s.height(),
              s.depth(),
              1,
              s.mipLevels(),
              s.samples());
    } catch (IllegalArgumentException impossible) {
      throw new ScriptFailure("'" + name + "' is no image: " + impossible.getMessage());
    }
    // As in Amber, every level takes its texels from the start of the buffer, and samples take
    // none.
    Memory texels = s.samples() > 1 ? samples : memory;
    return new Image(info, Collections.nCopies(s.mipLevels(), texels), baseMipLevel);
  }
}
