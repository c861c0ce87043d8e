package dev.wavesmith.emulator.job;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One allocation. Resources that name the same object see the same bytes on the device. */
public final class Memory {
  private final byte[] bytes;

  /** An allocation of zeros. */
  public Memory(int size) {
    this(new byte[size]);
  }

  /** Uses the array itself, not a copy. */
  public Memory(byte[] bytes) {
    this.bytes = bytes;
  }

  /** The live contents: a device reads them before a run and writes them back after it. */
  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return bytes.length;
  }

  /** A little-endian view of the live contents. */
  public ByteBuffer view() {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
