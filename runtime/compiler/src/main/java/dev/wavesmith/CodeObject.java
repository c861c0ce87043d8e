package dev.wavesmith;

import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.compiler.opt.SlotNumbering;
import java.util.List;

/** A compiled shader, or the kernels of a module, as an AMDHSA code object of version 5. */
public final class CodeObject {
  private final byte[] elf;
  private final List<ArgumentLayout> layouts;

  CodeObject(byte[] elf, List<ArgumentLayout> layouts) {
    this.elf = elf;
    this.layouts = layouts;
  }

  /** A copy of the ELF file's bytes. */
  public byte[] elf() {
    return elf.clone();
  }

  /** One for a shader; an OpenCL module's kernels are in the module's order. */
  public List<KernelInfo> kernels() {
    return layouts.stream().map(KernelInfo::new).toList();
  }

  /** The images and samplers of its OpenCL kernels; none for a shader. */
  public List<Slot> slots() {
    return layouts.stream()
        .map(ArgumentLayout::shader)
        .filter(shader -> shader.kernel() != null)
        .flatMap(kernel -> SlotNumbering.slots(kernel).stream())
        .toList();
  }
}
