package dev.wavesmith.emulator.machine;

import dev.wavesmith.compiler.object.CodeObjectWriter;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.emulator.object.Kernel;

/** The registers that a kernel descriptor gives each wave. */
record Allotment(int sgprs, int vgprs, int accumulators) {
  static Allotment of(Kernel kernel) {
    int all =
        (kernel.setting("vgpr_blocks") + 1) * kernel.isa().hardware().entry("entry", "vgpr_block");
    int vgprs = Math.min(all, counted(kernel, "accumulator_offset", all));
    return new Allotment(counted(kernel, "sgpr_blocks", Operand.FIRST_VGPR), vgprs, all - vgprs);
  }

  /** The registers that a field of the kernel descriptor counts, if the processor has it. */
  private static int counted(Kernel kernel, String field, int otherwise) {
    Hardware hardware = kernel.isa().hardware();
    return hardware.descriptor("kernel").has(field)
        ? (kernel.setting(field) + 1) * hardware.entry(CodeObjectWriter.BLOCKS, field)
        : otherwise;
  }
}
