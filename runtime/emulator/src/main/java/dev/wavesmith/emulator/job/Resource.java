package dev.wavesmith.emulator.job;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.Sampler;
import java.util.Objects;

/** What one descriptor points at. */
public sealed interface Resource
    permits Resource.Buffer,
        Resource.TexelBuffer,
        Resource.Combined,
        Resource.Null,
        Resource.Sampling,
        Image {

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

  /** Texels of a format that is named as in {@link ImageInfo}. */
  record TexelBuffer(Memory memory, String format, int texels) implements Resource {}

  /** A sampler on its own. */
  record Sampling(Sampler sampler) implements Resource {}

  /** An image with its sampler. */
  record Combined(Image image, Sampler sampler) implements Resource {}

  /** A null descriptor, which may stand for any buffer or image. */
  record Null() implements Resource {}
}
