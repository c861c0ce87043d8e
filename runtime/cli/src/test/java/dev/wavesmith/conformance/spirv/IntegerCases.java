package dev.wavesmith.conformance.spirv;

import static dev.wavesmith.conformance.spirv.Expected.ANYTHING;
import static dev.wavesmith.conformance.spirv.Expected.bits;

import dev.wavesmith.core.meaning.Bits;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Integer dot products, and the bit functions in the widths that lavapipe is not asked for. */
final class IntegerCases {
  private static final List<Integer> WIDTHS = List.of(8, 16, 32, 64);

  private IntegerCases() {}

  static Stream<Case> all() {
    return Stream.of(
            WIDTHS.stream().map(IntegerCases::bitFunctions),
            WIDTHS.stream().map(width -> dotProducts(Shape.integer(width).vector(3))),
            Stream.of(dotProducts(Shape.integer(8).vector(4)), dotProducts(Shape.WORD)))
        .flatMap(cases -> cases);
  }

  private static Case bitFunctions(int width) {
    Shape type = Shape.integer(width).vector(2);
    return new Case("bits of " + type, type, type, Shape.integer(8), Shape.integer(64))
        .drawing(Draw.between(0, width).orOnceIn(2, Draw.between(0, 1)), 2)
        .drawing(Draw.between(0, width).orOnceIn(4, Draw.between(width - 1, width)), 3)
        .gives(
            type,
            "FindILsb %x0",
            (x, k) -> bits(x.bits(0, k) == 0 ? -1 : Long.numberOfTrailingZeros(x.bits(0, k))))
        .gives(type, "FindUMsb %x0", (x, k) -> bits(63 - Long.numberOfLeadingZeros(x.bits(0, k))))
        .gives(
            type,
            "FindSMsb %x0",
            (x, k) -> bits(BigInteger.valueOf(x.signed(0, k)).bitLength() - 1))
        .gives(
            type, "OpBitReverse %x0", (x, k) -> bits(Long.reverse(x.bits(0, k)) >>> (64 - width)))
        .gives(Shape.WORD.vector(2), "OpBitCount %x0", (x, k) -> bits(Long.bitCount(x.bits(0, k))))
        .gives(type, "OpBitFieldUExtract %x0 %x2 %x3", (x, k) -> ofField(x, width, field(x, k)))
        .gives(
            type,
            "OpBitFieldSExtract %x0 %x2 %x3",
            (x, k) ->
                ofField(
                    x, width, x.bits(3) == 0 ? 0 : Bits.signExtend(field(x, k), (int) x.bits(3))))
        .gives(
            type,
            "OpBitFieldInsert %x0 %x1 %x2 %x3",
            (x, k) -> {
              long mask = Bits.ones((int) x.bits(3)) << x.bits(2);
              return ofField(
                  x, width, (x.bits(0, k) & ~mask) | ((x.bits(1, k) << x.bits(2)) & mask));
            });
  }

  private static long field(Lane x, int k) {
    return (x.bits(0, k) >>> x.bits(2)) & Bits.ones((int) x.bits(3));
  }

  private static Expected ofField(Lane x, int width, long value) {
    return x.bits(2) + x.bits(3) <= width ? bits(value) : ANYTHING;
  }

  /** A scalar operand is four packed bytes. */
  private static Case dotProducts(Shape type) {
    boolean isPacked = type.scalars() == 1;
    int least = isPacked ? 8 : type.width();
    Case c =
        new Case(
                "dot products of " + type,
                type,
                type,
                Shape.integer(8),
                Shape.integer(16),
                Shape.WORD,
                Shape.integer(64))
            .usingFewRows()
            .needing(
                "DotProduct",
                "DotProductInputAll",
                "DotProductInput4x8Bit",
                "DotProductInput4x8BitPacked")
            .drawing(Draw.ANY.orOnceIn(2, Draw.between(0, 3)), 0, 1);
    String format = isPacked ? " PackedVectorFormat4x8Bit" : "";
    for (String signs : List.of("S", "U", "SU")) {
      for (int width : WIDTHS.subList(WIDTHS.indexOf(least), WIDTHS.size())) {
        int addend = 2 + WIDTHS.indexOf(width);
        c.gives(
                Shape.integer(width),
                "Op" + signs + "Dot %x0 %x1" + format,
                (x, k) ->
                    bits(
                        products(x, type, signs)
                            .reduce(BigInteger.ZERO, BigInteger::add)
                            .longValue()))
            .gives(
                Shape.integer(width),
                "Op" + signs + "DotAccSat %x0 %x1 %x" + addend + format,
                (x, k) ->
                    saturated(
                        products(x, type, signs).toList(),
                        x.bits(addend),
                        width,
                        !signs.equals("U")));
      }
    }
    return c;
  }

  private static Stream<BigInteger> products(Lane x, Shape type, String signs) {
    return IntStream.range(0, type.scalars() == 1 ? 4 : type.scalars())
        .mapToObj(
            i ->
                component(x, type, 0, i, !signs.equals("U"))
                    .multiply(component(x, type, 1, i, signs.equals("S"))));
  }

  private static BigInteger component(Lane x, Shape type, int operand, int i, boolean isSigned) {
    return type.scalars() == 1
        ? number((x.bits(operand) >> (8 * i)) & 0xff, 8, isSigned)
        : number(x.bits(operand, i), type.width(), isSigned);
  }

  private static BigInteger number(long bits, int width, boolean isSigned) {
    return isSigned
        ? BigInteger.valueOf(Bits.signExtend(bits, width))
        : new BigInteger(Long.toUnsignedString(bits));
  }

  /** Only the last sum saturates; an overflow before it leaves the result undefined. */
  private static Expected saturated(
      List<BigInteger> products, long addend, int width, boolean isSigned) {
    BigInteger most =
        BigInteger.ONE.shiftLeft(isSigned ? width - 1 : width).subtract(BigInteger.ONE);
    if (products.stream()
            .map(BigInteger::abs)
            .reduce(BigInteger.ZERO, BigInteger::add)
            .compareTo(most)
        > 0) {
      return ANYTHING;
    }
    BigInteger sum = products.stream().reduce(number(addend, width, isSigned), BigInteger::add);
    return bits(sum.min(most).max(most.not()).longValue());
  }
}
