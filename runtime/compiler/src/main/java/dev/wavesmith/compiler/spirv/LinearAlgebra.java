package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.spirv.Op;

/** Products, determinants and inverses. The scalars of a matrix go column by column. */
final class LinearAlgebra extends ReaderPart {
  LinearAlgebra(Context context) {
    super(context);
  }

  /** The sum of products of two runs of scalars; only the left one may have gaps. */
  int dot(int left, int leftStep, int right, int count) {
    int sum = floatModes.product(values.at(left), values.at(right));
    for (int i = 1; i < count; i++) {
      sum =
          floatModes.sum(
              floatModes.product(values.at(left + i * leftStep), values.at(right + i)), sum);
    }
    return sum;
  }

  /** Every product is one of matrices, once each vector is taken as a row or as a column. */
  void product() {
    Type type = types.result();
    Type left = operandType(0);
    Type right = operandType(1);
    int opcode = in.opcode();
    boolean leftIsMatrix = opcode == Op.OpMatrixTimesVector || opcode == Op.OpMatrixTimesMatrix;
    boolean rightIsMatrix = opcode == Op.OpVectorTimesMatrix || opcode == Op.OpMatrixTimesMatrix;
    requireTypes(isFloats(left, leftIsMatrix, type) && isFloats(right, rightIsMatrix, type));
    int inner = opcode == Op.OpOuterProduct ? 1 : left.length;
    int rows = left.scalars / inner;
    int columns = right.scalars / inner;
    requireTypes(inner == 1 || inner == (rightIsMatrix ? right.element : right).length);
    requireTypes(type.letter == 'f' && type.scalars == rows * columns);
    requireTypes((rows > 1 && columns > 1) ? type.length == columns : type.isScalarOrVector());
    int leftFirst = floatOperand(0, left);
    int rightFirst = floatOperand(1, right);
    for (int column = 0; column < columns; column++) {
      for (int row = 0; row < rows; row++) {
        values.push(dot(leftFirst + row, rows, rightFirst + column * inner, inner));
      }
    }
    floatModes.defineResult(type);
  }

  private static boolean isFloats(Type type, boolean matrix, Type result) {
    return type.width == result.width
        && (matrix ? type.kind == Type.Kind.MATRIX : type.isVector('f'));
  }

  void determinant() {
    Type matrix = squareOperand();
    requireTypes(matrix.element.element.isSame(types.result()));
    int all = (1 << matrix.length) - 1;
    values.push(minor(floatOperand(0, matrix), matrix.length, all, all));
    floatModes.defineResult(types.result());
  }

  void inverse() {
    int size = squareOperand().length;
    int first = floatOperand(0, types.result());
    int all = (1 << size) - 1;
    int determinant = minor(first, size, all, all);
    for (int column = 0; column < size; column++) {
      for (int row = 0; row < size; row++) {
        int minor = minor(first, size, all & ~(1 << column), all & ~(1 << row));
        values.push(b.fdiv((row + column) % 2 == 0 ? minor : b.fneg(minor), determinant));
      }
    }
    floatModes.defineResult(types.result());
  }

  private Type squareOperand() {
    Type matrix = operandType(0);
    requireTypes(matrix.kind == Type.Kind.MATRIX && matrix.length == matrix.element.length);
    return matrix;
  }

  /** The determinant of some rows and columns, a bit each, expanded along the first column. */
  private int minor(int first, int size, int rows, int columns) {
    int column = first + size * Integer.numberOfTrailingZeros(columns);
    if (Integer.bitCount(rows) == 1) {
      return values.at(column + Integer.numberOfTrailingZeros(rows));
    }
    int sum = Nir.NONE;
    boolean negative = false;
    for (int row = 0; row < size; row++) {
      if ((rows & (1 << row)) != 0) {
        int rest = minor(first, size, rows & ~(1 << row), columns & (columns - 1));
        int term = floatModes.product(values.at(column + row), rest);
        sum =
            sum == Nir.NONE
                ? term
                : negative ? floatModes.difference(sum, term) : floatModes.sum(sum, term);
        negative = !negative;
      }
    }
    return sum;
  }
}
