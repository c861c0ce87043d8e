package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.Access;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.MemoryAccess;

/** What a variable, a member or an instruction says about an access, a bit each. */
final class Qualifiers {
  static final int COHERENT = 1;
  static final int VOLATILE = 1 << 1;
  static final int ALIASED = 1 << 2;
  static final int READ_ONLY = 1 << 3;

  // The address is only known to be a multiple of 1, or of 2.
  static final int BYTE_ALIGNED = 1 << 4;
  static final int HALF_ALIGNED = 1 << 5;

  private Qualifiers() {}

  static int ofDecoration(int decoration) {
    return switch (decoration) {
      case Decoration.Coherent -> COHERENT;
      case Decoration.Volatile -> VOLATILE;
      case Decoration.Aliased -> ALIASED;
      case Decoration.NonWritable -> READ_ONLY;
      default -> 0;
    };
  }

  static int ofMemoryOperands(int mask) {
    int synchronizing = MemoryAccess.MakePointerAvailable | MemoryAccess.MakePointerVisible;
    return ((mask & MemoryAccess.Volatile) != 0 ? VOLATILE : 0)
        | ((mask & synchronizing) != 0 ? COHERENT : 0);
  }

  static int ofAlignment(int bytes) {
    return bytes == 1 ? BYTE_ALIGNED : bytes == 2 ? HALF_ALIGNED : 0;
  }

  /** The widest that one access can be, in bits. */
  static int widestAccess(int qualifiers) {
    return (qualifiers & BYTE_ALIGNED) != 0
        ? Byte.SIZE
        : (qualifiers & HALF_ALIGNED) != 0 ? Short.SIZE : Long.SIZE;
  }

  /** The member of {@link Access}. */
  static int access(int qualifiers) {
    if ((qualifiers & VOLATILE) != 0) {
      return Access.VOLATILE_ACCESS;
    }
    return (qualifiers & COHERENT) != 0 ? Access.COHERENT_ACCESS : Access.PLAIN_ACCESS;
  }
}
