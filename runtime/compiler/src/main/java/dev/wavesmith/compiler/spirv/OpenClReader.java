package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.spirv.OpenCl;
import dev.wavesmith.generated.spirv.OpenClSecondResult;

/** The extended instructions of OpenCL.std that compute values. */
final class OpenClReader extends ReaderPart {
  static final String SET_NAME = "OpenCL.std";

  private static final Componentwise.Table SECOND_RESULTS =
      new Componentwise.Table(
          OpenClSecondResult::signature,
          (b, number, width, operands, rounding) ->
              OpenClSecondResult.build(b, number, width, operands));

  private final Componentwise.Table results = new Componentwise.Table(OpenCl::signature, this::row);
  private final Storage storage;
  private final Componentwise componentwise;
  private final OpenClGeometry geometry;

  OpenClReader(Context context, Storage storage) {
    super(context);
    this.storage = storage;
    componentwise = new Componentwise(context);
    geometry = new OpenClGeometry(context);
  }

  /** Whether the instruction stores through its last operand. */
  static boolean hasSecondResult(int number) {
    return OpenClSecondResult.signature(number) != null;
  }

  void read() {
    int number = in.word(4);
    in.enterExtendedInstruction();
    // The library works out rounding errors and passes special values on, which no rule may change.
    b.forbid(FloatControls.EVERYTHING);
    switch (number) {
      case OpenCl.cross,
          OpenCl.distance,
          OpenCl.length,
          OpenCl.normalize,
          OpenCl.fast_distance,
          OpenCl.fast_length,
          OpenCl.fast_normalize ->
          geometry.read(number);
      case OpenCl.shuffle -> shuffle(1);
      case OpenCl.shuffle2 -> shuffle(2);
      case OpenCl.bitselect -> selectBits();
      case OpenCl.select -> select();
      case OpenCl.nan -> nan();
      default -> applyRow(number);
    }
  }

  private void applyRow(int number) {
    if (OpenCl.signature(number) == null) {
      throw in.unsupported("the " + SET_NAME + " instruction", OpenCl.name(number), number);
    }
    Type type = types.result();
    // OpenCL C has one exponent for a whole vector too, and translators pass it on as it is.
    boolean sharesExponent = number == OpenCl.ldexp && operandType(1).isWords(1);
    int count =
        componentwise.push(results, number, type, sharesExponent ? 1 : Componentwise.NO_SCALARS);
    int first = values.top() - type.scalars;
    if (hasSecondResult(number)) {
      Pointer target = values.pointer(in.operand(count++));
      componentwise.push(SECOND_RESULTS, number, target.type, Componentwise.NO_SCALARS);
      storage.store(target, values.top() - target.type.scalars, 0);
    }
    in.expectOperands(count);
    values.defineResult(type, first);
  }

  private int row(NirBuilder builder, int number, int width, int[] operands, int rounding) {
    int value = OpenCl.build(builder, number, width, operands, rounding);
    if (value == Nir.NONE && width == 64 && types.result().isSame(operandType(0))) {
      throw in.unsupported(
          "the " + SET_NAME + " instruction " + OpenCl.name(number) + " at 64 bits");
    }
    return value;
  }

  private Type numericResult(int operandCount) {
    in.expectOperands(operandCount);
    Type type = types.result();
    requireTypes(type.isScalarOrVector() && type.letter != 'b');
    return type;
  }

  /** Where an operand starts that has an integer as wide as each component of the result. */
  private int integersLike(Type result, int index) {
    Type type = operandType(index);
    requireTypes(
        type.letter == 'i' && type.width == result.width && type.scalars == result.scalars);
    return operand(index, type);
  }

  private void nan() {
    Type type = numericResult(1);
    Type codeType = operandType(0);
    requireTypes(type.letter == 'f' && codeType.letter == 'i' && codeType.scalars == type.scalars);
    int codes = operand(0, codeType);
    for (int i = 0; i < type.scalars; i++) {
      values.push(b.clNan(b.zeroResized(type.width, values.at(codes + i))));
    }
    values.defineResult(type);
  }

  private void selectBits() {
    Type type = numericResult(3);
    int ifClear = operand(0, type);
    int ifSet = operand(1, type);
    int masks = operand(2, type);
    for (int i = 0; i < type.scalars; i++) {
      values.push(
          b.clBitselect(values.at(ifClear + i), values.at(ifSet + i), values.at(masks + i)));
    }
    values.defineResult(type);
  }

  /** A scalar condition holds if it is not zero, and a component if its top bit is set. */
  private void select() {
    Type type = numericResult(3);
    int ifFalse = operand(0, type);
    int ifTrue = operand(1, type);
    int conditions = integersLike(type, 2);
    int zero = b.constant(type.width, 0);
    for (int i = 0; i < type.scalars; i++) {
      int condition = values.at(conditions + i);
      int holds = type.scalars == 1 ? b.ine(condition, zero) : b.ilt(condition, zero);
      values.push(b.bcsel(holds, values.at(ifTrue + i), values.at(ifFalse + i)));
    }
    values.defineResult(type);
  }

  private void shuffle(int vectors) {
    Type type = numericResult(vectors + 1);
    Type source = operandType(0);
    requireTypes(
        source.isVector(type.letter)
            && source.width == type.width
            && Integer.bitCount(source.scalars) == 1);
    int indices = integersLike(type, vectors);
    int choices = values.top();
    for (int i = 0; i < vectors; i++) {
      values.pushCopies(operand(i, source), source.scalars);
    }
    for (int i = 0; i < type.scalars; i++) {
      int index = b.zeroResized(32, values.at(indices + i));
      values.push(chosen(choices, vectors * source.scalars, index));
    }
    values.defineResult(type);
  }

  /** One of a power of two of scalars; the higher bits of the index do not count. */
  private int chosen(int first, int count, int index) {
    if (count == 1) {
      return values.at(first);
    }
    int half = count / 2;
    int isUpper = b.ine(b.iand(index, b.int32(half)), b.int32(0));
    return b.bcsel(isUpper, chosen(first + half, half, index), chosen(first, half, index));
  }
}
