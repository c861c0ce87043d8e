package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.spirv.Variable.Memory;
import dev.wavesmith.generated.spirv.Op;
import dev.wavesmith.generated.spirv.StorageClass;

/**
 * Logical pointers as numbers, for when a shader chooses, stores or compares them. The first is the
 * offset; for a buffer the dwords of its descriptor follow. A null pointer is all zero.
 */
final class VariablePointers extends ReaderPart implements PointerEncoding {
  /** Keeps the first shared variable apart from null, and leaves its alignment as it is. */
  private static final int SHARED_BIAS = 16;

  private final Storage storage;
  private final Variable anyBuffer;
  private final Variable anyShared;

  VariablePointers(Context context, Storage storage, boolean hasSharedBlocks) {
    super(context);
    this.storage = storage;
    anyBuffer = Variable.allOf(Memory.BUFFER, false);
    // Which variable the pointer came from is not known, so the strictest one counts.
    anyBuffer.qualifiers =
        decorations.allQualifiers() & (Qualifiers.COHERENT | Qualifiers.VOLATILE);
    anyShared = Variable.allOf(Memory.SHARED, hasSharedBlocks);
    anyShared.qualifiers = anyBuffer.qualifiers;
  }

  /** How many dwords a pointer of a storage class is; 0 if it cannot be a number. */
  static int dwords(int storageClass) {
    return switch (storageClass) {
      case StorageClass.Workgroup -> 1;
      case StorageClass.StorageBuffer -> 1 + Storage.BUFFER_DESCRIPTOR_DWORDS;
      default -> 0;
    };
  }

  @Override
  public void encode(Pointer pointer) {
    if (pointer.variable.memory == Memory.SHARED) {
      values.push(b.iadd(storage.sharedOffset(pointer), b.int32(SHARED_BIAS)));
    } else {
      values.push(storage.offset(pointer, 0));
      for (int dword : storage.descriptorDwords(pointer)) {
        values.push(dword);
      }
    }
  }

  @Override
  public void decode(Type type, int first, Pointer pointer) {
    boolean isShared = type.storageClass == StorageClass.Workgroup;
    pointer.pointAt(isShared ? anyShared : anyBuffer);
    pointer.type = type.element;
    pointer.dynamicOffset = values.at(first);
    if (isShared) {
      pointer.constantOffset = -SHARED_BIAS;
    } else {
      pointer.descriptor = new int[Storage.BUFFER_DESCRIPTOR_DWORDS];
      for (int i = 0; i < pointer.descriptor.length; i++) {
        pointer.descriptor[i] = values.at(first + 1 + i);
      }
    }
  }

  /** OpPtrEqual and OpPtrNotEqual. */
  void compare() {
    Type type = pointerOperands();
    requireTypes(types.result().isScalar('b'));
    int left = operand(0, type);
    int right = operand(1, type);
    int differs = b.ine(values.at(left), values.at(right));
    for (int i = 1; i < type.scalars; i++) {
      differs = b.ior(differs, b.ine(values.at(left + i), values.at(right + i)));
    }
    values.defineScalar(types.result(), in.opcode() == Op.OpPtrEqual ? b.inot(differs) : differs);
  }

  /** OpPtrDiff. */
  void subtract() {
    Type type = pointerOperands();
    requireTypes(types.result().isScalar('i'));
    Pointer left = values.pointer(in.operand(0));
    int stride =
        type.arrayStride == 0 && left.elementStride != 0
            ? left.elementStride
            : storage.neighbourStride(left, type);
    int bytes = b.isub(values.at(operand(0, type)), values.at(operand(1, type)));
    int elements = b.idiv(bytes, b.constant(type.width, stride));
    values.defineScalar(types.result(), b.signResized(types.result().width, elements));
  }

  private Type pointerOperands() {
    Type type = operandType(0);
    requireTypes(type.kind == Type.Kind.POINTER);
    values.requireData(type);
    return type;
  }
}
