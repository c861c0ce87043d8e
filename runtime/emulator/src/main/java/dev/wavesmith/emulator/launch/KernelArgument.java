package dev.wavesmith.emulator.launch;

import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Resource;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What a caller passes for one of a kernel's own arguments. */
public sealed interface KernelArgument {
  /** A pointer to global or constant memory, which the kernel changes in place. */
  record Buffer(Memory memory) implements KernelArgument {}

  /** A pointer to so many bytes of each workgroup's shared memory. */
  record Local(int bytes) implements KernelArgument {}

  /** The bytes of the argument itself, little-endian. */
  record Value(Memory bytes) implements KernelArgument {}

  /** An image, a texel buffer or a sampler. The kernel changes an image's texels in place. */
  record Described(Resource resource) implements KernelArgument {}

  /** Uses the array itself. */
  static KernelArgument buffer(byte[] bytes) {
    return new Buffer(new Memory(bytes));
  }

  static KernelArgument value(byte[] bytes) {
    return new Value(new Memory(bytes));
  }

  static KernelArgument value(int value) {
    return value(
        ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(value).array());
  }
}
