package dev.wavesmith.emulator.job;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * The push constants of a dispatch. Bytes that the shader declares beyond them are zero.
 *
 * @param addresses by byte offset, the allocations whose 64-bit device addresses go there
 */
public record PushConstants(Memory data, Map<Integer, Memory> addresses) {
  public static final PushConstants NONE = new PushConstants(new Memory(0));

  public PushConstants {
    addresses = Map.copyOf(addresses);
  }

  public PushConstants(Memory data) {
    this(data, Map.of());
  }

  /** The bytes as the shader sees them, given where the device has put each allocation. */
  public byte[] resolve(ToLongFunction<Memory> addressOf) {
    Memory resolved = new Memory(data.bytes().clone());
    ByteBuffer view = resolved.view();
    addresses.forEach((offset, memory) -> view.putLong(offset, addressOf.applyAsLong(memory)));
    return resolved.bytes();
  }
}
