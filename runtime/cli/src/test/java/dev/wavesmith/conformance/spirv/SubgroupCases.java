package dev.wavesmith.conformance.spirv;

import static dev.wavesmith.conformance.spirv.Expected.ANYTHING;
import static dev.wavesmith.conformance.spirv.Expected.bits;
import static dev.wavesmith.conformance.spirv.Expected.truth;

import dev.wavesmith.conformance.spirv.FloatModeCases.Modes;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The subgroup instructions, in full waves and with inactive lanes. %c3 is the subgroup scope. */
final class SubgroupCases {
  private static final String OP = "OpGroupNonUniform";

  /** Products of these, and sums of small integers, are the same in any order. */
  private static final Draw FACTORS =
      (type, random) ->
          Floats.nearest(
              type.width(),
              Math.scalb(random.nextBoolean() ? 1.0 : -1.0, random.nextInt(-9, 10) / 9));

  /** Most lanes then agree, so that all of a vote's answers come up. */
  private static final Draw MOSTLY_ZERO = Draw.between(0, 0).orOnceIn(48, Draw.ANY);

  private SubgroupCases() {}

  static Stream<Case> all() {
    return Stream.of(
            CompositeCases.SCALARS.stream().map(SubgroupCases::moves),
            CompositeCases.SCALARS.stream().map(SubgroupCases::arithmetic),
            Stream.of(16, 32, 64).map(SubgroupCases::underFloatModes),
            Stream.of(votes()))
        .flatMap(cases -> cases);
  }

  private static Case inSubgroups(Case c) {
    Stream.of(
            "Vote",
            "Arithmetic",
            "Ballot",
            "Shuffle",
            "ShuffleRelative",
            "Clustered",
            "Quad",
            "RotateKHR")
        .forEach(kind -> c.needing("GroupNonUniform" + kind));
    return c.needing("SubgroupBallotKHR", "SubgroupVoteKHR", "QuadControlKHR")
        .extendedBy("SPV_KHR_shader_ballot")
        .extendedBy("SPV_KHR_subgroup_vote")
        .extendedBy("SPV_KHR_subgroup_rotate")
        .extendedBy("SPV_KHR_quad_control")
        .alsoWithInactiveLanes();
  }

  private static Case moves(Shape scalar) {
    Shape type = scalar.width() == 16 ? scalar.vector(2) : scalar;
    Case c =
        inSubgroups(new Case("exchanges of " + type, type, Shape.WORD, type))
            .drawing(Draw.between(0, 63).orOnceIn(2, Draw.between(0, 7)), 1)
            .drawing(MOSTLY_ZERO, 2)
            .let("%uniform", Shape.WORD, "OpIMul %workgroup %c13")
            .let("%corner", Shape.WORD, "OpBitwiseAnd %workgroup %c3");
    from(c, OP + "BroadcastFirst %c3 %x0", x -> x.subgroup().get(0).number());
    from(c, "OpSubgroupFirstInvocationKHR %x0", x -> x.subgroup().get(0).number());
    from(c, OP + "Broadcast %c3 %x0 %uniform", x -> 13L * x.workgroup());
    from(c, OP + "Broadcast %c3 %x0 %c31", x -> 31);
    from(c, "OpSubgroupReadInvocationKHR %x0 %uniform", x -> 13L * x.workgroup());
    from(c, OP + "Shuffle %c3 %x0 %x1", x -> x.bits(1));
    from(c, OP + "Shuffle %c3 %x0 %c5", x -> 5);
    from(c, OP + "ShuffleXor %c3 %x0 %x1", x -> x.number() ^ x.bits(1));
    for (int distance : List.of(1, 7, 8, 16, 27)) {
      from(c, OP + "ShuffleXor %c3 %x0 %c" + distance, x -> x.number() ^ distance);
    }
    from(c, OP + "ShuffleUp %c3 %x0 %x1", x -> x.number() - x.bits(1));
    from(c, OP + "ShuffleDown %c3 %x0 %x1", x -> x.number() + x.bits(1));
    from(c, OP + "QuadBroadcast %c3 %x0 %corner", x -> x.number() / 4 * 4 + x.workgroup() % 4);
    for (int direction : List.of(0, 1, 2)) {
      from(c, OP + "QuadSwap %c3 %x0 %c" + direction, x -> x.number() ^ (direction + 1));
    }
    from(c, OP + "RotateKHR %c3 %x0 %uniform", x -> (x.number() + 13 * x.workgroup()) % x.waveSize);
    from(
        c,
        OP + "RotateKHR %c3 %x0 %uniform %c8",
        x -> x.number() / 8 * 8 + (x.number() + 13 * x.workgroup()) % 8);
    Case.Reference allEqual =
        (x, k) -> truth(x.subgroup().stream().allMatch(other -> isEqual(type, x, other)));
    return c.gives(Shape.BOOL, OP + "AllEqual %c3 %x2", allEqual)
        .gives(Shape.BOOL, "OpSubgroupAllEqualKHR %x2", allEqual);
  }

