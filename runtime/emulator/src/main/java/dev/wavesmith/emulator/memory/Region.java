package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.job.DeviceFault;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Little-endian bytes that a shader can reach. An access outside them is a fault. */
public final class Region {
  private static final VarHandle DWORD =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private final String name;
  private final byte[] bytes;
  private final int firstWritable;
  private final long writableEnd;

  /** A last dword that is only partly there reads as zero beyond the end. */
  private final long limit;

  private Region(String name, byte[] bytes, int firstWritable, long writableEnd) {
    this.name = name;
    this.bytes = bytes;
    this.firstWritable = firstWritable;
    this.writableEnd = writableEnd;
    limit = (bytes.length + 3L) & ~3;
  }

  /** Uses the array itself. */
  public static Region writable(String name, byte[] bytes) {
    return new Region(name, bytes, 0, Long.MAX_VALUE);
  }

  public static Region readOnly(String name, byte[] bytes) {
    return new Region(name, bytes, 0, 0);
  }

  public static Region partlyWritable(String name, byte[] bytes, int first, int count) {
    return new Region(name, bytes, first, (long) first + count);
  }

  /** Stands for something that code may have the address of, but must not use. */
  public static Region absent(String name) {
    return readOnly(name + ", which the emulator does not provide", new byte[0]);
  }

  public byte[] bytes() {
    return bytes;
  }

  public long load(long offset, int count) {
    int present = present(offset, count);
    if (present == Integer.BYTES) {
      return Integer.toUnsignedLong((int) DWORD.get(bytes, (int) offset));
    }
    long value = 0;
    for (int i = present - 1; i >= 0; i--) {
      value = value << Byte.SIZE | Byte.toUnsignedLong(bytes[(int) offset + i]);
    }
    return value;
  }

  public void store(long offset, int count, long value) {
    int present = present(offset, count);
    if (offset < firstWritable || offset + count > writableEnd) {
      throw new DeviceFault("it writes to " + name + ", which is read-only");
    } else if (present == Integer.BYTES) {
      DWORD.set(bytes, (int) offset, (int) value);
      return;
    }
    for (int i = 0; i < present; i++) {
      bytes[(int) offset + i] = (byte) (value >> (i * Byte.SIZE));
    }
  }

  private int present(long offset, int count) {
    if (offset < 0 || offset > limit - count) {
      throw new DeviceFault(
          "an access of %d bytes at offset %d is outside %s (%d bytes)"
              .formatted(count, offset, name, bytes.length));
    }
    return (int) Math.min(count, bytes.length - offset);
  }
}
