package dev.wavesmith.conformance.spirv;

import static dev.wavesmith.conformance.spirv.Expected.bits;
import static dev.wavesmith.conformance.spirv.OpenClFunctionsTest.call;
import static dev.wavesmith.conformance.spirv.OpenClFunctionsTest.newCase;
import static java.math.BigInteger.ONE;

import dev.wavesmith.core.meaning.Bits;
import java.math.BigInteger;
import java.util.stream.Stream;

/** The integer functions of OpenCL.std, against integers of any size. */
final class OpenClIntegerCases {
  private interface Formula {
    BigInteger of(BigInteger a, BigInteger b, BigInteger c);
  }

  private final Shape type;
  private final boolean isSigned;
  private final Case functions;

  private OpenClIntegerCases(int width, boolean isSigned) {
    type = Shape.integer(width);
    this.isSigned = isSigned;
    functions = newCase((isSigned ? "signed " : "unsigned ") + type, type, type, type);
  }

  static Stream<Case> all() {
    return Stream.of(8, 16, 32, 64)
        .flatMap(
            width ->
                Stream.of(
                    new OpenClIntegerCases(width, true).arithmetic(),
                    new OpenClIntegerCases(width, false).arithmetic(),
                    bitFunctions(width)));
  }

  private BigInteger value(Lane x, int operand) {
    return isSigned
        ? BigInteger.valueOf(x.signed(operand, 0))
        : new BigInteger(Long.toUnsignedString(x.bits(operand)));
  }

  private BigInteger saturated(BigInteger n) {
    BigInteger end = ONE.shiftLeft(type.width() - (isSigned ? 1 : 0));
    return n.min(end.subtract(ONE)).max(isSigned ? end.negate() : BigInteger.ZERO);
  }

  private BigInteger low24(BigInteger n) {
    return BigInteger.valueOf(
        isSigned ? Bits.signExtend(n.longValue() & 0xffffff, 24) : n.longValue() & 0xffffff);
  }

  private void gives(String name, int operands, Formula formula) {
    gives(type, name, operands, formula);
  }

  private void gives(Shape result, String name, int operands, Formula formula) {
    functions.gives(
        result,
        call((isSigned ? "s_" : "u_") + name, operands),
        (x, k) -> bits(formula.of(value(x, 0), value(x, 1), value(x, 2)).longValue()));
  }

  private Case arithmetic() {
    int width = type.width();
    gives("abs", 1, (a, b, c) -> a.abs());
    gives("abs_diff", 2, (a, b, c) -> a.subtract(b).abs());
    gives("add_sat", 2, (a, b, c) -> saturated(a.add(b)));
    gives("sub_sat", 2, (a, b, c) -> saturated(a.subtract(b)));
    gives("mad_sat", 3, (a, b, c) -> saturated(a.multiply(b).add(c)));
    gives("hadd", 2, (a, b, c) -> a.add(b).shiftRight(1));
    gives("rhadd", 2, (a, b, c) -> a.add(b).add(ONE).shiftRight(1));
    gives("max", 2, (a, b, c) -> a.max(b));
    gives("min", 2, (a, b, c) -> a.min(b));
    gives("clamp", 3, (a, b, c) -> a.max(b).min(c));
    gives("mul_hi", 2, (a, b, c) -> a.multiply(b).shiftRight(width));
    gives("mad_hi", 3, (a, b, c) -> a.multiply(b).shiftRight(width).add(c));
    if (width == 32) {
      gives("mul24", 2, (a, b, c) -> low24(a).multiply(low24(b)));
      gives("mad24", 3, (a, b, c) -> low24(a).multiply(low24(b)).add(c));
    }
    if (width < 64) {
      gives(
          Shape.integer(2 * width),
          "upsample",
          2,
          (a, b, c) -> a.shiftLeft(width).add(b.mod(ONE.shiftLeft(width))));
    }
    return functions;
  }

  private static Case bitFunctions(int width) {
    Shape one = Shape.integer(width);
    Shape type = one.vector(2);
    Shape four = one.vector(4);
    return newCase("bits of " + type, type, type, type, four, one, one, one)
        .gives(
            type,
            call("clz", 1),
            (x, k) -> bits(Long.numberOfLeadingZeros(x.bits(0, k)) - (64 - width)))
        .gives(
            type,
            call("ctz", 1),
            (x, k) -> bits(Math.min(Long.numberOfTrailingZeros(x.bits(0, k)), width)))
        .gives(type, call("popcount", 1), (x, k) -> bits(Long.bitCount(x.bits(0, k))))
        .gives(
            type,
            call("rotate", 2),
            (x, k) -> {
              long count = x.bits(1, k) & (width - 1);
              return bits((x.bits(0, k) << count) | (x.bits(0, k) >>> (width - count)));
            })
        .gives(
            type,
            call("bitselect", 3),
            (x, k) -> bits(x.bits(0, k) ^ ((x.bits(0, k) ^ x.bits(1, k)) & x.bits(2, k))))
        .gives(type, call("select", 3), (x, k) -> bits(x.bits(x.signed(2, k) < 0 ? 1 : 0, k)))
        .gives(
            one, call("select", 0) + " %x4 %x5 %x6", (x, k) -> bits(x.bits(x.bits(6) == 0 ? 4 : 5)))
        .gives(
            type,
            call("shuffle", 0) + " %x3 %x0",
            (x, k) -> bits(x.bits(3, (int) (x.bits(0, k) & 3))))
        .gives(
            four,
            call("shuffle2", 2) + " %x3",
            (x, k) -> bits(x.bits((int) (x.bits(3, k) & 2) / 2, (int) (x.bits(3, k) & 1))));
  }
}
