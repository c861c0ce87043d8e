package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.spirv.Op;

/** Passes each instruction of a block to the part that reads it, and inlines calls. */
final class BodyReader extends ReaderPart {
  private final Context context;
  private final Preamble preamble;
  private final Functions functions;
  private final Variables variables;
  private final Storage storage;
  private final Synchronization synchronization;
  private final MemoryReader memory;
  private final VariablePointers pointers;
  private final AtomicReader atomics;
  private final CompositeReader composites;
  private final ArithmeticReader arithmetic;
  private final GlslReader glsl;
  private final OpenClReader openCl;
  private final SubgroupReader subgroups;
  private final ImageReader images;
  private int callDepth;

  BodyReader(
      Context context,
      Preamble preamble,
      Functions functions,
      Variables variables,
      ConstantTables tables,
      Invocation invocation) {
    super(context);
    this.context = context;
    this.preamble = preamble;
    this.functions = functions;
    this.variables = variables;
    FloatControls floatControls = new FloatControls(context, preamble.forbiddenAssumptions());
    storage = new Storage(context, variables, tables, invocation);
    synchronization =
        new Synchronization(context, invocation, variables, preamble.hasVulkanMemoryModel());
    memory = new MemoryReader(context, storage);
    pointers = new VariablePointers(context, storage, variables.hasSharedBlocks());
    values.encodePointersWith(pointers);
    TexelReader texels = new TexelReader(context, storage);
    atomics = new AtomicReader(context, storage, texels, synchronization);
    composites = new CompositeReader(context);
    arithmetic = new ArithmeticReader(context, floatControls);
    glsl = new GlslReader(context, floatControls, storage);
    openCl = new OpenClReader(context, storage);
    subgroups = new SubgroupReader(context, invocation, floatControls);
    images = new ImageReader(context, variables, storage, texels);
  }

  void readEntryPoint() {
    variables.initializeGlobals(storage, synchronization);
    in.moveTo(preamble.entryOffset());
    Call call = new Call(context, this, variables, storage, functions.at(2));
    in.require(call.returnType().kind == Type.Kind.VOID, "an entry point cannot return a value");
    call.inline(new int[0], new Type[0]);
  }

  boolean isWithoutEffect() {
    return switch (in.opcode()) {
      case Op.OpLine,
          Op.OpNoLine,
          Op.OpNop,
          Op.OpSelectionMerge,
          Op.OpLoopMerge,
          Op.OpAssumeTrueKHR ->
          true;
      case Op.OpExtInst, Op.OpExtInstWithForwardRefsKHR -> !preamble.isSemantic();
      default -> false;
    };
  }

  /** Reads the current instruction, and leaves the cursor on it. */
  void read(Call caller) {
    switch (in.opcode()) {
      case Op.OpLoad -> memory.load();
      case Op.OpStore -> memory.store();
      case Op.OpAccessChain, Op.OpInBoundsAccessChain, Op.OpPtrAccessChain -> memory.accessChain();
      case Op.OpCopyMemory -> memory.copy();
      case Op.OpArrayLength -> memory.arrayLength();
      case Op.OpConvertUToPtr -> memory.integerToPointer();
      case Op.OpConvertPtrToU -> memory.pointerToInteger();
      case Op.OpPtrEqual, Op.OpPtrNotEqual -> pointers.compare();
      case Op.OpPtrDiff -> pointers.subtract();
      case Op.OpVariable -> variables.declareLocal(storage);
      case Op.OpFunctionCall -> call(caller);
      case Op.OpControlBarrier -> synchronization.controlBarrier();
      case Op.OpMemoryBarrier -> synchronization.memoryBarrier();
      case Op.OpAtomicLoad, Op.OpAtomicStore, Op.OpAtomicCompareExchange -> atomics.read();
      case Op.OpPhi -> throw in.invalid("it must be at the start of its block");
      default -> {
        if (!arithmetic.read() && !composites.read() && !isWithoutEffect()) {
          readRarer();
        }
      }
    }
    context.waterfall.close();
  }

  private void readRarer() {
    if (in.opcode() == Op.OpExtInst && preamble.isOpenClInstruction()) {
      openCl.read();
    } else if (in.opcode() == Op.OpExtInst) {
      glsl.read();
    } else if (SubgroupReader.reads(in.opcode())) {
      subgroups.read();
    } else if (Op.value(in.opcode()) >= 0) {
      // The only other rows that name a way to combine values.
      atomics.read();
    } else if (!images.read()) {
      throw in.unsupportedOpcode();
    }
  }

  private void call(Call caller) {
    int site = in.offset();
    SpirvFunction callee = functions.at(3);
    if (callee.active) {
      throw in.unsupported("recursion");
    }
    if (callDepth == Limits.CALL_DEPTH) {
      throw in.invalid("calls nest deeper than the limit of " + Limits.CALL_DEPTH);
    }
    int[] arguments = new int[in.operandCount() - 1];
    Type[] argumentTypes = new Type[arguments.length];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = in.operand(1 + i);
      argumentTypes[i] = operandType(1 + i);
    }
    Call call = new Call(context, this, variables, storage, callee);
    callDepth++;
    call.inline(arguments, argumentTypes);
    callDepth--;
    caller.resume();
    in.moveTo(site);
    requireTypes(call.returnType().isSame(types.result()));
    call.defineResult();
  }
}
