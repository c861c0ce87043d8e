package dev.wavesmith;

/** A compiled kernel, as an AMDHSA code object of version 5. */
public final class CodeObject {
  private final byte[] elf;

  CodeObject(byte[] elf) {
    this.elf = elf;
  }

  /** A copy of the ELF file's bytes. */
  public byte[] elf() {
    return elf.clone();
  }
}
