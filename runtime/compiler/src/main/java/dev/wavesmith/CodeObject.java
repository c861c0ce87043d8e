package dev.wavesmith;

import java.util.List;

/** A compiled shader, or the kernels of a module, as an AMDHSA code object of version 5. */
public final class CodeObject {
  private final byte[] elf;
  private final List<Slot> slots;

  CodeObject(byte[] elf, List<Slot> slots) {
    this.elf = elf;
    this.slots = slots;
  }

  /** The images and samplers of its OpenCL kernels; none for a shader. */
  public List<Slot> slots() {
    return slots;
  }

  /** A copy of the ELF file's bytes. */
  public byte[] elf() {
    return elf.clone();
  }
}
