package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.spirv.OpenCl;

/**
 * The geometric functions of OpenCL.std. Unlike those of GLSL.std.450, they must not overflow on
 * the way. Each step pushes a vector and says where it starts; halves are worked on as singles.
 */
final class OpenClGeometry extends ReaderPart {
  private int count;

  OpenClGeometry(Context context) {
    super(context);
  }

  void read(int number) {
    boolean isDistance = number == OpenCl.distance || number == OpenCl.fast_distance;
    boolean givesScalar = isDistance || number == OpenCl.length || number == OpenCl.fast_length;
    in.expectOperands(isDistance || number == OpenCl.cross ? 2 : 1);
    Type type = operandType(0);
    Type result = types.result();
    requireTypes(type.isScalarOrVector() && type.letter == 'f');
    requireTypes(result.isSame(givesScalar ? type.element : type));
    count = type.scalars;
    int vector = isDistance ? difference(widened(0, type), widened(1, type)) : widened(0, type);
    switch (number) {
      case OpenCl.cross -> cross(vector, widened(1, type));
      case OpenCl.length, OpenCl.distance -> values.push(length(vector));
      case OpenCl.fast_length, OpenCl.fast_distance -> values.push(b.fsqrt(squares(vector)));
      case OpenCl.normalize -> normalize(direction(vector));
      default -> normalize(vector);
    }
    int wide = values.top() - result.scalars;
    for (int i = 0; i < result.scalars; i++) {
      values.push(b.floatResized(result.width, values.at(wide + i)));
    }
    values.defineResult(result);
  }

  private int widened(int index, Type type) {
    int first = operand(index, type);
    for (int i = 0; i < count; i++) {
      values.push(b.floatResized(Math.max(type.width, 32), values.at(first + i)));
    }
    return values.top() - count;
  }

  private int difference(int left, int right) {
    for (int i = 0; i < count; i++) {
      values.push(b.fsub(values.at(left + i), values.at(right + i)));
    }
    return values.top() - count;
  }

  private int largest(int vector) {
    int largest = b.fabs(values.at(vector));
    for (int i = 1; i < count; i++) {
      largest = b.fmax(largest, b.fabs(values.at(vector + i)));
    }
    return largest;
  }

  private int squares(int vector) {
    int sum = b.fmul(values.at(vector), values.at(vector));
    for (int i = 1; i < count; i++) {
      sum = b.ffma(values.at(vector + i), values.at(vector + i), sum);
    }
    return sum;
  }

  private int length(int vector) {
    if (count == 1) {
      return b.fabs(values.at(vector));
    }
    int scale = b.lengthScale(largest(vector));
    for (int i = 0; i < count; i++) {
      values.push(b.fldexp(values.at(vector + i), scale));
    }
    return b.lengthFromSquares(squares(values.top() - count), scale);
  }

  private int direction(int vector) {
    int largest = largest(vector);
    for (int i = 0; i < count; i++) {
      values.push(b.directionComponent(values.at(vector + i), largest));
    }
    return values.top() - count;
  }

  private void normalize(int vector) {
    int factor = b.normalizingFactor(squares(vector));
    for (int i = 0; i < count; i++) {
      values.push(b.fmul(values.at(vector + i), factor));
    }
  }

  private void cross(int left, int right) {
    requireTypes(count == 3 || count == 4);
    for (int i = 0; i < 3; i++) {
      int j = (i + 1) % 3;
      int k = (i + 2) % 3;
      values.push(
          b.fsub(
              b.fmul(values.at(left + j), values.at(right + k)),
              b.fmul(values.at(left + k), values.at(right + j))));
    }
    if (count == 4) {
      values.push(b.constant(b.nir().width(values.at(left)), 0));
    }
  }
}
