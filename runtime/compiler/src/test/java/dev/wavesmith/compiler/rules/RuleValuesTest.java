package dev.wavesmith.compiler.rules;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.core.nir.Rewriter;
import dev.wavesmith.generated.machine.Target;
import dev.wavesmith.generated.machine.Targets;
import dev.wavesmith.generated.nir.Folder;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The generated matchers keep the value of random expressions, and their facts hold. */
final class RuleValuesTest {
  private static final int TREES = Integer.getInteger("trees", 40_000);
  private static final Set<String> DIVISIONS = Set.of("udiv", "umod", "idiv", "irem");

  /** Their results are not defined for values out of range. */
  private static final Set<String> PARTIAL = Set.of("f2i", "f2u", "f2i_in_range", "f2u_in_range");

  private final NirBuilder builder = new NirBuilder();
  private final Nir plain = new Nir(Ops.TABLE);
  private final Nir optimised = new Nir(Ops.TABLE);
  private final Set<String> fired = new TreeSet<>();

  private static List<List<Integer>> families(boolean withFloats) {
    Map<String, List<Integer>> families = new TreeMap<>();
    for (int op = 0; op < Ops.TABLE.size(); op++) {
      String name = Ops.TABLE.info(op).name();
      if (Ops.TABLE.has(op, OpTable.FOLDABLE)
          && !PARTIAL.contains(name)
          && (withFloats || !Ops.TABLE.has(op, OpTable.FLOAT))) {
        families.computeIfAbsent(name, unused -> new ArrayList<>()).add(op);
      }
    }
    return List.copyOf(families.values());
  }

