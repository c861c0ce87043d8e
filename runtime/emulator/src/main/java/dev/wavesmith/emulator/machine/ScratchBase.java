package dev.wavesmith.emulator.machine;

import dev.wavesmith.compiler.object.EntryAbi;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.memory.Region;
import dev.wavesmith.emulator.object.Kernel;
import java.util.List;

/** Where a wave says that its scratch memory is, on a processor that leaves that to the code. */
final class ScratchBase {
  private static final String DESCRIPTOR = "scratch_descriptor";

  /** The switches of the kernel descriptor whose registers this fills. */
  static final List<String> SWITCHES =
      List.of(EntryAbi.SCRATCH_BASE, EntryAbi.USES_SCRATCH, DESCRIPTOR);

  // Their sum carries into the high dword, so code that adds only the low ones is caught.
  private static final long QUEUE_BASE = 0x7f31_ffff_0000L;
  private static final int WAVE_OFFSET = 0x2_4000;

  final Region setting = Region.writable("the scratch base", new byte[Long.BYTES]);

  /** Gives a new wave the parts of the address that its kernel asks for. */
  void start(Kernel kernel, Wave wave) {
    Hardware hardware = kernel.isa().hardware();
    boolean isArchitected = hardware.features().contains("architected_scratch");
    setting.store(0, Long.BYTES, isArchitected ? QUEUE_BASE + WAVE_OFFSET : 0);
    if (!isArchitected) {
      fill(kernel, wave, EntryAbi.SCRATCH_BASE, Long.SIZE, QUEUE_BASE);
      fill(kernel, wave, EntryAbi.USES_SCRATCH, Integer.SIZE, WAVE_OFFSET);
    }
    if (hasDescriptor(kernel)) {
      Layout layout = hardware.descriptor("interleaved_buffer");
      Region descriptor = Region.readOnly(DESCRIPTOR, layout.create());
      layout.set(descriptor.bytes(), "base", QUEUE_BASE);
      int first = EntryAbi.sgprOf(hardware, kernel.descriptor(), DESCRIPTOR);
      for (int i = 0; i < layout.bytes() / Integer.BYTES; i++) {
        wave.sgprs[first + i] = descriptor.load((long) i * Integer.BYTES, Integer.BYTES);
      }
    }
  }

  /** Whether a kernel gets a buffer descriptor for its scratch memory. */
  static boolean hasDescriptor(Kernel kernel) {
    return kernel.isa().hardware().descriptor("kernel").has(DESCRIPTOR)
        && kernel.setting(DESCRIPTOR) != 0;
  }

  /**
   * Whether a global address is in the wave's scratch memory, where the lanes' dwords alternate.
   */
  static boolean isInterleaved(long address) {
    return (address - QUEUE_BASE - WAVE_OFFSET) >>> Integer.SIZE == 0;
  }

  static int laneAt(long address, int waveSize) {
    return (int) ((address - QUEUE_BASE - WAVE_OFFSET) / Integer.BYTES % waveSize);
  }

  /** Where such an address lies in its lane's memory. */
  static long offsetAt(long address, int waveSize) {
    long offset = address - QUEUE_BASE - WAVE_OFFSET;
    return offset / Integer.BYTES / waveSize * Integer.BYTES + offset % Integer.BYTES;
  }

  private static void fill(Kernel kernel, Wave wave, String name, int width, long value) {
    if (kernel.setting(name) != 0) {
      wave.setScalar(
          EntryAbi.sgprOf(kernel.isa().hardware(), kernel.descriptor(), name), width, value);
    }
  }

  void requireSetUp() {
    if (setting.load(0, Long.BYTES) != QUEUE_BASE + WAVE_OFFSET) {
      throw new DeviceFault(
          "the wave has not set the base of its scratch memory to the queue's base plus its own offset");
    }
  }
}
