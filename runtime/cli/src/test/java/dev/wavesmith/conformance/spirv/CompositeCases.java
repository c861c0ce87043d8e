package dev.wavesmith.conformance.spirv;

import static dev.wavesmith.conformance.spirv.Expected.bits;
import static dev.wavesmith.conformance.spirv.Expected.truth;

import dev.wavesmith.conformance.spirv.RowShader.Section;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The instructions that only move bits about. */
final class CompositeCases {
  static final List<Shape> SCALARS =
      List.of(
          Shape.BOOL,
          Shape.integer(8),
          Shape.integer(16),
          Shape.WORD,
          Shape.integer(64),
          Shape.real(16),
          Shape.real(32),
          Shape.real(64));

  private CompositeCases() {}

  static Stream<Case> all() {
    return Stream.of(
            SCALARS.stream().map(CompositeCases::composites),
            SCALARS.stream().filter(type -> type.letter() != 'b').map(CompositeCases::casts),
            Stream.of(votes()))
        .flatMap(cases -> cases);
  }

  private static Case composites(Shape scalar) {
    Shape three = scalar.vector(3);
    Shape four = scalar.vector(4);
    int[] shuffle = {6, 0, 3, 2};
    Case c =
        new Case(
                "composites of " + scalar,
                three,
                four,
                scalar,
                Shape.integer(16),
                Shape.BOOL.vector(3),
                Shape.BOOL)
            .usingFewRows()
            .drawing(Draw.between(0, 2), 3)
            .needing("ReplicatedCompositesEXT")
            .extendedBy("SPV_EXT_replicated_composites")
            .with(
                Section.DECLARATIONS,
                """
                %Pair = OpTypeArray Tx3 %c2 %Nest = OpTypeStruct T %Pair %Twin = OpTypeStruct T %Pair
                %nothing = OpConstantNull %Nest %unknown = OpUndef Tx3"""
                    .replaceAll("\\bT(?=x3|\\b)", scalar.toString()))
            .gives(
                four,
                "OpVectorShuffle %x0 %x1 6 0 3 2",
                (x, k) -> bits(shuffle[k] < 3 ? x.bits(0, shuffle[k]) : x.bits(1, shuffle[k] - 3)))
            .gives(
                four,
                "OpCompositeConstruct %x2 %x0",
                (x, k) -> bits(k == 0 ? x.bits(2) : x.bits(0, k - 1)))
            .gives(three, "OpCompositeConstructReplicateEXT %x2", (x, k) -> bits(x.bits(2)))
            .gives(
                three,
                "OpCompositeInsert %x2 %unknown 0",
                (x, k) -> k == 0 ? bits(x.bits(2)) : Expected.ANYTHING)
            .gives(
                scalar,
                "OpVectorExtractDynamic %x0 %x3",
                (x, k) -> bits(x.bits(0, (int) x.bits(3))))
            .gives(
                four,
                "OpVectorInsertDynamic %x1 %x2 %x3",
                (x, k) -> bits(x.bits(k == x.bits(3) ? 2 : 1, k)))
            .gives(
                three, "OpSelect %x4 %x0 %y2", (x, k) -> bits(x.bits(x.bits(4, k) != 0 ? 0 : 2, k)))
            .let("%pair", "%Pair", "OpCompositeConstruct %y2 %x0")
            .let("%nest", "%Nest", "OpCompositeConstruct %y4 %pair")
            .let("%changed", "%Nest", "OpCompositeInsert %x2 %nest 1 1 2")
            .let("%chosen", "%Nest", "OpSelect %x5 %changed %nothing")
            .let("%twin", "%Twin", "OpCopyLogical %chosen")
            .gives(
                three,
                "OpCompositeExtract %twin 1 1",
                (x, k) -> bits(x.bits(5) * x.bits(k == 2 ? 2 : 0, k)));
    if (scalar.letter() != 'f') {
      c.needing("ExpectAssumeKHR")
          .extendedBy("SPV_KHR_expect_assume")
          .gives(three, "OpExpectKHR %x0 %y2", (x, k) -> bits(x.bits(0, k)));
    }
    return c;
  }

  /** To every type of as many bits. */
  private static Case casts(Shape scalar) {
    Shape[] sources = {scalar, scalar.vector(2), scalar.vector(4)};
    Case c = new Case("casts of " + scalar, sources).usingFewRows();
    for (int i = 0; i < sources.length; i++) {
      int operand = i;
      for (Shape to : SCALARS) {
        int length = sources[i].scalars() * scalar.width() / to.width();
        if (to.letter() != 'b' && !to.equals(scalar) && length >= 1 && length <= 4) {
          c.gives(
              to.vector(length),
              "OpBitcast %x" + i,
              (x, k) -> regrouped(x, operand, scalar.width(), to.width(), k));
        }
      }
    }
    return c;
  }

  private static Expected regrouped(Lane x, int operand, int from, int to, int component) {
    long value = 0;
    for (int bit = 0; bit < to; bit++) {
      int source = component * to + bit;
      value |= ((x.bits(operand, source / from) >> (source % from)) & 1) << bit;
    }
    return bits(value);
  }

  private static Case votes() {
    Case c =
        new Case("any and all", Shape.BOOL.vector(2), Shape.BOOL.vector(3), Shape.BOOL.vector(4))
            .usingFewRows();
    for (int operand : List.of(0, 1, 2)) {
      c.gives(
              Shape.BOOL,
              "OpAny %x" + operand,
              (x, k) ->
                  truth(IntStream.range(0, operand + 2).anyMatch(i -> x.bits(operand, i) != 0)))
          .gives(
              Shape.BOOL,
              "OpAll %x" + operand,
              (x, k) ->
                  truth(IntStream.range(0, operand + 2).allMatch(i -> x.bits(operand, i) != 0)));
    }
    return c;
  }
}
