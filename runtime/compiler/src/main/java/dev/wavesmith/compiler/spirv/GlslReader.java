package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.spirv.Glsl;

/** The extended instructions of GLSL.std.450. */
final class GlslReader extends ReaderPart {
  static final String SET_NAME = "GLSL.std.450";

  private final FloatControls floatControls;
  private final Storage storage;
  private final Componentwise componentwise;
  private final Packing packing;
  private final LinearAlgebra linearAlgebra;
  private final Geometry geometry;
  private final int[] field = new int[1];

  GlslReader(Context context, FloatControls floatControls, Storage storage) {
    super(context);
    this.floatControls = floatControls;
    this.storage = storage;
    componentwise = new Componentwise(context);
    packing = new Packing(context);
    linearAlgebra = new LinearAlgebra(context);
    geometry = new Geometry(context, linearAlgebra);
  }

  void read() {
    int number = in.word(4);
    in.enterExtendedInstruction();
    floatControls.apply(number == Glsl.NMin || number == Glsl.NMax || number == Glsl.NClamp);
    switch (number) {
      case Glsl.ModfStruct, Glsl.FrexpStruct ->
          componentwise.definePair(Componentwise.GLSL, Componentwise.GLSL_SECOND, number);
      case Glsl.Modf, Glsl.Frexp -> splitThroughPointer(number);
      case Glsl.PackSnorm4x8,
          Glsl.PackUnorm4x8,
          Glsl.PackSnorm2x16,
          Glsl.PackUnorm2x16,
          Glsl.PackHalf2x16 ->
          pack(number, number == Glsl.PackSnorm4x8 || number == Glsl.PackUnorm4x8 ? 4 : 2);
      case Glsl.UnpackSnorm4x8,
          Glsl.UnpackUnorm4x8,
          Glsl.UnpackSnorm2x16,
          Glsl.UnpackUnorm2x16,
          Glsl.UnpackHalf2x16 ->
          unpack(number, number == Glsl.UnpackSnorm4x8 || number == Glsl.UnpackUnorm4x8 ? 4 : 2);
      case Glsl.PackDouble2x32, Glsl.UnpackDouble2x32 -> packing.bitcast();
      case Glsl.Determinant -> linearAlgebra.determinant();
      case Glsl.MatrixInverse -> linearAlgebra.inverse();
      case Glsl.Length,
          Glsl.Distance,
          Glsl.Cross,
          Glsl.Normalize,
          Glsl.FaceForward,
          Glsl.Reflect,
          Glsl.Refract ->
          geometry.read(number);
      default -> {
        if (Glsl.signature(number) == null) {
          throw in.unsupported("the " + SET_NAME + " instruction", Glsl.name(number), number);
        }
        Type type = types.result();
        in.expectOperands(
            componentwise.push(Componentwise.GLSL, number, type, Componentwise.NO_SCALARS));
        values.defineResult(type);
      }
    }
  }

  private void splitThroughPointer(int number) {
    Pointer second = values.pointer(in.operand(1));
    int first = values.top();
    componentwise.push(Componentwise.GLSL_SECOND, number, second.type, Componentwise.NO_SCALARS);
    storage.store(second, first, 0);
    componentwise.push(Componentwise.GLSL, number, types.result(), Componentwise.NO_SCALARS);
    values.defineResult(types.result());
  }

  private void pack(int number, int fields) {
    Type vector = operandType(0);
    requireTypes(vector.isVector('f') && vector.length == fields && types.result().isWords(1));
    int converted = values.top();
    for (int i = 0; i < fields; i++) {
      field[0] = values.at(operand(0, vector) + i);
      values.push(componentwise.build(Componentwise.GLSL, number, 32 / fields, field));
    }
    values.defineScalar(types.result(), packing.join(converted, 32));
  }

  private void unpack(int number, int fields) {
    Type vector = types.result();
    requireTypes(vector.isVector('f') && vector.length == fields && operandType(0).isWords(1));
    for (int i = 0; i < fields; i++) {
      field[0] = packing.piece(values.integer(in.operand(0)), 32 / fields, i);
      values.push(componentwise.build(Componentwise.GLSL, number, vector.width, field));
    }
    values.defineResult(vector);
  }
}
