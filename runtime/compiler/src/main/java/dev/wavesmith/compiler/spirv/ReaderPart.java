package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.NirBuilder;

/** Gives a part of the reader short names for the shared state. */
abstract class ReaderPart {
  final NirBuilder b;
  final Instruction in;
  final Decorations decorations;
  final Values values;
  final Types types;
  final Layout layout;
  final FloatModes floatModes;

  ReaderPart(Context context) {
    b = context.b;
    in = context.in;
    decorations = context.decorations;
    values = context.values;
    types = context.types;
    layout = context.layout;
    floatModes = context.floatModes;
  }

  final Type operandType(int index) {
    return values.typeOf(in.operand(index));
  }

  /** Where the scalars of an operand start, after checking its type. */
  final int operand(int index, Type expected) {
    return values.first(in.operand(index), expected);
  }

  /** The same for floats that are computed with, which the entry point may want flushed. */
  final int floatOperand(int index, Type expected) {
    return floatModes.flushed(operand(index, expected), expected);
  }

  final void requireTypes(boolean fit) {
    in.require(fit, "the types of its operands and its result do not fit");
  }
}