  private static void from(Case c, String instruction, ToLongFunction<Lane> source) {
    c.gives(
        c.shader.operands.get(0),
        instruction,
        (x, k) -> {
          Lane other = x.other(source.applyAsLong(x));
          return other == null ? ANYTHING : bits(other.bits(0, k));
        });
  }

  private static boolean isEqual(Shape type, Lane a, Lane b) {
    return IntStream.range(0, type.scalars())
        .allMatch(
            k ->
                type.letter() == 'f' ? a.real(2, k) == b.real(2, k) : a.bits(2, k) == b.bits(2, k));
  }

  private static Case arithmetic(Shape type) {
    boolean isFloat = type.letter() == 'f';
    Case c =
        inSubgroups(new Case("reductions of " + type, type, type, type))
            .drawing(isFloat ? Draw.between(-8, 8) : Draw.ANY, 1)
            .drawing(isFloat ? FACTORS : (t, random) -> Draw.ANY.next(t, random) | 1, 2);
    List<Combination> combinations = Combination.of(type, ExactFloats.nearest(type.width()));
    for (Combination how : combinations) {
      int operand = how.name().endsWith("Add") ? 1 : how.name().endsWith("Mul") ? 2 : 0;
      int cluster = 1 << ((combinations.indexOf(how) + Integer.bitCount(type.width() - 1)) % 6);
      groupOperations(c, how, operand, cluster, bits -> bits);
    }
    return c;
  }

  /**
   * The order of a sum is open, but a cluster of two has only one. Longer sums toward zero are held
   * to the order of the lanes, which is the one that the compiler takes.
   */
  private static Case underFloatModes(int width) {
    Shape type = Shape.real(width);
    Modes modes = new Modes(List.of(width), List.of(width));
    ExactFloats floats = modes.at(width);
    Case c =
        inSubgroups(modes.newCase("reductions of " + type, type, type)).drawing(Draw.MODERATE, 1);
    LongUnaryOperator flush =
        bits -> Floats.nearest(width, floats.flushed(Floats.value(width, bits)));
    for (Combination how : Combination.of(type, floats)) {
      reduction(c, how, "ClusteredReduce %x0 %c2", 0, x -> x.cluster(2), flush);
      if (how.name().equals("FAdd") && width == 16) {
        groupOperations(c, how, 1, 8, flush);
      }
    }
    return c;
  }

  private static void groupOperations(
      Case c, Combination how, int operand, int cluster, LongUnaryOperator flush) {
    String value = " %x" + operand;
    reduction(c, how, "Reduce" + value, operand, Lane::subgroup, flush);
    reduction(c, how, "InclusiveScan" + value, operand, x -> x.others(0, x.number() + 1), flush);
    reduction(c, how, "ExclusiveScan" + value, operand, x -> x.others(0, x.number()), flush);
    reduction(
        c,
        how,
        "ClusteredReduce" + value + " %c" + cluster,
        operand,
        x -> x.cluster(cluster),
        flush);
  }

