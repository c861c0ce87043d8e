package dev.wavesmith.kernels;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.DoublePredicate;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The conversions and the float tests of kernels, in each width and mode, against exact numbers.
 */
class ConversionTest {
  private static final List<Integer> INTEGERS = List.of(8, 16, 32, 64);
  private static final List<Integer> FLOATS = List.of(16, 32, 64);
  private static final Map<String, RoundingMode> MODES =
      new TreeMap<>(
          Map.of(
              "RTE",
              RoundingMode.HALF_EVEN,
              "RTZ",
              RoundingMode.DOWN,
              "RTP",
              RoundingMode.CEILING,
              "RTN",
              RoundingMode.FLOOR));

  /** {@code expected} is empty where the result is undefined. */
  private record Column(String name, LongFunction<OptionalLong> expected) {}

  private final KernelText kernel = new KernelText();
  private final List<Column> columns = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(ints = {8, 16, 32, 64})
  void fromIntegers(int width) {
    kernel.add("%x = OpUConvert %i$ %input", width);
    for (boolean signed : List.of(false, true)) {
      LongFunction<BigDecimal> value = bits -> integer(bits, width, signed);
      for (int to : INTEGERS) {
        add(
            signed ? "OpSConvert" : "OpUConvert",
            "i",
            to,
            List.of("SaturatedConversion"),
            bits -> inRange(value.apply(bits), to, signed, true));
        add(
            signed ? "OpSatConvertSToU" : "OpSatConvertUToS",
            "i",
            to,
            List.of(),
            bits -> inRange(value.apply(bits), to, !signed, true));
      }
      for (int to : FLOATS) {
        MODES.forEach(
            (name, mode) ->
                add(
                    signed ? "OpConvertSToF" : "OpConvertUToF",
                    "f",
                    to,
                    List.of("FPRoundingMode " + name),
                    bits -> OptionalLong.of(rounded(value.apply(bits), to, mode))));
      }
    }
    check(
        width,
        LongStream.range(0, width)
            .flatMap(
                bit ->
                    LongStream.of(
                        1L << bit, (1L << bit) - 1, (1L << bit) + 1, -1L << bit, ~(1L << bit))));
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 32, 64})
  void fromFloats(int width) {
    kernel.add("%bits = OpUConvert %i$ %input", width);
    kernel.add("%x = OpBitcast %f$ %bits", width);
    for (boolean signed : List.of(false, true)) {
      for (int to : INTEGERS) {
        String opcode = signed ? "OpConvertFToS" : "OpConvertFToU";
        add(
            opcode,
            "i",
            to,
            List.of(),
            bits -> whole(Floats.value(width, bits), RoundingMode.DOWN, to, signed, false));
        MODES.forEach(
            (name, mode) -> {
              add(
                  opcode,
                  "i",
                  to,
                  List.of("FPRoundingMode " + name),
                  bits -> whole(Floats.value(width, bits), mode, to, signed, false));
              add(
                  opcode,
                  "i",
                  to,
                  List.of("FPRoundingMode " + name, "SaturatedConversion"),
                  bits -> whole(Floats.value(width, bits), mode, to, signed, true));
            });
      }
    }
    double leastNormal = width == 16 ? 0x1p-14 : width == 32 ? Float.MIN_NORMAL : Double.MIN_NORMAL;
    kernel.add("%one = OpConvertUToF %f$ $", width, kernel.constant(1));
    test("OpIsFinite %bool %x", width, Double::isFinite);
    test("OpIsNormal %bool %x", width, x -> Double.isFinite(x) && Math.abs(x) >= leastNormal);
    test("OpOrdered %bool %one %x", width, x -> !Double.isNaN(x));
    test("OpUnordered %bool %x %one", width, Double::isNaN);
    test("OpLessOrGreater %bool %x %one", width, x -> x < 1 || x > 1);
    truth("OpSignBitSet %bool %x", bits -> bits >> (width - 1) != 0);
    check(
        width,
        DoubleStream.of(
                0,
                leastNormal,
                0.5,
                1,
                1.5,
                2.5,
                127.5,
                128,
                255.5,
                32767.5,
                65504,
                65535.5,
                0x1p31,
                0x1p32,
                0x1p63,
                0x1p64,
                Double.POSITIVE_INFINITY,
                Double.NaN)
            .mapToLong(x -> Floats.nearest(width, x))
            .flatMap(bits -> LongStream.of(bits - 1, bits, bits + 1))
            .flatMap(bits -> LongStream.of(bits, bits ^ 1L << (width - 1))));
  }

  private void test(String instruction, int width, DoublePredicate holds) {
    truth(instruction, bits -> holds.test(Floats.value(width, bits)));
  }

  private void truth(String instruction, LongPredicate holds) {
    int n = columns.size();
    kernel.add("%r$ = $", n, instruction);
    kernel.add("%w$ = OpSelect %i64 %r$ $ $", n, n, kernel.constant(1), kernel.constant(0));
    kernel.store("%w" + n);
    columns.add(new Column(instruction, bits -> OptionalLong.of(holds.test(bits) ? 1 : 0)));
  }

  private void add(
      String opcode,
      String letter,
      int width,
      List<String> decorations,
      LongFunction<OptionalLong> expected) {
    int n = columns.size();
    decorations.forEach(
        decoration -> kernel.decorations.append("OpDecorate %r" + n + " " + decoration + "\n"));
    kernel.add("%r$ = $ %$$ %x", n, opcode, letter, width);
    kernel.add("%n$ = OpBitcast %i$ %r$", n, width, n);
    kernel.add("%w$ = OpUConvert %i64 %n$", n, n);
    kernel.store("%w" + n);
    columns.add(new Column(opcode + " to " + width + " " + decorations, expected));
  }

  private void check(int width, LongStream edges) {
    long[] inputs =
        LongStream.concat(edges, new SplittableRandom(width).longs(40))
            .map(bits -> bits & Bits.ones(width))
            .distinct()
            .toArray();
    for (ShaderCompiler target : Devices.targetsFor(width + columns.size())) {
      long[] found = kernel.run(target, inputs);
      Map<String, String> faults = new TreeMap<>();
      for (int at = 0; at < found.length; at++) {
        long input = inputs[at / columns.size()];
        Column column = columns.get(at % columns.size());
        long expected = column.expected().apply(input).orElse(found[at]);
        if (found[at] != expected) {
          faults.put(
              column.name(), "%#x gives %#x, not %#x%n".formatted(input, found[at], expected));
        }
      }
      assertWithMessage(Devices.id(target)).that(faults).isEmpty();
    }
  }

  private static BigDecimal integer(long bits, int width, boolean signed) {
    return new BigDecimal(
        signed ? Long.toString(Bits.signExtend(bits, width)) : Long.toUnsignedString(bits));
  }

  private static OptionalLong whole(
      double x, RoundingMode mode, int width, boolean signed, boolean saturates) {
    if (Double.isNaN(x)) {
      return saturates ? OptionalLong.of(0) : OptionalLong.empty();
    }
    return inRange(
        new BigDecimal(Math.max(-0x1p70, Math.min(x, 0x1p70))).setScale(0, mode),
        width,
        signed,
        saturates);
  }

  private static OptionalLong inRange(BigDecimal x, int width, boolean signed, boolean saturates) {
    BigDecimal most = integer(Bits.ones(signed ? width - 1 : width), width, false);
    BigDecimal nearest =
        x.min(most).max(signed ? most.negate().subtract(BigDecimal.ONE) : BigDecimal.ZERO);
    return saturates || nearest.compareTo(x) == 0
        ? OptionalLong.of(nearest.longValue() & Bits.ones(width))
        : OptionalLong.empty();
  }

  private static long rounded(BigDecimal x, int width, RoundingMode mode) {
    int digits = width == 16 ? 11 : width == 32 ? 24 : 53;
    BigDecimal step =
        BigDecimal.valueOf(2).pow(Math.max(0, x.abs().toBigInteger().bitLength() - digits));
    double result = x.divide(step, 0, mode).multiply(step).doubleValue();
    boolean staysFinite =
        mode == RoundingMode.DOWN
            || mode == (x.signum() < 0 ? RoundingMode.CEILING : RoundingMode.FLOOR);
    return Floats.nearest(
        width, width == 16 && staysFinite ? Math.max(-65504, Math.min(result, 65504)) : result);
  }
}
