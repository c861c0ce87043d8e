package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.spirv.Componentwise.Table;
import dev.wavesmith.generated.nir.Rounding;
import dev.wavesmith.generated.spirv.Conversion;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.FPRoundingMode;
import dev.wavesmith.generated.spirv.ImageArgument;
import dev.wavesmith.generated.spirv.KernelOp;
import dev.wavesmith.generated.spirv.Op;
import dev.wavesmith.generated.spirv.SaturatedConversion;

/** The instructions that only kernels have, or that mean something else in them. */
final class KernelReader extends ReaderPart {
  private static final Table OWN =
      new Table(
          KernelOp::signature,
          (b, number, width, operands, rounding) -> KernelOp.build(b, number, width, operands));
  private static final Table PLAIN = new Table(Conversion::signature, Conversion::build);
  private static final Table SATURATED =
      new Table(SaturatedConversion::signature, SaturatedConversion::build);

  /** The parts of the reader that shaders have too. */
  record Shared(
      Storage storage,
      Variables variables,
      MemoryReader memory,
      AtomicReader atomics,
      Synchronization synchronization) {}

  final KernelPointers pointers;

  private final Shared shared;
  private final WorkItem item;
  private final KernelParameters parameters;
  private final MemoryCopier copier;
  private final VectorAccess vectors;
  private final Componentwise componentwise;
  private final HandleChoice choice;

  KernelReader(
      Context context,
      Shared shared,
      ConstantTables tables,
      WorkItem item,
      KernelParameters parameters) {
    super(context);
    this.shared = shared;
    this.item = item;
    this.parameters = parameters;
    pointers = new KernelPointers(context, shared.storage(), shared.variables(), tables);
    copier = new MemoryCopier(context, shared.storage(), shared.variables(), shared.memory());
    vectors = new VectorAccess(context, shared.storage(), copier);
    componentwise = new Componentwise(context);
    choice = new HandleChoice(context, shared.variables(), shared.storage());
  }

  /** Defines the current OpFunctionParameter of the entry point. */
  void defineArgument() {
    parameters.define(shared.storage(), pointers, copier);
  }

  /** Defines the current OpFunctionParameter, if it is to point to a copy of its argument. */
  boolean copyIfByValue(Pointer argument) {
    boolean copies = copier.isByValue();
    if (copies) {
      copier.defineCopyOf(argument);
    }
    return copies;
  }

  /** Reads the current instruction of OpenCL.std if it is a load, a store or a prefetch. */
  boolean readExtended() {
    b.forbid(FloatControls.EVERYTHING);
    return vectors.read();
  }

  /** Reads the current instruction if it is one of these. */
  boolean read() {
    switch (in.opcode()) {
      case Op.OpInBoundsPtrAccessChain -> shared.memory().accessChain();
      case Op.OpCopyMemorySized -> copier.copySized();
      case Op.OpLifetimeStart, Op.OpLifetimeStop -> {}
      case Op.OpAtomicCompareExchangeWeak, Op.OpAtomicFlagTestAndSet, Op.OpAtomicFlagClear ->
          shared.atomics().read();
      case Op.OpGroupAsyncCopy -> copier.copyInGroup(item);
      case Op.OpGroupWaitEvents -> shared.synchronization().waitForWorkgroup();
      case Op.OpImageQueryFormat, Op.OpImageQueryOrder -> choice.read(this::channels);
      case Op.OpVectorExtractDynamic -> {
        return extractFromBuiltIn();
      }
      default -> {
        if (Conversion.signature(in.opcode()) != null) {
          convert();
        } else if (KernelOp.signature(in.opcode()) != null) {
          apply(OWN, Rounding.NEAREST_EVEN);
        } else {
          return pointers.read();
        }
      }
    }
    return true;
  }

  /** OpenCL C gives an axis that no grid has the size 1 and the id 0. SPIR-V leaves that open. */
  private boolean extractFromBuiltIn() {
    int vector = in.operand(0);
    Type type = operandType(0);
    if (!in.isDefinedBy(vector, Op.OpLoad) || !type.isVector('i')) {
      return false;
    }
    int site = in.offset();
    in.moveTo(in.definitionOf(vector));
    Variable variable = values.pointer(in.operand(0)).variable;
    in.moveTo(site);
    if (variable.memory != Variable.Memory.BUILT_IN) {
      return false;
    }
    requireTypes(type.element.isSame(types.result()));
    int axis = values.word(in.operand(1));
    int chosen = b.constant(type.width, WorkItem.isSize(variable.number) ? 1 : 0);
    for (int i = 0; i < type.length; i++) {
      chosen = b.bcsel(b.ieq(axis, b.int32(i)), values.at(values.first(vector) + i), chosen);
    }
    values.defineScalar(types.result(), chosen);
    return true;
  }

  private void convert() {
    int mode = decorations.roundingMode();
    int usual = types.result().letter == 'f' ? Rounding.NEAREST_EVEN : Rounding.TOWARD_ZERO;
    int rounding = mode == Decorations.NONE ? usual : FPRoundingMode.value(mode);
    in.require(rounding >= 0, "there is no such rounding mode");
    boolean saturates = decorations.has(in.resultId(), Decoration.SaturatedConversion);
    in.require(!saturates || types.result().letter == 'i', "only an integer can saturate");
    apply(
        saturates && SaturatedConversion.signature(in.opcode()) != null ? SATURATED : PLAIN,
        rounding);
  }

  /** These functions count on each of their steps being exact. */
  private void apply(Table table, int rounding) {
    Type type = types.result();
    b.forbid(FloatControls.EVERYTHING);
    in.expectOperands(
        componentwise.push(table, in.opcode(), type, Componentwise.NO_SCALARS, rounding));
    values.defineResult(type);
  }

  private void channels() {
    requireTypes(types.result().isWords(1));
    int resource = ImageUse.of(this, in.operand(0)).resource();
    values.defineScalar(
        types.result(),
        in.opcode() == Op.OpImageQueryFormat
            ? b.channelTypeOf(parameters.wordOfImage(resource, ImageArgument.ChannelType))
            : b.channelOrderOf(parameters.wordOfImage(resource, ImageArgument.ChannelOrder)));
  }
}
