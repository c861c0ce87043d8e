package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.spirv.Variable.Memory;
import dev.wavesmith.generated.nir.Combine;
import dev.wavesmith.generated.spirv.MemorySemantics;
import dev.wavesmith.generated.spirv.Op;

/** Atomic instructions, with the fences that their semantics ask for. */
final class AtomicReader extends ReaderPart {
  private final Storage storage;
  private final TexelReader texels;
  private final Synchronization synchronization;

  AtomicReader(
      Context context, Storage storage, TexelReader texels, Synchronization synchronization) {
    super(context);
    this.storage = storage;
    this.texels = texels;
    this.synchronization = synchronization;
  }

  void read() {
    boolean stores = in.opcode() == Op.OpAtomicStore || in.opcode() == Op.OpAtomicFlagClear;
    boolean tests = in.opcode() == Op.OpAtomicFlagTestAndSet;
    int at = stores ? 1 : 3;
    Pointer pointer = values.pointer(in.id(at));
    Type type = pointer.type;
    requireTypes(type.isScalar('i') || type.isScalar('f'));
    requireTypes(stores || (tests ? types.result().isScalar('b') : types.result().isSame(type)));
    if (type.width < 32) {
      throw in.unsupported("an atomic of " + type.width + " bits");
    }
    int scope = synchronization.scope(in.id(at + 1));
    int semantics = (int) values.constant(in.id(at + 2));
    // An atomic orders the kind of memory that it is in, whether or not it says so.
    Memory memory = pointer.variable.memory;
    semantics |=
        (memory == Memory.SHARED || memory == Memory.GENERIC ? MemorySemantics.WorkgroupMemory : 0)
            | (memory == Memory.SHARED ? 0 : MemorySemantics.UniformMemory);
    synchronization.release(scope, semantics);
    switch (in.opcode()) {
      case Op.OpAtomicStore -> store(pointer, values.first(in.id(4), type));
      case Op.OpAtomicFlagClear -> {
        values.push(b.constant(type.width, 0));
        store(pointer, values.top() - 1);
      }
      case Op.OpAtomicLoad -> load(pointer);
      default -> {
        if (memory == Memory.GENERIC) {
          storage.inEachMemory(pointer, type, this::change);
        } else {
          change(pointer);
        }
      }
    }
    synchronization.acquire(scope, semantics);
    if (tests) {
      values.defineScalar(
          types.result(), b.ine(values.at(values.top() - 1), b.constant(type.width, 0)));
    } else if (!stores) {
      values.defineResult(type);
    }
  }

  /** Pushes the old value. OpenCL leaves an atomic on private memory undefined. */
  private void change(Pointer pointer) {
    boolean compares =
        in.opcode() == Op.OpAtomicCompareExchange || in.opcode() == Op.OpAtomicCompareExchangeWeak;
    values.push(
        pointer.variable.memory == Memory.PRIVATE
            ? b.undefined(pointer.type.width)
            : compares ? compareAndSwap(pointer) : update(pointer));
  }

  private void load(Pointer pointer) {
    if (pointer.texel == null) {
      storage.load(pointer, Qualifiers.VOLATILE);
    } else {
      texels.loadAtomically(pointer.texel, pointer.type);
    }
  }

  private void store(Pointer pointer, int first) {
    if (pointer.texel == null) {
      storage.store(pointer, first, Qualifiers.VOLATILE);
    } else {
      texels.storeAtomically(pointer.texel, pointer.type, values.at(first));
    }
  }

  private int update(Pointer pointer) {
    Type type = pointer.type;
    int how =
        in.opcode() == Op.OpAtomicFlagTestAndSet ? Combine.BY_EXCHANGE : Op.value(in.opcode());
    requireTypes(how == Combine.BY_EXCHANGE || combinesFloats(how) == (type.letter == 'f'));
    int value =
        switch (in.opcode()) {
          case Op.OpAtomicIIncrement, Op.OpAtomicFlagTestAndSet -> b.constant(type.width, 1);
          case Op.OpAtomicIDecrement -> b.constant(type.width, -1);
          case Op.OpAtomicISub -> b.ineg(values.at(operand(3, type)));
          default -> values.at(operand(3, type));
        };
    if (pointer.texel == null) {
      storage.requireWritable(pointer);
    }
    if (how == Combine.BY_FADD && floatModes.roundsTowardZero(type.width)) {
      return addTowardZero(pointer, value);
    }
    if (pointer.texel != null) {
      return texels.update(pointer.texel, value, how);
    }
    return switch (pointer.variable.memory) {
      case BUFFER ->
          b.atomicBuffer(storage.descriptor(pointer), storage.offset(pointer, 0), value, how);
      case SHARED -> b.atomicShared(storage.sharedOffset(pointer), value, how);
      default -> b.atomicGlobal(storage.offset(pointer, 0), value, how);
    };
  }

  private int addTowardZero(Pointer pointer, int value) {
    return switch (pointer.variable.memory) {
      case BUFFER ->
          b.bufferSumTowardZero(storage.descriptor(pointer), storage.offset(pointer, 0), value);
      case SHARED -> b.sharedSumTowardZero(storage.sharedOffset(pointer), value);
      case DEVICE -> b.globalSumTowardZero(storage.offset(pointer, 0), value);
      default -> throw in.unsupported("under RoundingModeRTZ, an atomic sum in this memory");
    };
  }

  static boolean combinesFloats(int how) {
    return how == Combine.BY_FADD
        || how == Combine.BY_FMUL
        || how == Combine.BY_FMIN
        || how == Combine.BY_FMAX;
  }

  private int compareAndSwap(Pointer pointer) {
    int value = values.at(operand(4, pointer.type));
    int expected = values.at(operand(5, pointer.type));
    if (pointer.texel != null) {
      return texels.compareAndSwap(pointer.texel, expected, value);
    }
    storage.requireWritable(pointer);
    return switch (pointer.variable.memory) {
      case BUFFER ->
          b.compareSwapBuffer(
              storage.descriptor(pointer), storage.offset(pointer, 0), expected, value);
      case SHARED -> b.compareSwapShared(storage.sharedOffset(pointer), expected, value);
      default -> b.compareSwapGlobal(storage.offset(pointer, 0), expected, value);
    };
  }
}
