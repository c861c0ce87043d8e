package dev.wavesmith.emulator.memory;

import java.util.SplittableRandom;

/** What registers and memory hold before they are written. It is the same in every run. */
public final class Junk {
  private static final int POOL = 4096;

  /** Shares no factor with the pool's size, so that neighbours start at different places. */
  private static final int STRIDE = 67;

  private static final byte[] BYTES = new byte[2 * POOL];
  private static final long[] DWORDS;

  static {
    SplittableRandom random = new SplittableRandom(1);
    random.nextBytes(BYTES);
    DWORDS = random.longs(2 * POOL, 0, 1L << Integer.SIZE).toArray();
  }

  private int next;

  public void fill(byte[] bytes) {
    for (int at = 0; at < bytes.length; at += POOL) {
      System.arraycopy(BYTES, advance(), bytes, at, Math.min(POOL, bytes.length - at));
    }
  }

  /** Gives each item 32 bits. */
  public void fill(long[] dwords) {
    System.arraycopy(DWORDS, advance(), dwords, 0, dwords.length);
  }

  private int advance() {
    next = (next + STRIDE) % POOL;
    return next;
  }
}
