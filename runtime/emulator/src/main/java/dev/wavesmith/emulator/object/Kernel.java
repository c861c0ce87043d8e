package dev.wavesmith.emulator.object;

import dev.wavesmith.compiler.object.Argument;
import dev.wavesmith.emulator.isa.DecodeException;
import dev.wavesmith.emulator.isa.InstructionSet;
import java.nio.ByteBuffer;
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

  private static final int MAX_ARGUMENT_BYTES = 1 << 20;

  /** A runtime allocates whole lines, and compilers widen loads of the last arguments. */
  private static final int LINE_BYTES = 64;

  private final InstructionSet isa;
  private final Metadata metadata;
  private final Image image;
  private final byte[] descriptor;
  private final int entry;
  private final int codeBytes;

  Kernel(
      InstructionSet isa,
      Metadata metadata,
      Image image,
      byte[] descriptor,
      int entry,
      int codeBytes) {
    this.isa = isa;
    this.metadata = metadata;
    this.image = image;
    this.descriptor = descriptor;
    this.entry = entry;
    this.codeBytes = codeBytes;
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

  /** The memory that a runtime gives the arguments; throws if they do not fit in it. */
  public int argumentSegmentBytes() {
    int size = setting("argument_bytes");
    if (size < 0 || size > MAX_ARGUMENT_BYTES) {
      throw new DecodeException(
          "the kernel's arguments take more than " + MAX_ARGUMENT_BYTES + " bytes");
    }
    int lines = (size + LINE_BYTES - 1) & -LINE_BYTES;
    for (Argument argument : arguments()) {
      if (argument.offset() < 0
          || argument.bytes() < 0
          || argument.bytes() > lines - argument.offset()) {
        throw new DecodeException("the metadata has an argument outside the kernel's arguments");
      }
    }
    return lines;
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
    return CodeObjectFile.dwords(ByteBuffer.wrap(image.bytes(), entry, codeBytes));
  }
}
