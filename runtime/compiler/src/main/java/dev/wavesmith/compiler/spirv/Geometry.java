package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.spirv.Glsl;

/** The geometric functions of GLSL.std.450. They also take scalars, as vectors of one. */
final class Geometry extends ReaderPart {
  private final LinearAlgebra linearAlgebra;

  Geometry(Context context, LinearAlgebra linearAlgebra) {
    super(context);
    this.linearAlgebra = linearAlgebra;
  }

  void read(int number) {
    Type type = operandType(0);
    boolean givesScalar = number == Glsl.Length || number == Glsl.Distance;
    requireTypes(type.isScalarOrVector() && type.letter == 'f');
    requireTypes(types.result().isSame(givesScalar ? type.element : type));
    int first = floatOperand(0, type);
    switch (number) {
      case Glsl.Length -> values.push(length(first, type.scalars));
      case Glsl.Distance -> distance(first, floatOperand(1, type), type.scalars);
      case Glsl.Normalize -> normalize(first, type.scalars);
      case Glsl.Cross -> cross(first, floatOperand(1, type), type.scalars);
      case Glsl.FaceForward ->
          faceForward(first, floatOperand(1, type), floatOperand(2, type), type);
      case Glsl.Reflect -> reflect(first, floatOperand(1, type), type.scalars);
      default -> refract(first, floatOperand(1, type), type);
    }
    floatModes.defineResult(types.result());
  }

  private int dot(int left, int right, int count) {
    return linearAlgebra.dot(left, 1, right, count);
  }

  private int length(int vector, int count) {
    return count == 1 ? b.fabs(values.at(vector)) : b.fsqrt(dot(vector, vector, count));
  }

  private void distance(int from, int to, int count) {
    int difference = values.top();
    for (int i = 0; i < count; i++) {
      values.push(floatModes.difference(values.at(from + i), values.at(to + i)));
    }
    values.push(length(difference, count));
  }

  private void normalize(int vector, int count) {
    int scale = b.frsq(dot(vector, vector, count));
    for (int i = 0; i < count; i++) {
      values.push(floatModes.product(values.at(vector + i), scale));
    }
  }

  private void cross(int left, int right, int count) {
    requireTypes(count == 3);
    for (int i = 0; i < 3; i++) {
      int j = (i + 1) % 3;
      int k = (i + 2) % 3;
      values.push(
          floatModes.difference(
              floatModes.product(values.at(left + j), values.at(right + k)),
              floatModes.product(values.at(left + k), values.at(right + j))));
    }
  }

  private void faceForward(int normal, int incident, int reference, Type type) {
    int facing = b.flt(dot(reference, incident, type.scalars), b.constant(type.width, 0));
    for (int i = 0; i < type.scalars; i++) {
      values.push(b.bcsel(facing, values.at(normal + i), b.fneg(values.at(normal + i))));
    }
  }

  private void reflect(int incident, int normal, int count) {
    int cosine = dot(normal, incident, count);
    int twice = floatModes.sum(cosine, cosine);
    for (int i = 0; i < count; i++) {
      values.push(
          floatModes.difference(
              values.at(incident + i), floatModes.product(twice, values.at(normal + i))));
    }
  }

  private void refract(int incident, int normal, Type type) {
    requireTypes(operandType(2).isScalar('f'));
    int rounding = floatModes.rounding(type.width);
    int ratio = b.roundedFloat(type.width, values.at(floatOperand(2, operandType(2))), rounding);
    int cosine = dot(normal, incident, type.scalars);
    for (int i = 0; i < type.scalars; i++) {
      values.push(
          b.glslRefracted(values.at(incident + i), values.at(normal + i), cosine, ratio, rounding));
    }
  }
}