  @Test
  void rewrites() {
    compare(families(true), null, true);
    assertThat(fired.size()).isAtLeast(120);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void integerLowerings(boolean withRewrites) {
    for (String processor : Targets.processors()) {
      Target target = Targets.load(processor, Targets.waveSizes(processor).get(0));
      compare(families(false), target.lowering(builder), withRewrites);
    }
    assertThat(fired)
        .containsAtLeast("divide_32", "divide_64", "divide_by_constant", "multiply_64");
  }

  private void compare(List<List<Integer>> families, Rewriter lowering, boolean withRewrites) {
    builder.recordRulesIn(fired);
    builder.setRewrites(withRewrites);
    for (int seed = 0; seed < (lowering == null ? TREES : TREES / 4); seed++) {
      builder.start(plain, Builder.Mode.VERBATIM);
      int expected = new RandomExpression(seed, families, builder).build();
      builder.start(optimised, Builder.Mode.OPTIMIZE);
      builder.forbid(-1);
      if (lowering != null) {
        builder.lowerWith(lowering);
      }
      int actual = new RandomExpression(seed, families, builder).build();
      Random random = new Random(seed);
      for (int round = 0; round < 8; round++) {
        long[] inputs =
            LongStream.generate(
                    () ->
                        random.nextBoolean()
                            ? random.nextLong()
                            : RandomExpression.bits(random, 16 << random.nextInt(3)))
                .limit(RandomExpression.INPUTS)
                .toArray();
        Long[] reference = Evaluator.run(plain, inputs);
        if (isDefined(reference)) {
          Long[] values = Evaluator.run(optimised, inputs);
          int broken = brokenFact(values);
          if (broken != Nir.NONE || !values[actual].equals(reference[expected])) {
            assertWithMessage(
                    "seed %s: a fact fails at %s, or the result at %s differs\n%s\nbecame\n%s",
                    seed, broken, actual, listing(plain, reference), listing(optimised, values))
                .fail();
          }
        }
      }
    }
  }

  /** Neither a division by zero nor the payload of a NaN is. */
  private boolean isDefined(Long[] values) {
    for (int at = 0; at < plain.size(); at++) {
      if (DIVISIONS.contains(Ops.TABLE.info(plain.op(at)).name())
          && values[plain.operand(at, 1)] == 0) {
        return false;
      } else if (plain.has(at, OpTable.FLOAT)
          && plain.width(at) >= 16
          && Double.isNaN(Floats.value(plain.width(at), values[at]))) {
        return false;
      }
    }
    return true;
  }

  private int brokenFact(Long[] values) {
    for (int at = 0; at < optimised.size(); at++) {
      if (values[at] != null
          && optimised.width(at) != 0
          && (Long.compareUnsigned(values[at], optimised.atMost(at)) > 0
              || (values[at] & ~optimised.maySet(at)) != 0)) {
        return at;
      }
    }
    return Nir.NONE;
  }

  private static String listing(Nir nir, Long[] values) {
    return IntStream.range(0, nir.size())
        .mapToObj(
            at ->
                "%d: %s%s%s = %x"
                    .formatted(
                        at,
                        Ops.TABLE.info(nir.op(at)).name(),
                        Ops.TABLE.info(nir.op(at)).generics(),
                        IntStream.range(0, nir.operandCount(at))
                            .mapToObj(i -> nir.operand(at, i))
                            .toList(),
                        values[at]))
        .collect(Collectors.joining("\n"));
  }

  @Test
  void theFolderAgreesWithJava() {
    Map<Integer, LongBinaryOperator> references = new LinkedHashMap<>();
    references.put(Ops.IADD_8, (a, b) -> (byte) (a + b));
    references.put(Ops.IMUL_16, (a, b) -> (short) a * (short) b);
    references.put(Ops.IMUL_HIGH_64, Math::multiplyHigh);
    references.put(
        Ops.UMUL_HIGH_64,
        (a, b) ->
            new BigInteger(Long.toUnsignedString(a))
                .multiply(new BigInteger(Long.toUnsignedString(b)))
                .shiftRight(64)
                .longValue());
    references.put(Ops.IMUL_HIGH_32, (a, b) -> ((long) (int) a * (int) b) >> 32);
    references.put(Ops.IDIV_32, (a, b) -> b == 0 ? 0 : (int) a / (int) b);
    references.put(Ops.IREM_64, (a, b) -> b == 0 ? 0 : a % b);
    references.put(Ops.UDIV_64, (a, b) -> b == 0 ? 0 : Long.divideUnsigned(a, b));
    references.put(Ops.IMIN_16, (a, b) -> Math.min((short) a, (short) b));
    references.put(Ops.IABS_32, (a, b) -> Math.abs((int) a));
    references.put(Ops.ILT_8, (a, b) -> (byte) a < (byte) b ? 1 : 0);
    references.put(Ops.UGE_64, (a, b) -> Long.compareUnsigned(a, b) >= 0 ? 1 : 0);
    references.put(Ops.ISHL_64, (a, b) -> a << b);
    references.put(Ops.ISHR_16, (a, b) -> (short) a >> (int) b);
    references.put(Ops.USHR_32, (a, b) -> (int) a >>> (int) b);
    references.put(Ops.BIT_COUNT_64, (a, b) -> Long.bitCount(a));
    references.put(Ops.BITFIELD_REVERSE_32, (a, b) -> Integer.reverse((int) a));
    references.put(Ops.FIND_LSB_16, (a, b) -> a == 0 ? -1 : Long.numberOfTrailingZeros(a));
    references.put(Ops.UFIND_MSB_32, (a, b) -> 63 - Long.numberOfLeadingZeros(a));
    references.put(Ops.I2I_64_8, (a, b) -> (byte) a);
    references.put(Ops.PACK_64, (a, b) -> b << 32 | a);
    references.put(
        Ops.FMUL_32,
        (a, b) ->
            Float.floatToIntBits(Float.intBitsToFloat((int) a) * Float.intBitsToFloat((int) b)));
    references.put(
        Ops.FGE_64, (a, b) -> Double.longBitsToDouble(a) >= Double.longBitsToDouble(b) ? 1 : 0);
    references.put(Ops.F2I_32_32, (a, b) -> (int) Float.intBitsToFloat((int) a));
    Random random = new Random(1);
    references.forEach(
        (op, reference) -> {
          OpTable.Info info = Ops.TABLE.info(op);
          for (int round = 0; round < 1000; round++) {
            long[] in =
                info.parameters().stream()
                    .mapToLong(operand -> RandomExpression.bits(random, operand.width()))
                    .toArray();
            assertWithMessage("%s%s", info.name(), Arrays.toString(in))
                .that(Folder.fold(op, in))
                .isEqualTo(
                    reference.applyAsLong(in[0], in[in.length - 1]) & Bits.ones(info.width()));
          }
        });
  }
}
