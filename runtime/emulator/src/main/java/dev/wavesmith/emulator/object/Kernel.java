package dev.wavesmith.emulator.object;

import dev.wavesmith.compiler.object.Argument;
import dev.wavesmith.emulator.isa.InstructionSet;
import java.util.List;

/** A kernel of a code object. Its arrays are not copied, and must not be changed. */
public final class Kernel {
  private final InstructionSet isa;
  private final Metadata metadata;
  private final byte[] image;
  private final byte[] descriptor;
  private final int entry;
  private final int[] code;

  Kernel(
      InstructionSet isa,
      Metadata metadata,
      byte[] image,
      byte[] descriptor,
      int entry,
      int[] code) {
    this.isa = isa;
    this.metadata = metadata;
    this.image = image;
    this.descriptor = descriptor;
    this.entry = entry;
    this.code = code;
  }

  public InstructionSet isa() {
    return isa;
  }

  public String name() {
    return metadata.name();
  }

  public List<Argument> arguments() {
    return metadata.arguments();
  }

  /** The size along x, y and z that the kernel requires; empty if it takes any. */
  public List<Integer> workgroupSize() {
    return metadata.workgroupSize();
  }

  /** The whole code object, as it is loaded. */
  public byte[] image() {
    return image;
  }

  public byte[] descriptor() {
    return descriptor;
  }

  /** A field of the kernel descriptor. */
  public int setting(String field) {
    return (int) isa.hardware().descriptor("kernel").get(descriptor, field);
  }

  /** Where the code starts in the image. */
  public int entry() {
    return entry;
  }

  public int[] code() {
    return code;
  }
}
