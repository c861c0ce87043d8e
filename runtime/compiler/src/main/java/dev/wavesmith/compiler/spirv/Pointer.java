package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.nir.Nir;
import org.jspecify.annotations.Nullable;

/** A place in a variable that is known while reading. These objects are reused. */
final class Pointer {
  Variable variable = Variable.DEVICE_MEMORY;

  /** What it points to. */
  Type type = Variable.DEVICE_MEMORY.type;

  /** The NIR index into an array of descriptors, or NONE. Arrays of arrays go row by row. */
  int descriptorIndex;

  /** How many more indices pick the descriptor. */
  int descriptorLevels;

  /** The stride of the array whose element it points to; 0 if that is not known. */
  int elementStride;

  /**
   * For a variable pointer into a buffer: the dwords of its descriptor, in which lanes may differ.
   */
  int @Nullable [] descriptor;

  @Nullable Texel texel;

  /** The NIR part of the byte offset, or NONE; for a device address it includes the base. */
  int dynamicOffset;

  long constantOffset;

  /** In a kernel: the 64-bit number of which the offset started as the low half, or NONE. */
  int origin;

  Type.MatrixLayout matrices = Type.MatrixLayout.NONE;
  int qualifiers;

  void pointAt(Variable whole) {
    variable = whole;
    type = whole.type;
    descriptorIndex = Nir.NONE;
    descriptorLevels = whole.descriptorLevels;
    elementStride = 0;
    descriptor = null;
    texel = null;
    dynamicOffset = Nir.NONE;
    constantOffset = 0;
    origin = Nir.NONE;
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
    descriptorLevels = other.descriptorLevels;
    elementStride = other.elementStride;
    descriptor = other.descriptor;
    texel = other.texel;
    dynamicOffset = other.dynamicOffset;
    constantOffset = other.constantOffset;
    origin = other.origin;
    matrices = other.matrices;
    qualifiers = other.qualifiers;
  }

  /** Whether the next index picks a descriptor. */
  boolean selectsDescriptor() {
    return descriptorLevels > 0;
  }

  int offsetWidth() {
    return switch (variable.memory) {
      case DEVICE, GENERIC, CONSTANT -> 64;
      default -> 32;
    };
  }
}
