package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.spirv.Op;
import org.jspecify.annotations.Nullable;

/** Passes each instruction of a block to the part that reads it, and inlines calls. */
final class BodyReader extends ReaderPart {
  /** Ordinary shaders take fewer, and so never pay for {@link InlinedSize}. */
  private static final int STEPS_BEFORE_MEASURING = 100_000;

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
  private final @Nullable KernelReader kernel;
  private int callDepth;
  private boolean isMeasured;

  BodyReader(
      Context context,
      Preamble preamble,
      Functions functions,
      Variables variables,
      ConstantTables tables,
      Invocation invocation,
      KernelParameters parameters) {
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
    TexelReader texels = new TexelReader(context, storage);
    atomics = new AtomicReader(context, storage, texels, synchronization);
    composites = new CompositeReader(context);
    arithmetic = new ArithmeticReader(context, floatControls);
    glsl = new GlslReader(context, floatControls, storage);
    openCl = new OpenClReader(context, storage);
    subgroups = new SubgroupReader(context, invocation, floatControls);
    images = new ImageReader(context, variables, storage, texels);
    kernel =
        invocation instanceof WorkItem item
            ? new KernelReader(
                context,
                new KernelReader.Shared(storage, variables, memory, atomics, synchronization),
                tables,
                item,
                parameters)
            : null;
    values.encodePointersWith(kernel == null ? pointers : kernel.pointers);
  }

  void readEntryPoint() {
    variables.initializeGlobals(storage, synchronization);
    in.moveTo(preamble.entryOffset());
    Call call = new Call(context, this, variables, storage, functions.at(2));
    in.require(call.returnType().kind == Type.Kind.VOID, "an entry point cannot return a value");
    KernelReader own = kernel;
    if (own == null) {
      call.inline(0, number -> {});
    } else {
      call.inline(Call.ANY_COUNT, number -> own.defineArgument());
    }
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
    if (kernel == null || !kernel.read()) {
      readCommon(caller);
    }
    context.waterfall.close();
  }

  private void readCommon(Call caller) {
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
  }

  private void readRarer() {
    if (in.opcode() == Op.OpExtInst && preamble.isOpenClInstruction()) {
      if (kernel == null || !kernel.readExtended()) {
        openCl.read();
      }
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
    if (!isMeasured && in.steps() > STEPS_BEFORE_MEASURING) {
      isMeasured = true;
      InlinedSize.check(in, preamble.entryFunction());
    }
    int[] arguments = new int[in.operandCount() - 1];
    Type[] argumentTypes = new Type[arguments.length];
    @Nullable Pointer[] pointed = new Pointer[arguments.length];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = in.operand(1 + i);
      argumentTypes[i] = operandType(1 + i);
      if (kernel != null && argumentTypes[i].isNumbered) {
        // The callee's block cannot see the argument, so any copy of it starts from here.
        pointed[i] = values.pointer(arguments[i]);
      }
    }
    Call call = new Call(context, this, variables, storage, callee);
    callDepth++;
    call.inline(arguments.length, i -> pass(arguments[i], argumentTypes[i], pointed[i]));
    callDepth--;
    caller.resume();
    in.moveTo(site);
    requireTypes(call.returnType().isSame(types.result()));
    call.defineResult();
  }

  /** Defines the current OpFunctionParameter. */
  private void pass(int argument, Type type, @Nullable Pointer pointed) {
    in.require(type.isSame(types.result()), "a call has no argument of its type");
    if (kernel != null && pointed != null && kernel.copyIfByValue(pointed)) {
      return;
    }
    values.defineCopy(type, argument);
    if (type.kind == Type.Kind.POINTER) {
      values.pointer(in.resultId()).qualifiers |=
          decorations.qualifiers(in.resultId()) & ~Qualifiers.READ_ONLY;
    }
  }
}
