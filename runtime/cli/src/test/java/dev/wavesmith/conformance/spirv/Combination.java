package dev.wavesmith.conformance.spirv;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;

/** How an atomic or a reduction joins the bits of two values; the name is that in its opcode. */
record Combination(String name, long identity, LongBinaryOperator join) {
  static List<Combination> of(Shape type, ExactFloats floats) {
    int width = type.width();
    long sign = 1L << (width - 1);
    return switch (type.letter()) {
      case 'b' -> logic("Logical", 1);
      case 'f' ->
          List.of(
              ofFloats("FAdd", width, 0, floats::sum),
              ofFloats("FMul", width, 1, floats::product),
              ofFloats("FMin", width, Double.POSITIVE_INFINITY, PrecisionCases::least),
              ofFloats("FMax", width, Double.NEGATIVE_INFINITY, PrecisionCases::greatest));
      default ->
          Stream.concat(
                  Stream.of(
                      new Combination("IAdd", 0, Long::sum),
                      new Combination("IMul", 1, (a, b) -> a * b),
                      new Combination("UMin", Bits.ones(width), (a, b) -> isBelow(a, b) ? a : b),
                      new Combination("UMax", 0, (a, b) -> isBelow(a, b) ? b : a),
                      new Combination(
                          "SMin", sign - 1, (a, b) -> isBelow(a ^ sign, b ^ sign) ? a : b),
                      new Combination("SMax", sign, (a, b) -> isBelow(a ^ sign, b ^ sign) ? b : a)),
                  logic("Bitwise", Bits.ones(width)).stream())
              .toList();
    };
  }

  private static boolean isBelow(long a, long b) {
    return Long.compareUnsigned(a, b) < 0;
  }

  private static List<Combination> logic(String prefix, long ones) {
    return List.of(
        new Combination(prefix + "And", ones, (a, b) -> a & b),
        new Combination(prefix + "Or", 0, (a, b) -> a | b),
        new Combination(prefix + "Xor", 0, (a, b) -> a ^ b));
  }

  private static Combination ofFloats(
      String name, int width, double identity, DoubleBinaryOperator join) {
    return new Combination(
        name,
        Floats.nearest(width, identity),
        (a, b) ->
            Floats.nearest(
                width, join.applyAsDouble(Floats.value(width, a), Floats.value(width, b))));
  }

  /** The two zeros count as one result. */
  static Expected expected(Shape type, long bits) {
    return type.letter() == 'f'
        ? Expected.equalTo(Floats.value(type.width(), bits))
        : Expected.bits(bits);
  }
}
