package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.spirv.FPRoundingMode;
import dev.wavesmith.generated.spirv.Op;

/** The core instructions that compute a value from others. */
final class ArithmeticReader extends ReaderPart {
  private final FloatControls floatControls;
  private final Componentwise componentwise;
  private final Packing packing;
  private final LinearAlgebra linearAlgebra;
  private final IntegerDot integerDot;

  ArithmeticReader(Context context, FloatControls floatControls) {
    super(context);
    this.floatControls = floatControls;
    componentwise = new Componentwise(context);
    packing = new Packing(context);
    linearAlgebra = new LinearAlgebra(context);
    integerDot = new IntegerDot(context, packing);
  }

  /** Reads the current instruction if it is one of these. */
  boolean read() {
    checkedRoundingMode();
    switch (in.opcode()) {
      case Op.OpBitcast -> packing.bitcast();
      case Op.OpIAddCarry, Op.OpISubBorrow, Op.OpUMulExtended, Op.OpSMulExtended ->
          componentwise.definePair(Componentwise.CORE, Componentwise.CORE_SECOND, in.opcode());
      case Op.OpDot,
          Op.OpOuterProduct,
          Op.OpVectorTimesMatrix,
          Op.OpMatrixTimesVector,
          Op.OpMatrixTimesMatrix -> {
        floatControls.apply(false);
        linearAlgebra.product();
      }
      case Op.OpSDot, Op.OpUDot, Op.OpSUDot, Op.OpSDotAccSat, Op.OpUDotAccSat, Op.OpSUDotAccSat ->
          integerDot.read();
      case Op.OpAny, Op.OpAll -> anyOrAll();
      default -> {
        return readComponentwise();
      }
    }
    return true;
  }

  /** Reads the current instruction if the definitions say what it does to each component. */
  boolean readComponentwise() {
    int opcode = in.opcode();
    if (Op.signature(opcode) == null) {
      return false;
    }
    Type type = types.result();
    floatControls.apply(type.letter == 'b');
    int mode = checkedRoundingMode();
    int rounding =
        mode == Decorations.NONE ? floatModes.rounding(type.width) : FPRoundingMode.value(mode);
    in.expectOperands(
        componentwise.push(Componentwise.CORE, opcode, type, firstScalarOperand(opcode), rounding));
    values.defineResult(type);
    return true;
  }

  /** The result's FPRoundingMode, or NONE. Outside OpFConvert it may only repeat the default. */
  private int checkedRoundingMode() {
    int mode = decorations.roundingMode();
    if (mode == Decorations.NONE
        || (mode == FPRoundingMode.RTE && !floatModes.roundsAnyTowardZero())) {
      return mode;
    }
    if (in.opcode() != Op.OpFConvert || FPRoundingMode.value(mode) < 0) {
      throw in.unsupported(
          "outside OpFConvert, the rounding mode", FPRoundingMode.name(mode), mode);
    }
    return mode;
  }

  private static int firstScalarOperand(int opcode) {
    return switch (opcode) {
      case Op.OpVectorTimesScalar,
          Op.OpMatrixTimesScalar,
          Op.OpBitFieldSExtract,
          Op.OpBitFieldUExtract ->
          1;
      case Op.OpBitFieldInsert -> 2;
      default -> Componentwise.NO_SCALARS;
    };
  }

  private void anyOrAll() {
    Type vector = operandType(0);
    requireTypes(vector.isVector('b') && types.result().isScalar('b'));
    int first = operand(0, vector);
    int result = values.at(first);
    for (int i = 1; i < vector.length; i++) {
      int next = values.at(first + i);
      result = in.opcode() == Op.OpAny ? b.ior(result, next) : b.iand(result, next);
    }
    values.defineScalar(types.result(), result);
  }
}
