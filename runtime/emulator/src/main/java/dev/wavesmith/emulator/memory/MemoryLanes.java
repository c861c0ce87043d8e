package dev.wavesmith.emulator.memory;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.tools.Lanes;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.texture.TextureUnit;
import dev.wavesmith.generated.nir.Space;

/** Lanes that reach a dispatch's global memory and a workgroup's shared memory. */
public abstract class MemoryLanes extends Lanes {
  private final GlobalMemory global;
  private final TextureUnit textures;
  private final Region shared;
  private final int sharedAlignment;

  /** An access to shared memory must be aligned to its size, or to {@code sharedAlignment}. */
  protected MemoryLanes(
      Hardware hardware, GlobalMemory global, Region shared, int sharedAlignment) {
    textures = new TextureUnit(hardware, global::load);
    this.global = global;
    this.shared = shared;
    this.sharedAlignment = sharedAlignment;
  }

  /** What a lane reaches in any other {@link Space}. */
  protected abstract Region region(int space, int lane);

  /** Reads global memory, into which a subclass may map more. */
  protected long loadGlobal(long address, int bytes) {
    return global.load(address, bytes);
  }

  protected void storeGlobal(long address, int bytes, long value) {
    global.store(address, bytes, value);
  }

  @Override
  public final long load(int lane, int space, long address, int bytes, int accessBytes) {
    return space == Space.GLOBAL_SPACE
        ? loadGlobal(address, bytes)
        : local(lane, space, address, accessBytes).load(address, bytes);
  }

  @Override
  public final void store(
      int lane, int space, long address, int bytes, int accessBytes, long value) {
    if (space == Space.GLOBAL_SPACE) {
      storeGlobal(address, bytes, value);
    } else {
      local(lane, space, address, accessBytes).store(address, bytes, value);
    }
  }

  @Override
  public final long texels(String function, int part, long... dwords) {
    return textures.call(function, part, dwords);
  }

  private Region local(int lane, int space, long address, int accessBytes) {
    if (space != Space.SHARED_SPACE) {
      return region(space, lane);
    }
    int alignment = Math.min(Integer.highestOneBit(2 * accessBytes - 1), sharedAlignment);
    if (accessBytes > 0 && (address & (alignment - 1)) != 0) {
      throw new DeviceFault(
          "an access of %d bytes at offset %d of shared memory is not aligned to %d"
              .formatted(accessBytes, address, alignment));
    }
    return shared;
  }
}
