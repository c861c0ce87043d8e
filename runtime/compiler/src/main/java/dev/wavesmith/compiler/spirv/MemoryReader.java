package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.spirv.Variable.Memory;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.spirv.MemoryAccess;
import dev.wavesmith.generated.spirv.Op;

/** The instructions that make pointers, and that load and store through them. */
final class MemoryReader extends ReaderPart {
  private final Storage storage;
  private final Pointer path = new Pointer();

  MemoryReader(Context context, Storage storage) {
    super(context);
    this.storage = storage;
  }

  void load() {
    Pointer from = values.pointer(in.operand(0));
    Type type = types.result();
    requireTypes(from.type.isSame(type));
    storage.load(from, qualifiersAt(4));
    values.defineResult(type);
  }

  void store() {
    Pointer to = values.pointer(in.id(1));
    int first = values.first(in.id(2), to.type);
    if (to.variable.memory != Memory.TABLE || to.variable.initializer != in.id(2)) {
      storage.store(to, first, qualifiersAt(3));
    }
  }

  void copy() {
    Pointer to = values.pointer(in.id(1));
    Pointer from = values.pointer(in.id(2));
    requireTypes(to.type.isSame(from.type));
    storage.load(from, qualifiersAt(sourceMaskAt(3)));
    storage.store(to, values.top() - from.type.scalars, qualifiersAt(3));
  }

  /** Where the memory operands of a copy's source are, given those of its target. */
  int sourceMaskAt(int at) {
    int withArgument =
        MemoryAccess.Aligned | MemoryAccess.MakePointerAvailable | MemoryAccess.MakePointerVisible;
    int next = at + 1 + Integer.bitCount(in.wordOrZero(at) & withArgument);
    return next < in.length() ? next : at;
  }

  /** What the memory operands from a word on say. Only a kernel's scalars can be misaligned. */
  int qualifiersAt(int at) {
    int mask = in.wordOrZero(at);
    boolean statesAlignment = types.areKernels() && (mask & MemoryAccess.Aligned) != 0;
    return Qualifiers.ofMemoryOperands(mask)
        | (statesAlignment ? Qualifiers.ofAlignment(in.word(at + 1)) : 0);
  }

  void accessChain() {
    Type type = types.result();
    Type base = operandType(0);
    path.copy(values.pointer(in.operand(0)));
    int next = 1;
    if (in.opcode() == Op.OpPtrAccessChain || in.opcode() == Op.OpInBoundsPtrAccessChain) {
      storage.advance(
          path, values.integer(in.operand(next++)), storage.neighbourStride(path, base));
    }
    for (; next < in.operandCount(); next++) {
      descend(in.operand(next));
    }
    requireTypes(
        type.kind == Type.Kind.POINTER
            && type.storageClass == base.storageClass
            && type.element.isSame(path.type));
    if (type.isAddress()) {
      values.push(storage.offset(path, 0));
    }
    values.definePointer(type).copy(path);
  }

  private void descend(int indexId) {
    Type outer = path.type;
    boolean explicit = path.variable.hasExplicitLayout();
    if (outer.kind == Type.Kind.STRUCT) {
      long index = values.constant(indexId);
      in.require(index >= 0 && index < outer.length, "a member index is out of range");
      Type.Member member = outer.members.get((int) index);
      path.constantOffset += layout.offset(member, explicit);
      path.elementStride = 0;
      path.matrices = member.matrices();
      path.qualifiers |= member.qualifiers();
      path.type = member.type();
      return;
    }
    in.require(outer.hasElements(), "it has more indices than its base has levels");
    int index = values.integer(indexId);
    if (path.selectsDescriptor()) {
      int inner = b.zeroResized(32, index);
      path.descriptorIndex =
          path.descriptorIndex == Nir.NONE
              ? inner
              : b.iadd(b.imul(path.descriptorIndex, b.int32(outer.length)), inner);
      path.descriptorLevels--;
    } else {
      path.elementStride = layout.stride(outer, explicit, path.matrices);
      storage.advance(path, index, path.elementStride);
    }
    path.type = outer.element;
  }

  void arrayLength() {
    Pointer block = values.pointer(in.operand(0));
    int index = in.literalOperand(1);
    requireTypes(
        types.result().isWords(1)
            && block.variable.memory == Memory.BUFFER
            && block.type.kind == Type.Kind.STRUCT);
    in.require(index >= 0 && index == block.type.length - 1, "it must name the last member");
    Type.Member array = block.type.members.get(index);
    requireTypes(array.type().kind == Type.Kind.RUNTIME_ARRAY);
    int start = storage.offset(block, layout.offset(array, true));
    int stride = layout.stride(array.type(), true, array.matrices());
    int bytes = b.isub(b.umax(b.bufferSize(storage.descriptor(block)), start), start);
    values.defineScalar(types.result(), b.udiv(bytes, b.int32(stride)));
  }

  void integerToPointer() {
    requireTypes(types.result().isAddress());
    values.defineScalar(types.result(), b.zeroResized(64, values.integer(in.operand(0))));
  }

  void pointerToInteger() {
    Type type = types.result();
    requireTypes(type.isScalar('i') && operandType(0).isAddress());
    values.defineScalar(type, b.zeroResized(type.width, values.at(values.first(in.operand(0)))));
  }
}
