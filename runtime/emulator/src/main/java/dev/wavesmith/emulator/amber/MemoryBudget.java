package dev.wavesmith.emulator.amber;

import dev.wavesmith.UnsupportedFeatureException;

/** The memory that is left for one script's buffers, types and files. */
final class MemoryBudget {
  private static final int BYTES = 1 << 28;

  private int left = BYTES;

  int left() {
    return left;
  }

  /** The count is a double because a product of extents may overflow every integer type. */
  void take(double bytes) {
    if (bytes > left) {
      throw new UnsupportedFeatureException("a script that needs more than " + BYTES + " bytes");
    }
    left -= (int) bytes;
  }
}
