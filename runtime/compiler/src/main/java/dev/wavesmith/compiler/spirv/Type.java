package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.spirv.AccessQualifier;
import java.util.List;

/** A SPIR-V type, with its layouts. {@link Types} fills it in. */
final class Type {
  /** Sizes and counts stop growing here, far above every limit. */
  static final long HUGE = 1 << 30;

  enum Kind {
    VOID,
    SCALAR,
    VECTOR,
    MATRIX,
    ARRAY,
    RUNTIME_ARRAY,
    STRUCT,
    POINTER,
    FUNCTION,
    EVENT,
    IMAGE,
    SAMPLER,
    SAMPLED_IMAGE
  }

  /** How the matrices in a member lie in memory. */
  record MatrixLayout(int stride, boolean rowMajor) {
    static final MatrixLayout NONE = new MatrixLayout(0, false);
  }

  /** A member of a structure; {@code offset} is negative if it has no explicit one. */
  record Member(
      Type type,
      int firstScalar,
      int naturalOffset,
      int offset,
      MatrixLayout matrices,
      int qualifiers) {}

  record Image(
      int dim, boolean arrayed, boolean multisampled, boolean storage, int format, int access) {
    static final Image NONE = new Image(-1, false, false, false, 0, AccessQualifier.ReadWrite);
  }

  final Kind kind;
  final int id;

  /**
   * The element, column, pointee, image or texel component. Other types, and pointers that are only
   * announced so far, name themselves.
   */
  Type element = this;

  /** The number of elements, columns or members. */
  int length;

  List<Member> members = List.of();
  Image image = Image.NONE;

  /** As in a signature, for scalars, vectors and matrices: f, i or b. */
  char letter = '?';

  /** In bits: of a scalar, of the components of a vector or a matrix, or of a device address. */
  int width;

  boolean signed;
  int storageClass = -1;
  boolean block;
  boolean bufferBlock;
  boolean isPacked;

  /** Whether it is a pointer of a kernel, which {@link KernelPointers} turns into a number. */
  boolean isNumbered;

  /** Whether it has a size and is made of numbers, so that it can be loaded and stored. */
  boolean isData;

  /** How many NIR values make up a value of this type. */
  int scalars;

  int depth;

  /** In the natural layout, each scalar is aligned to its size and a boolean takes 4 bytes. */
  int naturalBytes;

  int alignment = 1;

  /** 0 if there is none. */
  int arrayStride;

  /** The end of the last member in a structure's explicit layout. */
  int explicitBytes;

  Type(Kind kind, int id) {
    this.kind = kind;
    this.id = id;
  }

  /** One that the module need not declare. */
  static Type integer(int width) {
    Type type = new Type(Kind.SCALAR, 0);
    type.letter = 'i';
    type.holdBits(width);
    return type;
  }

  void holdBits(int bits) {
    width = bits;
    isData = true;
    scalars = 1;
    naturalBytes = bits == 1 ? 4 : bits / 8;
    alignment = naturalBytes;
  }

  static int capped(long count) {
    return (int) Math.min(count, HUGE);
  }

  boolean isScalar(char wanted) {
    return kind == Kind.SCALAR && letter == wanted;
  }

  boolean isVector(char wanted) {
    return kind == Kind.VECTOR && letter == wanted;
  }

  boolean isScalarOrVector() {
    return kind == Kind.SCALAR || kind == Kind.VECTOR;
  }

  /** Whether it is a 32-bit integer, or a vector of {@code count} of them. */
  boolean isWords(int count) {
    return letter == 'i' && width == 32 && scalars == count;
  }

  boolean isArray() {
    return kind == Kind.ARRAY || kind == Kind.RUNTIME_ARRAY;
  }

  /** What is left without the arrays around it. */
  Type innermost() {
    Type inner = this;
    while (inner.isArray()) {
      inner = inner.element;
    }
    return inner;
  }

  /** Whether an index selects an {@link #element} of it. */
  boolean hasElements() {
    return kind == Kind.VECTOR || kind == Kind.MATRIX || isArray();
  }

  boolean isAddress() {
    return kind == Kind.POINTER && width == 64 && !isNumbered;
  }

  boolean isHandle() {
    return kind == Kind.IMAGE || kind == Kind.SAMPLER || kind == Kind.SAMPLED_IMAGE;
  }

  /** Pointer types may be declared more than once. */
  boolean isSame(Type other) {
    return id == other.id
        || (kind == Kind.POINTER
            && other.kind == Kind.POINTER
            && storageClass == other.storageClass
            && element.id == other.element.id);
  }

  /** The distance between elements in an explicit layout; 0 if the module gives none. */
  int explicitStride(MatrixLayout matrices) {
    return switch (kind) {
      case VECTOR -> matrices.rowMajor() ? matrices.stride() : element.naturalBytes;
      case MATRIX -> matrices.rowMajor() ? width / 8 : matrices.stride();
      default -> arrayStride;
    };
  }

  /** The end of the last scalar in an explicit layout. */
  int explicitBytes(MatrixLayout matrices) {
    if (!hasElements()) {
      return kind == Kind.STRUCT ? explicitBytes : naturalBytes;
    }
    long lastElement = (long) Math.max(0, length - 1) * explicitStride(matrices);
    return capped(lastElement + element.explicitBytes(matrices));
  }
}
