package dev.wavesmith.emulator.object;

import dev.wavesmith.compiler.object.Argument;
import dev.wavesmith.emulator.isa.InstructionSet;
import java.util.List;
import java.util.Map;

/** A kernel of a code object. Its arrays are not copied, and must not be changed. */
public final class Kernel {
  /**
   * What the code counts on in a launch.
   *
   * @param pointeeAlignments of the pointers to shared memory, by their offset among the arguments
   */
  public record Limits(
      int maxWorkgroupSize, boolean needsWholeWorkgroups, Map<Integer, Integer> pointeeAlignments) {
    public int pointeeAlignment(Argument argument) {
      return pointeeAlignments.getOrDefault(argument.offset(), 1);
    }
  }

  private final InstructionSet isa;
  private final Metadata metadata;
  private final Image image;
  private final byte[] descriptor;
  private final int entry;
  private final int[] code;

  Kernel(
      InstructionSet isa,
      Metadata metadata,
      Image image,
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

  public Limits limits() {
    return metadata.limits();
  }

  /** The whole code object, as it is loaded. */
  public Image image() {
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
