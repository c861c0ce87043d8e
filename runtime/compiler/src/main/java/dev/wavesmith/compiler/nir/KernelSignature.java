package dev.wavesmith.compiler.nir;

import dev.wavesmith.generated.spirv.HiddenArgument;
import java.util.List;

/**
 * The arguments of an OpenCL kernel, which its code reads as push constants.
 *
 * @param hasFixedSize whether the workgroup has exactly the shader's size, and not at most that
 */
public record KernelSignature(List<Parameter> parameters, boolean hasFixedSize) {
  /** The most work-items in a workgroup whose size is left open, as with clang. */
  public static final int OPEN_WORKGROUP = 256;

  /** The set of the resources that are arguments; their binding is the argument's number. */
  public static final int ARGUMENT_SET = 0;

  /** The set of the samplers that the module states; their binding is a {@link LiteralSampler}. */
  public static final int LITERAL_SET = 1;

  /** What an argument holds. An image or a sampler is the address of its descriptor. */
  public enum Kind {
    BY_VALUE,
    GLOBAL_POINTER,
    CONSTANT_POINTER,
    LOCAL_POINTER,
    READ_ONLY_IMAGE,
    WRITE_ONLY_IMAGE,
    READ_WRITE_IMAGE,
    SAMPLER
  }

  /**
   * The name may be empty. {@code alignment} is that of the argument, or of what a local pointer
   * points to.
   */
  public record Parameter(String name, Kind kind, int offset, int bytes, int alignment) {}

  /** What the runtime passes after the kernel's own arguments, in code objects of version 5. */
  public enum Hidden {
    BLOCK_COUNT(HiddenArgument.BlockCount, 4, 3),
    GROUP_SIZE(HiddenArgument.GroupSize, 2, 3),
    REMAINDER(HiddenArgument.Remainder, 2, 3),
    GLOBAL_OFFSET(HiddenArgument.GlobalOffset, 8, 3),
    GRID_DIMS(HiddenArgument.GridDims, 2, 1);

    public final int bytes;
    public final int axes;
    private final int offset;

    Hidden(int offset, int bytes, int axes) {
      this.offset = offset;
      this.bytes = bytes;
      this.axes = axes;
    }
  }

  public int offsetOf(Hidden hidden, int axis) {
    return firstHidden() + hidden.offset + axis * hidden.bytes;
  }

  /** With the hidden arguments. */
  public int bytes() {
    return firstHidden() + HiddenArgument.End;
  }

  private int firstHidden() {
    int end = 0;
    for (Parameter parameter : parameters) {
      end = Math.max(end, parameter.offset() + parameter.bytes());
    }
    return (end + Long.BYTES - 1) & -Long.BYTES;
  }
}
