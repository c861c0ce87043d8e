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

  /** The member of {@link Access}. */
  static int access(int qualifiers) {
    if ((qualifiers & VOLATILE) != 0) {
      return Access.VOLATILE_ACCESS;
    }
    return (qualifiers & COHERENT) != 0 ? Access.COHERENT_ACCESS : Access.PLAIN_ACCESS;
  }
}
