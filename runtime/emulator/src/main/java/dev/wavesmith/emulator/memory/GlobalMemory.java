package dev.wavesmith.emulator.memory;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.job.Memory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The address space of one dispatch. Regions lie far apart, so a stray access hits none. */
public final class GlobalMemory {
  private static final int SLOT_SHIFT = 34;
  private static final int MAX_REGIONS = 8000;

  /** Each region crosses a multiple of 4 GiB, which shows up a lost carry in an address. */
  private static final long START_IN_SLOT = 0xffff_ff00L;

  private final List<Region> regions = new ArrayList<>();
  private final Map<Memory, Long> addresses = new HashMap<>();

  /** Gives a region an address, which is a multiple of 256. */
  public long map(Region region) {
    if (regions.size() == MAX_REGIONS) {
      throw new UnsupportedFeatureException(
          "a dispatch can reach at most " + MAX_REGIONS + " allocations");
    }
    regions.add(region);
    return (long) regions.size() << SLOT_SHIFT | START_IN_SLOT;
  }

  /** The address of an allocation, which is mapped when it is first asked for. */
  public long addressOf(Memory memory) {
    return addresses.computeIfAbsent(
        memory, unused -> map(Region.writable("the nearest allocation", memory.bytes())));
  }

  public long load(long address, int count) {
    return regionAt(address).load(offset(address), count);
  }

  public void store(long address, int count, long value) {
    regionAt(address).store(offset(address), count, value);
  }

  private Region regionAt(long address) {
    long slot = (address >>> SLOT_SHIFT) - 1;
    if (slot < 0 || slot >= regions.size()) {
      throw new DeviceFault("the address 0x%x is outside all memory".formatted(address));
    }
    return regions.get((int) slot);
  }

  private static long offset(long address) {
    return (address & ((1L << SLOT_SHIFT) - 1)) - START_IN_SLOT;
  }
}
