package dev.wavesmith.compiler.resource;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.ImageLayout;
import dev.wavesmith.core.machine.Hardware;

/** Lays an image out by a processor's table. */
final class LinearLayout extends ImageLayout {
  private static final String TABLE = "image_layout";

  private final int texelBytes;
  private final long[] rowBytes;
  private final long[] levelStarts;
  private final long sliceBytes;
  private final int slices;

  LinearLayout(Hardware hardware, ImageInfo image) {
    texelBytes = TexelFormat.named(image.format()).bytes() * image.samples();
    slices = image.slicesAt(0);
    rowBytes = new long[image.levels()];
    levelStarts = new long[image.levels()];
    boolean sharesWidth = hardware.entry(TABLE, "levels_share_width") != 0;
    boolean isSmallestFirst = hardware.entry(TABLE, "smallest_level_first") != 0;
    long end = 0;
    for (int i = 0; i < image.levels(); i++) {
      int level = isSmallestFirst ? image.levels() - 1 - i : i;
      long used = halved(image.width(), sharesWidth ? 0 : level) * texelBytes;
      rowBytes[level] = roundedUp(used, hardware.entry(TABLE, "row_bytes"));
      levelStarts[level] = end;
      end +=
          roundedUp(used, hardware.entry(TABLE, "level_row_bytes")) * halved(image.height(), level);
    }
    sliceBytes = end;
  }

  private static long halved(int size, int times) {
    return ((size - 1L) >> times) + 1;
  }

  private static long roundedUp(long bytes, int step) {
    return (bytes + step - 1) / step * step;
  }

  @Override
  public long bytes() {
    return sliceBytes * slices;
  }

  @Override
  public long sliceBytes() {
    return sliceBytes;
  }

  @Override
  public long rowBytes(int level) {
    return rowBytes[level];
  }

  @Override
  public long offset(int level, int x, int y, int slice) {
    return slice * sliceBytes + levelStarts[level] + y * rowBytes[level] + (long) x * texelBytes;
  }
}
