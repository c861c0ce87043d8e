package dev.wavesmith.emulator.memory;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.ImageLayout;
import dev.wavesmith.compiler.resource.TexelFormat;
import dev.wavesmith.emulator.job.Image;
import java.util.BitSet;

/** A copy of a job's image in the processor's layout, with junk between its rows. */
final class PlacedImage {

  final long address;
  final BitSet writtenLevels = new BitSet();

  private final Image image;
  private final ImageLayout layout;
  private final byte[] bytes;

  PlacedImage(Image image, ImageLayout layout, GlobalMemory memory) {
    this.image = image;
    this.layout = layout;
    bytes = new byte[(int) layout.bytes()];
    new Junk().fill(bytes);
    for (int level = 0; level < image.info().levels(); level++) {
      copy(level, true);
    }
    address = memory.map(Region.writable("the nearest image", bytes));
  }

  void copyBack() {
    writtenLevels.stream().forEach(level -> copy(level, false));
  }

  private void copy(int level, boolean inward) {
    ImageInfo info = image.info();
    byte[] packed = image.levels().get(level).bytes();
    int rowBytes = info.widthAt(level) * info.samples() * TexelFormat.named(info.format()).bytes();
    int height = info.heightAt(level);
    for (int row = 0;
        row < height * info.slicesAt(level) && row * rowBytes < packed.length;
        row++) {
      int placed = (int) layout.offset(level, 0, row % height, row / height);
      int count = Math.min(rowBytes, packed.length - row * rowBytes);
      if (inward) {
        System.arraycopy(packed, row * rowBytes, bytes, placed, count);
      } else {
        System.arraycopy(bytes, placed, packed, row * rowBytes, count);
      }
    }
  }
}
