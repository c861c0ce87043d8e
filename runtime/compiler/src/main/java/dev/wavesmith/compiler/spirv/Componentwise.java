package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.spirv.Glsl;
import dev.wavesmith.generated.spirv.GlslSecondMember;
import dev.wavesmith.generated.spirv.Op;
import dev.wavesmith.generated.spirv.OpSecondMember;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Applies the rows of a generated table to each component of an instruction's operands. */
final class Componentwise extends ReaderPart {
  static final Table CORE = new Table(Op::signature, Op::build);
  static final Table GLSL = new Table(Glsl::signature, Glsl::build);
  static final Table CORE_SECOND =
      new Table(
          OpSecondMember::signature,
          (b, number, width, operands, rounding) ->
              OpSecondMember.build(b, number, width, operands));
  static final Table GLSL_SECOND =
      new Table(
          GlslSecondMember::signature,
          (b, number, width, operands, rounding) ->
              GlslSecondMember.build(b, number, width, operands));

  /** No operand is a scalar that goes with every component. */
  static final int NO_SCALARS = Integer.MAX_VALUE;

  private static final int MOST_OPERANDS = 4;

  interface Rows {
    int build(NirBuilder b, int number, int resultWidth, int[] operands, int rounding);
  }

  record Table(IntFunction<@Nullable String> signatures, Rows rows) {}

  private final int[] firsts = new int[MOST_OPERANDS];
  private final int[] flushedOperands = new int[MOST_OPERANDS];
  private final int[][] arguments = {
    {}, new int[1], new int[2], new int[3], new int[MOST_OPERANDS]
  };

  Componentwise(Context context) {
    super(context);
  }

  /**
   * Pushes the components of a result.
   *
   * @param scalarsFrom the operands from this one on are scalars that go with every component; if
   *     they are integers, they are counts of any width
   * @return the number of operands that the row takes
   */
  int push(Table table, int number, Type result, int scalarsFrom) {
    return push(table, number, result, scalarsFrom, floatModes.rounding(result.width));
  }

  /** The same, with a rounding of the instruction's own. */
  int push(Table table, int number, Type result, int scalarsFrom, int rounding) {
    String signature = signature(table, number);
    int count = signature.length() - 1;
    boolean isMatrix = result.kind == Type.Kind.MATRIX;
    requireTypes(
        result.letter == signature.charAt(count)
            && isMatrix == (in.opcode() == Op.OpMatrixTimesScalar));
    int[] operands = arguments[count];
    for (int i = 0; i < count; i++) {
      Type type = operandType(i);
      boolean hasShape =
          i >= scalarsFrom
              ? type.kind == Type.Kind.SCALAR
              : type.kind == result.kind && type.scalars == result.scalars;
      requireTypes(hasShape && type.letter == signature.charAt(i));
      firsts[i] = operand(i, type);
      if (i >= scalarsFrom) {
        operands[i] = type.letter == 'i' ? values.word(in.operand(i)) : values.at(firsts[i]);
      }
    }
    for (int component = 0; component < result.scalars; component++) {
      for (int i = 0; i < count && i < scalarsFrom; i++) {
        operands[i] = values.at(firsts[i] + component);
      }
      values.push(build(table, number, result.width, operands, rounding));
    }
    return count;
  }

  private static String signature(Table table, int number) {
    String signature = table.signatures().apply(number);
    if (signature == null) {
      throw new IllegalStateException("the definitions give no function for number " + number);
    }
    return signature;
  }

  int build(Table table, int number, int resultWidth, int[] operands) {
    return build(table, number, resultWidth, operands, floatModes.rounding(resultWidth));
  }

  private int build(Table table, int number, int resultWidth, int[] operands, int rounding) {
    if (!floatModes.flushesAny()) {
      return buildRow(table, number, resultWidth, operands, rounding);
    }
    String signature = signature(table, number);
    int count = signature.length() - 1;
    for (int i = 0; i < count; i++) {
      flushedOperands[i] =
          signature.charAt(i) == 'f' ? floatModes.flushed(operands[i]) : operands[i];
    }
    int value = buildRow(table, number, resultWidth, flushedOperands, rounding);
    return signature.charAt(count) == 'f' ? floatModes.flushed(value) : value;
  }

  private int buildRow(Table table, int number, int resultWidth, int[] operands, int rounding) {
    int value = table.rows().build(b, number, resultWidth, operands, rounding);
    in.require(value != Nir.NONE, "the widths of its operands and its result do not fit");
    return value;
  }

  /** Defines a result that is a structure, with a member from each table. */
  void definePair(Table first, Table second, int number) {
    Type type = types.result();
    requireTypes(type.kind == Type.Kind.STRUCT && type.length == 2);
    in.expectOperands(push(first, number, type.members.get(0).type(), NO_SCALARS));
    push(second, number, type.members.get(1).type(), NO_SCALARS);
    values.defineResult(type);
  }
}
