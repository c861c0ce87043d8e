package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.spirv.ImageOperands;

/** The mask of image operands that may end the current instruction, and the ids after it. */
final class OptionalOperands {
  /** What any access to a texel may say. */
  static final int OF_ANY_ACCESS =
      ImageOperands.NonPrivateTexel
          | ImageOperands.VolatileTexel
          | ImageOperands.SignExtend
          | ImageOperands.ZeroExtend
          | ImageOperands.Nontemporal;

  static final int ONE_OFFSET = ImageOperands.ConstOffset | ImageOperands.Offset;

  final int mask;
  private final Instruction in;
  private final int at;

  /** {@code at} is the word of the mask; any operand beyond {@code allowed} is refused. */
  OptionalOperands(Instruction in, int at, int allowed) {
    this.in = in;
    this.at = at;
    mask = in.wordOrZero(at);
    int refused = Integer.lowestOneBit(mask & ~(allowed | OF_ANY_ACCESS));
    if (refused != 0) {
      throw in.unsupported("here, the image operand", ImageOperands.name(refused), refused);
    }
  }

  boolean has(int anyOf) {
    return (mask & anyOf) != 0;
  }

  /** The id of the one operand of some that is there. */
  int id(int anyOf) {
    return id(anyOf, 0);
  }

  int id(int anyOf, int index) {
    int bit = mask & anyOf;
    in.require(
        Integer.bitCount(bit) == 1, "an image operand is missing, or two exclude each other");
    int earlier = mask & (bit - 1) & ~OF_ANY_ACCESS;
    return in.id(
        at
            + 1
            + Integer.bitCount(earlier)
            + Integer.bitCount(earlier & ImageOperands.Grad)
            + index);
  }

  int qualifiers() {
    return (has(ImageOperands.VolatileTexel) ? Qualifiers.VOLATILE : 0)
        | (has(ImageOperands.MakeTexelAvailable | ImageOperands.MakeTexelVisible)
            ? Qualifiers.COHERENT
            : 0);
  }
}
