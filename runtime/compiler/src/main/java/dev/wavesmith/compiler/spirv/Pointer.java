package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.nir.Nir;
import org.jspecify.annotations.Nullable;

/** A place in a variable that is known while reading. These objects are reused. */
final class Pointer {
  Variable variable = Variable.DEVICE_MEMORY;

  /** What it points to. */
  Type type = Variable.DEVICE_MEMORY.type;

  /** The NIR index into an array of descriptors, or NONE. */
  int descriptorIndex;

  /**
   * For a variable pointer into a buffer: the dwords of its descriptor, in which lanes may differ.
   */
  int @Nullable [] descriptor;

  @Nullable Texel texel;

  /** The NIR part of the byte offset, or NONE; for a device address it includes the base. */
  int dynamicOffset;

  long constantOffset;
  Type.MatrixLayout matrices = Type.MatrixLayout.NONE;
  int qualifiers;

  void pointAt(Variable whole) {
    variable = whole;
    type = whole.type;
    descriptorIndex = Nir.NONE;
    descriptor = null;
    texel = null;
    dynamicOffset = Nir.NONE;
    constantOffset = 0;
    matrices = Type.MatrixLayout.NONE;
    qualifiers = whole.qualifiers;
  }

  void pointAt(Type pointee, int address) {
    pointAt(Variable.DEVICE_MEMORY);
    type = pointee;
    dynamicOffset = address;
  }

  void copy(Pointer other) {
    variable = other.variable;
    type = other.type;
    descriptorIndex = other.descriptorIndex;
    descriptor = other.descriptor;
    texel = other.texel;
    dynamicOffset = other.dynamicOffset;
    constantOffset = other.constantOffset;
    matrices = other.matrices;
    qualifiers = other.qualifiers;
  }

  /** Whether the next index picks a descriptor. */
  boolean selectsDescriptor() {
    return descriptorIndex == Nir.NONE && variable.isDescriptorArray();
  }

  int offsetWidth() {
    return variable.memory == Variable.Memory.DEVICE ? 64 : 32;
  }
}
