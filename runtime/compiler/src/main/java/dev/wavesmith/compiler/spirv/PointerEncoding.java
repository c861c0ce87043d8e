package dev.wavesmith.compiler.spirv;

/** Turns a {@link Pointer} into numbers and back, for when it is used as data. */
interface PointerEncoding {
  /** Pushes the numbers for a pointer. */
  void encode(Pointer pointer);

  /** Makes a pointer from the numbers at a position. */
  void decode(Type type, int first, Pointer pointer);
}
