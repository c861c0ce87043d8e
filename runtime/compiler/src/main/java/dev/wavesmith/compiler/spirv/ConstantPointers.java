package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.generated.spirv.Op;

/**
 * Pointers inside a kernel's constants. Each is an offset into the tables, added to a base that no
 * device address has, so the tables need no relocation.
 */
final class ConstantPointers extends ReaderPart implements PointerEncoding {
  private final ConstantTables tables;

  ConstantPointers(Context context, ConstantTables tables) {
    super(context);
    this.tables = tables;
  }

  @Override
  public void encode(Pointer pointer) {
    if (pointer.variable.memory != Variable.Memory.TABLE) {
      throw in.unsupported("in a constant, a pointer to anything but a kernel's constants");
    }
    tables.holdPointers = true;
    long base = (long) KernelPointers.TABLE_BASE << Integer.SIZE;
    values.push(b.constant(Long.SIZE, base + tables.offsetOf(pointer.variable.initializer)));
  }

  @Override
  public void decode(Type type, int first, Pointer pointer) {
    throw in.unsupported("following a pointer in a constant");
  }

  /** Reads the operation of the current OpSpecConstantOp if it makes one pointer from another. */
  boolean read() {
    boolean steps =
        in.opcode() == Op.OpPtrAccessChain || in.opcode() == Op.OpInBoundsPtrAccessChain;
    boolean descends = in.opcode() == Op.OpAccessChain || in.opcode() == Op.OpInBoundsAccessChain;
    if (!(steps || descends || in.opcode() == Op.OpBitcast) || !types.result().isNumbered) {
      return false;
    }
    requireTypes(operandType(0).storageClass == types.result().storageClass);
    Type part = operandType(0).element;
    long address = bits(values.at(values.first(in.operand(0))));
    for (int i = 1; i < in.operandCount(); i++) {
      long index = Bits.signExtend(bits(values.integer(in.operand(i))), operandType(i).width);
      if (steps && i == 1) {
        address += index * part.naturalBytes;
      } else if (part.hasElements()) {
        part = part.element;
        address += index * part.naturalBytes;
      } else {
        in.require(index >= 0 && index < part.members.size(), "an index is out of range");
        address += part.members.get((int) index).naturalOffset();
        part = part.members.get((int) index).type();
      }
    }
    values.defineScalar(types.result(), b.constant(Long.SIZE, address));
    return true;
  }

  private long bits(int value) {
    in.require(b.nir().isConstant(value), "an operand is undefined");
    return b.nir().bits(value);
  }
}
