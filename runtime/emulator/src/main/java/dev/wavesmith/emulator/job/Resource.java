package dev.wavesmith.emulator.job;

import java.util.Objects;

/** What one descriptor points at. */
public sealed interface Resource
    permits Resource.Buffer,
        Resource.TexelBuffer,
        Resource.Combined,
        Resource.Null,
        Image,
        Sampler {

  /** {@code range} bytes from {@code offset} on; access is bounds-checked against the range. */
  record Buffer(Memory memory, int offset, int range) implements Resource {
    public Buffer {
      Objects.checkFromIndexSize(offset, range, memory.size());
    }

    /** The whole allocation. */
    public Buffer(Memory memory) {
      this(memory, 0, memory.size());
    }
  }

  /** Texels of a format that is named as in {@link Image#format}. */
  record TexelBuffer(Memory memory, String format, int texels) implements Resource {}

  /** An image with its sampler. */
  record Combined(Image image, Sampler sampler) implements Resource {}

  /** A null descriptor, which may stand for any buffer or image. */
  record Null() implements Resource {}
}
