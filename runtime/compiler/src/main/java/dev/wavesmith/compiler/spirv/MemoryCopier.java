package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.FunctionParameterAttribute;
import dev.wavesmith.generated.spirv.MemoryAccess;
import dev.wavesmith.generated.spirv.ScopeOperand;
import dev.wavesmith.generated.spirv.StorageClass;
import java.util.BitSet;
import java.util.function.IntConsumer;

/**
 * Copies bytes for a kernel: sized copies, those of a workgroup, and arguments that go by value.
 */
final class MemoryCopier extends ReaderPart {
  /** A longer copy is a loop. */
  private static final int MAX_UNROLLED = 256;

  private final Storage storage;
  private final Variables variables;
  private final MemoryReader memory;

  MemoryCopier(Context context, Storage storage, Variables variables, MemoryReader memory) {
    super(context);
    this.storage = storage;
    this.variables = variables;
    this.memory = memory;
  }

  /** Whether the current OpFunctionParameter points to a copy of its argument. */
  boolean isByValue() {
    return types.result().isNumbered
        && decorations.has(
            in.resultId(), Decoration.FuncParamAttr, FunctionParameterAttribute.ByVal);
  }

  /** The gaps are copied too, since a union may keep bytes there. */
  void defineCopyOf(Pointer argument) {
    Type type = types.result().element;
    Pointer from = as(argument, type);
    Pointer to = values.definePointer(types.result());
    to.pointAt(new Variable(Variable.Memory.LOCAL, type));
    copy(to, from, 0, 0);
    BitSet covered = new BitSet();
    layout.listNatural(type);
    for (int i = 0; i < type.scalars; i++) {
      covered.set(layout.offset(i), layout.offset(i) + layout.width(i) / Byte.SIZE);
    }
    Type unit = Type.integer(Byte.SIZE);
    for (int at = covered.nextClearBit(0);
        at < type.naturalBytes;
        at = covered.nextClearBit(at + 1)) {
      copy(element(to, unit, b.int32(at)), element(from, unit, b.int32(at)), 0, 0);
    }
  }

  /** OpCopyMemorySized. */
  void copySized() {
    Pointer to = values.pointer(in.id(1));
    Pointer from = values.pointer(in.id(2));
    int size = b.zeroResized(Long.SIZE, values.integer(in.id(3)));
    boolean isKnown = b.nir().isConstant(size);
    int sourceAt = memory.sourceMaskAt(4);
    long multiple =
        Integer.BYTES | alignmentAt(4) | alignmentAt(sourceAt) | (isKnown ? b.nir().bits(size) : 1);
    int bytes = (int) Long.lowestOneBit(multiple);
    Type unit = Type.integer(bytes * Byte.SIZE);
    int toQualifiers = memory.qualifiersAt(4);
    int fromQualifiers = memory.qualifiersAt(sourceAt);
    IntConsumer step =
        index ->
            copy(
                element(to, unit, index), element(from, unit, index), toQualifiers, fromQualifiers);
    int count = b.udiv(size, b.constant(Long.SIZE, bytes));
    if (isKnown && Long.compareUnsigned(b.nir().bits(count), MAX_UNROLLED) <= 0) {
      for (int i = 0; i < b.nir().bits(count); i++) {
        step.accept(b.int32(i));
      }
    } else {
      repeat(b.int32(0), count, b.int32(1), step);
    }
  }

  private int alignmentAt(int mask) {
    return (in.wordOrZero(mask) & MemoryAccess.Aligned) == 0 ? 1 : in.word(mask + 1);
  }

  /** OpGroupAsyncCopy. It is done at once, so waiting for it only takes a barrier. */
  void copyInGroup(WorkItem item) {
    requireTypes(types.result().kind == Type.Kind.EVENT);
    if (values.constant(in.operand(0)) != ScopeOperand.Workgroup) {
      throw in.unsupported("a copy by less than a workgroup");
    }
    Pointer to = values.pointer(in.operand(1));
    Pointer from = values.pointer(in.operand(2));
    requireTypes(to.type.isSame(from.type));
    int count = b.zeroResized(Long.SIZE, values.integer(in.operand(3)));
    int stride = b.zeroResized(Long.SIZE, values.integer(in.operand(4)));
    boolean gathers = operandType(1).storageClass == StorageClass.Workgroup;
    repeat(
        item.localIndex(),
        count,
        item.ownCount(),
        index -> {
          int far = b.imul(index, stride);
          copy(
              element(to, to.type, gathers ? index : far),
              element(from, to.type, gathers ? far : index),
              0,
              0);
        });
    values.defineScalar(types.result(), b.constant(Long.SIZE, 0));
  }

  private void repeat(int first, int limit, int step, IntConsumer body) {
    new CountingLoop(b.u2u(Long.SIZE, first), limit, b.u2u(Long.SIZE, step), Nir.Unroll.NEVER)
        .build(b, variables, body);
  }

  private static Pointer as(Pointer pointer, Type type) {
    Pointer retyped = new Pointer();
    retyped.copy(pointer);
    retyped.type = type;
    return retyped;
  }

  /** In the array of some type that starts at a pointer. */
  Pointer element(Pointer start, Type type, int index) {
    Pointer element = as(start, type);
    storage.advance(element, index, type.naturalBytes);
    return element;
  }

  private void copy(Pointer to, Pointer from, int toQualifiers, int fromQualifiers) {
    storage.load(from, fromQualifiers);
    storage.store(to, values.top() - from.type.scalars, toQualifiers);
  }
}
