package dev.wavesmith.emulator.texture;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;

/** What a buffer's descriptor says to an access by index. */
final class TexelBuffer extends Texels {
  private final long base;
  private final long stride;
  private final long count;

  TexelBuffer(Hardware hardware, byte[] descriptor) {
    super(hardware, hardware.descriptor("buffer"), descriptor);
    Layout layout = hardware.descriptor("buffer");
    base = layout.get(descriptor, "base");
    stride = layout.get(descriptor, "stride");
    count = layout.get(descriptor, "size");
  }

  @Override
  long address(int[] place) {
    long index = Integer.toUnsignedLong(place[0]);
    return index < count ? base + index * stride : OUTSIDE;
  }
}