  private static void reduction(
      Case c,
      Combination how,
      String arguments,
      int operand,
      Function<Lane, List<Lane>> members,
      LongUnaryOperator flush) {
    Shape type = c.shader.operands.get(operand);
    c.gives(
        type,
        OP + how.name() + " %c3 " + arguments,
        (x, k) -> {
          List<Lane> lanes = members.apply(x);
          long total = how.identity();
          boolean onlyNans = type.letter() == 'f' && !lanes.isEmpty();
          for (Lane lane : lanes) {
            total = how.join().applyAsLong(total, flush.applyAsLong(lane.bits(operand)));
            onlyNans = onlyNans && Double.isNaN(lane.real(operand));
          }
          return onlyNans ? ANYTHING : Combination.expected(type, flush.applyAsLong(total));
        });
  }

  private static Case votes() {
    Shape mask = Shape.WORD.vector(4);
    Case.Reference any = (x, k) -> truth(ballot(x.subgroup(), 1) != 0);
    Case.Reference all = (x, k) -> truth(ballot(x.subgroup(), 1) == 0);
    Case.Reference ballot = (x, k) -> bits(k < 2 ? ballot(x.subgroup(), 0) >>> (32 * k) : 0);
    return inSubgroups(new Case("votes and ballots", Shape.BOOL, Shape.BOOL, mask, Shape.WORD))
        .drawing(MOSTLY_ZERO, 1)
        .drawing(Draw.between(0, 63), 3)
        .let("%not", Shape.BOOL, "OpLogicalNot %x1")
        .let("%first", mask, OP + "BroadcastFirst %c3 %x2")
        .gives(Shape.BOOL, OP + "Elect %c3", (x, k) -> truth(x.others(0, x.number()).isEmpty()))
        .gives(Shape.BOOL, OP + "Any %c3 %x1", any)
        .gives(Shape.BOOL, "OpSubgroupAnyKHR %x1", any)
        .gives(Shape.BOOL, OP + "All %c3 %not", all)
        .gives(Shape.BOOL, "OpSubgroupAllKHR %not", all)
        .gives(Shape.BOOL, OP + "QuadAnyKHR %x0", (x, k) -> truth(ballot(x.cluster(4), 0) != 0))
        .gives(
            Shape.BOOL,
            OP + "QuadAllKHR %x0",
            (x, k) -> truth(Long.bitCount(ballot(x.cluster(4), 0)) == x.cluster(4).size()))
        .gives(mask, OP + "Ballot %c3 %x0", ballot)
        .gives(mask, "OpSubgroupBallotKHR %x0", ballot)
        .gives(
            Shape.BOOL,
            OP + "InverseBallot %c3 %first",
            (x, k) -> bits(mask(x.subgroup().get(0)) >> x.number()))
        .gives(
            Shape.BOOL,
            OP + "BallotBitExtract %c3 %x2 %x3",
            (x, k) -> x.bits(3) < x.waveSize ? bits(mask(x) >> x.bits(3)) : ANYTHING)
        .gives(
            Shape.WORD,
            OP + "BallotBitCount %c3 Reduce %x2",
            (x, k) -> bits(Long.bitCount(mask(x))))
        .gives(
            Shape.WORD,
            OP + "BallotBitCount %c3 InclusiveScan %x2",
            (x, k) -> bits(Long.bitCount(mask(x) & Bits.ones(x.number() + 1))))
        .gives(
            Shape.WORD,
            OP + "BallotBitCount %c3 ExclusiveScan %x2",
            (x, k) -> bits(Long.bitCount(mask(x) & Bits.ones(x.number()))))
        .gives(
            Shape.WORD,
            OP + "BallotFindLSB %c3 %x2",
            (x, k) -> mask(x) == 0 ? ANYTHING : bits(Long.numberOfTrailingZeros(mask(x))))
        .gives(
            Shape.WORD,
            OP + "BallotFindMSB %c3 %x2",
            (x, k) -> mask(x) == 0 ? ANYTHING : bits(63 - Long.numberOfLeadingZeros(mask(x))));
  }

  private static long ballot(List<Lane> lanes, int operand) {
    return lanes.stream().mapToLong(lane -> lane.bits(operand) << lane.number()).sum();
  }

  /** Only the bits of the subgroup's lanes count. */
  private static long mask(Lane x) {
    return (x.bits(2, 0) | (x.bits(2, 1) << 32)) & Bits.ones(x.waveSize);
  }
}
