package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.spirv.Type.Kind;
import dev.wavesmith.compiler.spirv.Type.MatrixLayout;
import dev.wavesmith.compiler.spirv.Type.Member;
import dev.wavesmith.generated.spirv.AccessQualifier;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.Op;
import dev.wavesmith.generated.spirv.StorageClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Reads type declarations, and finds them by id. */
final class Types {
  private static final int STORAGE_IMAGE = 2;

  private final Instruction in;
  private final Decorations decorations;
  private final Values values;
  private @Nullable Type[] types = new Type[0];
  private final BitSet announced = new BitSet();
  private boolean hasWideIntegers;
  private boolean areKernels;

  Types(Instruction in, Decorations decorations, Values values) {
    this.in = in;
    this.decorations = decorations;
    this.values = values;
  }

  void reset() {
    if (types.length < in.bound()) {
      types = new Type[in.bound() + in.bound() / 4];
    }
    Arrays.fill(types, 0, in.bound(), null);
    announced.clear();
    hasWideIntegers = false;
    areKernels = false;
  }

  /** In kernels, every type has the layout of OpenCL C, and pointers are numbers of 64 bits. */
  void setKernels(boolean kernels) {
    areKernels = kernels;
  }

  boolean areKernels() {
    return areKernels;
  }

  /** Whether any word is the id of a 64-bit integer type. */
  boolean isWideInteger(int word) {
    Type type = hasWideIntegers && word > 0 && word < in.bound() ? types[word] : null;
    return type != null && type.isScalar('i') && type.width == 64;
  }

  /** The type that a word of the current instruction names. */
  Type at(int index) {
    Type type = types[in.id(index)];
    if (type == null) {
      throw in.invalid("%" + in.id(index) + " is not a type");
    }
    return type;
  }

  Type result() {
    return at(1);
  }

