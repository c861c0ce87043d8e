package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.spirv.BuiltIn;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.Op;

/** Reads constants, and specializes them. */
final class ConstantReader extends ReaderPart {
  private final Specialization specialization;
  private final ConstantPointers pointers;
  private final CompositeReader composites;
  private final ArithmeticReader arithmetic;
  private int workgroupSize;

  ConstantReader(Context context, Specialization specialization, ConstantPointers pointers) {
    super(context);
    this.specialization = specialization;
    this.pointers = pointers;
    composites = new CompositeReader(context);
    arithmetic =
        new ArithmeticReader(context, new FloatControls(context, FloatControls.Defaults.NONE));
  }

  /** The id of the constant that is decorated WorkgroupSize; 0 if there is none. */
  int workgroupSize() {
    return workgroupSize;
  }

  /** Reads the current instruction if it defines a constant. */
  boolean read() {
    switch (in.opcode()) {
      case Op.OpConstantTrue, Op.OpSpecConstantTrue -> truth(1);
      case Op.OpConstantFalse, Op.OpSpecConstantFalse -> truth(0);
      case Op.OpConstant, Op.OpSpecConstant -> number();
      case Op.OpConstantComposite, Op.OpSpecConstantComposite -> composites.construct();
      case Op.OpConstantCompositeReplicateEXT, Op.OpSpecConstantCompositeReplicateEXT ->
          composites.replicate();
      case Op.OpConstantNull -> composites.fill(false);
      case Op.OpUndef -> composites.fill(true);
      case Op.OpSpecConstantOp -> operation();
      default -> {
        return false;
      }
    }
    if (decorations.find(in.resultId(), Decoration.BuiltIn) == BuiltIn.WorkgroupSize) {
      workgroupSize = in.resultId();
    }
    return true;
  }

  private void truth(int bit) {
    in.require(types.result().isScalar('b'), "its type must be a boolean");
    define(types.result(), bit);
  }

  private void number() {
    Type type = types.result();
    in.require(type.isScalar('i') || type.isScalar('f'), "its type must be an integer or a float");
    in.expectOperands(type.width == 64 ? 2 : 1);
    define(type, in.literal(3, type.width == 64));
  }

  private void define(Type type, long bits) {
    int specId = decorations.find(in.resultId(), Decoration.SpecId);
    long specialized = specId == Decorations.NONE ? bits : specialization.bits(specId, type, bits);
    values.defineScalar(type, b.constant(type.width, specialized));
  }

  private void operation() {
    in.enterSpecializedOperation();
    int pushedBefore = values.top();
    if (!pointers.read() && !composites.read() && !arithmetic.readComponentwise()) {
      throw in.unsupported("this operation in OpSpecConstantOp");
    }
    for (int i = pushedBefore; i < values.top(); i++) {
      if (b.nir().op(values.at(i)) > Nir.UNDEF) {
        throw in.unsupported("specialization arithmetic on an undefined value");
      }
    }
  }
}
