package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.spirv.Variable.Memory;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.spirv.MemorySemantics;
import dev.wavesmith.generated.spirv.Op;
import dev.wavesmith.generated.spirv.StorageClass;

/**
 * The pointers of kernels. One that is only followed keeps its variable. As a number it is a device
 * address, or an offset added to a base that no such address has; so null is 0 in every memory, and
 * a cast to a generic pointer changes nothing.
 */
final class KernelPointers extends ReaderPart implements PointerEncoding {
  // The high halves of the bases.
  static final int SHARED_BASE = 1 << 30;
  static final int PRIVATE_BASE = 1 << 29;
  static final int TABLE_BASE = 1 << 28;

  static final Variable ANY_SHARED = Variable.allOf(Memory.SHARED, false);
  static final Variable ANY_PRIVATE = Variable.allOf(Memory.PRIVATE, false);
  private static final Variable ANY_CONSTANT = Variable.allOf(Memory.CONSTANT, false);
  private static final Variable ANYWHERE = Variable.allOf(Memory.GENERIC, false);

  private final Storage storage;
  private final Variables variables;
  private final ConstantTables tables;
  private final Pointer source = new Pointer();

  KernelPointers(Context context, Storage storage, Variables variables, ConstantTables tables) {
    super(context);
    this.storage = storage;
    this.variables = variables;
    this.tables = tables;
  }

  static boolean canAddress(int storageClass) {
    return switch (storageClass) {
      case StorageClass.CrossWorkgroup,
          StorageClass.UniformConstant,
          StorageClass.Workgroup,
          StorageClass.Function,
          StorageClass.Generic ->
          true;
      default -> false;
    };
  }

  @Override
  public void encode(Pointer pointer) {
    values.push(number(pointer));
  }

  private int number(Pointer pointer) {
    Variable variable = pointer.variable;
    int offset = storage.offset(pointer, 0);
    if (pointer.origin != Nir.NONE) {
      return plus(pointer.origin, b.isub(offset, b.dword(pointer.origin, 0)));
    }
    return switch (variable.memory) {
      case DEVICE, GENERIC, CONSTANT -> offset;
      case SHARED -> after(SHARED_BASE, storage.sharedOffset(pointer));
      case PRIVATE -> after(PRIVATE_BASE, offset);
      case LOCAL ->
          after(PRIVATE_BASE, b.iadd(b.variableAddress(variables.place(variable)), offset));
      case TABLE -> {
        int inTables = storage.offset(pointer, tables.offsetOf(variable.initializer));
        yield tables.holdPointers ? after(TABLE_BASE, inTables) : plus(b.tableAddress(), inTables);
      }
      default -> throw storage.unsupported(variable);
    };
  }

  private int plus(int number, int offset) {
    return b.iadd(number, b.i2i(Long.SIZE, offset));
  }

  /** An offset before the start borrows from the base, which keeps pointers in order. */
  int after(int base, int offset) {
    return b.pack64(offset, b.iadd(b.ishr(offset, b.int32(Integer.SIZE - 1)), b.int32(base)));
  }

  @Override
  public void decode(Type type, int first, Pointer pointer) {
    int number = values.at(first);
    pointer.pointAt(
        switch (type.storageClass) {
          case StorageClass.Workgroup -> ANY_SHARED;
          case StorageClass.Function -> ANY_PRIVATE;
          case StorageClass.Generic -> ANYWHERE;
          case StorageClass.UniformConstant ->
              tables.holdPointers ? ANY_CONSTANT : Variable.DEVICE_MEMORY;
          default -> Variable.DEVICE_MEMORY;
        });
    pointer.type = type.element;
    boolean isOffset = pointer.offsetWidth() == Integer.SIZE;
    pointer.dynamicOffset = isOffset ? b.dword(number, 0) : number;
    pointer.origin = isOffset ? number : Nir.NONE;
  }

  /** Reads the current instruction if it makes a pointer from another or from a number, or back. */
  boolean read() {
    switch (in.opcode()) {
      case Op.OpPtrCastToGeneric, Op.OpGenericCastToPtr -> retype();
      case Op.OpGenericCastToPtrExplicit -> {
        int number = operandNumber();
        int fits = isIn(types.result().storageClass, number);
        defineNumbered(b.bcsel(fits, number, b.constant(Long.SIZE, 0)));
      }
      case Op.OpGenericPtrMemSemantics -> {
        requireTypes(types.result().isWords(1));
        int isShared = isIn(StorageClass.Workgroup, operandNumber());
        values.defineScalar(
            types.result(),
            b.bcsel(
                isShared,
                b.int32(MemorySemantics.WorkgroupMemory),
                b.int32(MemorySemantics.CrossWorkgroupMemory)));
      }
      case Op.OpConvertUToPtr ->
          defineNumbered(b.zeroResized(Long.SIZE, values.integer(in.operand(0))));
      case Op.OpConvertPtrToU -> {
        requireTypes(types.result().isScalar('i'));
        values.defineScalar(types.result(), b.zeroResized(types.result().width, operandNumber()));
      }
      default -> {
        if (in.opcode() != Op.OpBitcast
            || types.result().kind != Type.Kind.POINTER
            || operandType(0).kind != Type.Kind.POINTER) {
          return false;
        }
        requireTypes(types.result().storageClass == operandType(0).storageClass);
        retype();
      }
    }
    return true;
  }

  private int operandNumber() {
    requireTypes(operandType(0).isNumbered);
    return values.at(values.first(in.operand(0)));
  }

  private void defineNumbered(int number) {
    requireTypes(types.result().isNumbered);
    values.defineScalar(types.result(), number);
  }

  private int isIn(int storageClass, int number) {
    int isShared = storage.hasBase(number, SHARED_BASE);
    int isPrivate = storage.hasBase(number, PRIVATE_BASE);
    return storageClass == StorageClass.Workgroup
        ? isShared
        : storageClass == StorageClass.Function ? isPrivate : b.inot(b.ior(isShared, isPrivate));
  }

  private void retype() {
    Type type = types.result();
    requireTypes(type.kind == Type.Kind.POINTER);
    source.copy(values.pointer(in.operand(0)));
    if (source.variable.memory == Memory.GENERIC) {
      defineNumbered(operandNumber());
    } else {
      source.type = type.element;
      values.definePointer(type).copy(source);
    }
  }
}
