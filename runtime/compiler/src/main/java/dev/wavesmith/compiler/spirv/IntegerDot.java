package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.spirv.Op;

/** The integer dot products, of vectors and of packed bytes. */
final class IntegerDot extends ReaderPart {
  private final Packing packing;

  IntegerDot(Context context, Packing packing) {
    super(context);
    this.packing = packing;
  }

  void read() {
    int opcode = in.opcode();
    boolean leftSigned = opcode != Op.OpUDot && opcode != Op.OpUDotAccSat;
    boolean rightSigned = opcode == Op.OpSDot || opcode == Op.OpSDotAccSat;
    Type type = types.result();
    Type left = operandType(0);
    Type right = operandType(1);
    requireTypes(type.isScalar('i') && left.letter == 'i' && right.letter == 'i');
    requireTypes(left.width == right.width && left.scalars == right.scalars);
    requireTypes(left.scalars == 1 ? left.width == 32 : left.width <= type.width);
    int leftFirst = operand(0, left);
    int rightFirst = operand(1, right);
    int sum;
    if (left.scalars == 1 || (left.scalars == 4 && left.width == 8)) {
      int bytes =
          ofBytes(
              packing.join(leftFirst, 32), leftSigned, packing.join(rightFirst, 32), rightSigned);
      sum = resized(type, bytes, leftSigned);
    } else {
      sum = b.constant(type.width, 0);
      for (int i = 0; i < left.scalars; i++) {
        int a = resized(type, values.at(leftFirst + i), leftSigned);
        sum = b.iadd(sum, b.imul(a, resized(type, values.at(rightFirst + i), rightSigned)));
      }
    }
    if (opcode == Op.OpSDotAccSat || opcode == Op.OpUDotAccSat || opcode == Op.OpSUDotAccSat) {
      int addend = values.at(operand(2, type));
      sum = leftSigned ? b.signedSaturatingSum(sum, addend) : b.unsignedSaturatingSum(sum, addend);
    }
    values.defineScalar(type, sum);
  }

  private int ofBytes(int left, boolean leftSigned, int right, boolean rightSigned) {
    if (rightSigned) {
      return b.sdot4x8(left, right, b.int32(0));
    }
    return leftSigned ? b.sudot4x8(left, right, b.int32(0)) : b.udot4x8(left, right, b.int32(0));
  }

  private int resized(Type type, int value, boolean signed) {
    return signed ? b.signResized(type.width, value) : b.zeroResized(type.width, value);
  }
}