  /** Reads the current instruction if it declares a type. */
  boolean read() {
    switch (in.opcode()) {
      case Op.OpTypeVoid -> declare(Kind.VOID);
      case Op.OpTypeFunction -> declare(Kind.FUNCTION);
      case Op.OpTypeBool -> scalar('b', 1);
      case Op.OpTypeInt -> scalar('i', width(8)).signed = in.word(3) != 0;
      case Op.OpTypeFloat -> {
        if (in.length() > 3) {
          throw in.unsupported("a float encoding other than IEEE 754");
        }
        scalar('f', width(16));
      }
      case Op.OpTypeVector -> vectorOrMatrix(Kind.VECTOR, at(2).kind == Kind.SCALAR);
      case Op.OpTypeMatrix -> vectorOrMatrix(Kind.MATRIX, at(2).isVector('f'));
      case Op.OpTypeArray -> sequence(Kind.ARRAY, arrayLength());
      case Op.OpTypeRuntimeArray -> sequence(Kind.RUNTIME_ARRAY, 0).isData = false;
      case Op.OpTypeStruct -> struct();
      case Op.OpTypeForwardPointer -> {
        declarePointer();
        announced.set(in.id(1));
      }
      case Op.OpTypePointer -> pointer();
      case Op.OpTypeImage -> image();
      case Op.OpTypeOpaque, Op.OpTypeEvent -> kernelType();
      case Op.OpTypeSampler -> holdDwords(declare(Kind.SAMPLER), ImageUse.HANDLE_SCALARS);
      case Op.OpTypeSampledImage -> {
        Type image = at(2);
        in.require(image.kind == Kind.IMAGE, "its operand is not an image type");
        Type type = declare(Kind.SAMPLED_IMAGE);
        type.element = image;
        holdDwords(type, 2 * ImageUse.HANDLE_SCALARS);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void kernelType() {
    if (!areKernels) {
      throw in.unsupportedOpcode();
    } else if (in.opcode() == Op.OpTypeEvent) {
      declare(Kind.EVENT).holdBits(Long.SIZE);
    } else {
      declare(Kind.VOID);
    }
  }

  private Type declare(Kind kind) {
    int id = in.id(1);
    in.define(id);
    Type type = new Type(kind, id);
    type.arrayStride = Math.max(0, decorations.find(id, Decoration.ArrayStride));
    types[id] = type;
    return type;
  }

  private int width(int narrowest) {
    int width = in.word(2);
    if (width < narrowest || width > 64 || Integer.bitCount(width) != 1) {
      throw in.unsupported("a width of " + Integer.toUnsignedString(width) + " bits");
    }
    return width;
  }

  private Type scalar(char letter, int width) {
    Type type = declare(Kind.SCALAR);
    type.letter = letter;
    hasWideIntegers |= letter == 'i' && width == 64;
    type.holdBits(width);
    return type;
  }

  private static void holdDwords(Type type, int count) {
    type.holdBits(32);
    type.scalars = count;
    type.naturalBytes *= count;
  }

  private void vectorOrMatrix(Kind kind, boolean elementFits) {
    in.require(elementFits, "it cannot be made of that type");
    int length = in.word(3);
    in.require(
        (length >= 2 && length <= 4)
            || (kind == Kind.VECTOR && areKernels && (length == 8 || length == 16)),
        "it must have 2, 3 or 4 elements");
    Type type = sequence(kind, length);
    if (areKernels) {
      type.naturalBytes = (length == 3 ? 4 : length) * type.element.naturalBytes;
      type.alignment = type.naturalBytes;
    }
    type.letter = type.element.letter;
    type.width = type.element.width;
  }

  private int arrayLength() {
    long length = values.constant(in.id(3));
    in.require(length > 0, "the length of an array must be at least 1");
    return Type.capped(length);
  }

  private Type sequence(Kind kind, int length) {
    Type element = at(2);
    Type type = declare(kind);
    type.element = element;
    type.length = length;
    type.isData = element.isData;
    type.scalars = Type.capped((long) length * element.scalars);
    type.naturalBytes = Type.capped((long) length * element.naturalBytes);
    contain(type, element);
    if (areKernels) {
      type.arrayStride = element.naturalBytes;
    }
    in.require(type.arrayStride % type.alignment == 0, "the ArrayStride misaligns the elements");
    return type;
  }

  private void contain(Type outer, Type inner) {
    in.require(
        inner.kind != Kind.VOID && inner.kind != Kind.FUNCTION, "a part of it has no values");
    outer.alignment = Math.max(outer.alignment, inner.alignment);
    outer.depth = Math.max(outer.depth, inner.depth + 1);
    if (outer.depth > Limits.TYPE_DEPTH) {
      throw in.invalid("types nest deeper than the limit of " + Limits.TYPE_DEPTH);
    }
  }

  /** What the decorations say about one member. */
  private static final class MemberDecorations {
    int offset = -1;
    int matrixStride;
    boolean rowMajor;
    int qualifiers;
  }

  private MemberDecorations[] memberDecorations(int id, int count) {
    MemberDecorations[] all = new MemberDecorations[count];
    Arrays.setAll(all, unused -> new MemberDecorations());
    for (int e = decorations.first(id); e != Decorations.NONE; e = decorations.next(e)) {
      if (decorations.member(e) != Decorations.NONE) {
        in.require(decorations.member(e) < count, "a member that it lacks is decorated");
        MemberDecorations member = all[decorations.member(e)];
        switch (decorations.kind(e)) {
          case Decoration.Offset -> member.offset = decorations.argument(e);
          case Decoration.MatrixStride -> member.matrixStride = decorations.argument(e);
          case Decoration.RowMajor -> member.rowMajor = true;
          default -> member.qualifiers |= Qualifiers.ofDecoration(decorations.kind(e));
        }
      }
    }
    return all;
  }

  private void struct() {
    int id = in.id(1);
    Type[] parts = new Type[in.length() - 2];
    Arrays.setAll(parts, i -> at(2 + i));
    MemberDecorations[] decorated = memberDecorations(id, parts.length);
    Type type = declare(Kind.STRUCT);
    type.length = parts.length;
    type.isData = true;
    type.block = decorations.has(id, Decoration.Block);
    type.bufferBlock = decorations.has(id, Decoration.BufferBlock);
    type.isPacked = decorations.has(id, Decoration.CPacked);
    type.members = new ArrayList<>(parts.length);
    for (int i = 0; i < parts.length; i++) {
      addMember(type, parts[i], decorated[i]);
    }
    type.naturalBytes = Type.capped(Layout.alignUp(type.naturalBytes, type.alignment));
  }

  private void addMember(Type struct, Type part, MemberDecorations decorated) {
    contain(struct, part);
    if (struct.isPacked) {
      struct.alignment = 1;
      decorated.qualifiers |= Qualifiers.BYTE_ALIGNED;
    }
    in.require(
        (Math.max(0, decorated.offset) | decorated.matrixStride) % part.alignment == 0,
        "an Offset or a MatrixStride misaligns a member");
    in.spend(part.depth);
    MatrixLayout matrices =
        part.innermost().kind == Kind.MATRIX
            ? new MatrixLayout(decorated.matrixStride, decorated.rowMajor)
            : MatrixLayout.NONE;
    int naturalOffset = Layout.alignUp(struct.naturalBytes, struct.isPacked ? 1 : part.alignment);
    if (areKernels) {
      decorated.offset = naturalOffset;
    }
    struct.members.add(
        new Member(
            part, struct.scalars, naturalOffset, decorated.offset, matrices, decorated.qualifiers));
    struct.isData &= part.isData;
    struct.scalars = Type.capped((long) struct.scalars + part.scalars);
    struct.naturalBytes = Type.capped((long) naturalOffset + part.naturalBytes);
    long end = (long) decorated.offset + part.explicitBytes(matrices);
    struct.explicitBytes = Type.capped(Math.max(struct.explicitBytes, end));
  }

  private Type declarePointer() {
    Type type = declare(Kind.POINTER);
    type.storageClass = in.word(2);
    if (type.storageClass == StorageClass.PhysicalStorageBuffer) {
      type.holdBits(64);
    } else if (areKernels) {
      type.isNumbered = KernelPointers.canAddress(type.storageClass);
      if (type.isNumbered) {
        type.holdBits(Long.SIZE);
      }
    } else if (VariablePointers.dwords(type.storageClass) > 0) {
      holdDwords(type, VariablePointers.dwords(type.storageClass));
    }
    return type;
  }

  private void pointer() {
    Type pointee = at(3);
    Type type = announced.get(in.id(1)) ? at(1) : declarePointer();
    in.require(type.storageClass == in.word(2), "it was announced with another storage class");
    announced.clear(type.id);
    type.element = pointee;
  }

  private void image() {
    Type texel = at(2);
    Type type = declare(Kind.IMAGE);
    type.element = texel;
    holdDwords(type, ImageUse.HANDLE_SCALARS);
    type.image =
        new Type.Image(
            in.word(3),
            in.word(5) != 0,
            in.word(6) != 0,
            areKernels || in.word(7) == STORAGE_IMAGE,
            in.word(8),
            areKernels ? in.word(9) : AccessQualifier.ReadWrite);
  }
}
