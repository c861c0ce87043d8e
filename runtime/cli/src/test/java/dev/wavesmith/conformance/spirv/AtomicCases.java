package dev.wavesmith.conformance.spirv;

import dev.wavesmith.conformance.spirv.FloatModeCases.Modes;
import dev.wavesmith.conformance.spirv.RowShader.Section;
import dev.wavesmith.conformance.spirv.RowShader.Spread;
import dev.wavesmith.core.meaning.Floats;
import java.util.Collections;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Atomics in buffers, shared memory and device addresses. Each runs on a cell of the invocation's
 * own, and then on a contended one: that of its quad, or with uniform operands of its workgroup.
 */
final class AtomicCases {
  private static final String RELAXED = " %c2 %c0";
  private static final int START = 3;

  private final Shape type;
  private final Case c;
  private int steps;

  static Stream<Case> all() {
    return Stream.of("StorageBuffer", "Workgroup", "PhysicalStorageBuffer")
        .flatMap(
            storage ->
                Stream.of(
                    new AtomicCases(storage, Shape.WORD, false).c,
                    new AtomicCases(storage, Shape.integer(64), false).c,
                    new AtomicCases(storage, Shape.real(32), false).c,
                    new AtomicCases(storage, Shape.real(64), false).c,
                    new AtomicCases(storage, Shape.real(32), true).c,
                    new AtomicCases(storage, Shape.real(64), true).c));
  }

  private AtomicCases(String storage, Shape type, boolean towardZero) {
    this.type = type;
    boolean isFloat = type.letter() == 'f';
    Modes modes = new Modes(towardZero ? List.of(type.width()) : List.of(), List.of());
    // Sums of small integers are the same in any order.
    c = modes.newCase("atomics on " + type + " in " + storage, type, type, type).acrossLanes();
    c.drawing(isFloat ? Draw.between(-100, 100) : Draw.ANY, 2);
    declareCells(storage);
    for (Combination how : Combination.of(type, modes.at(type.width()))) {
      if (towardZero ? how.name().equals("FAdd") : !how.name().endsWith("Mul")) {
        String name = how.name().replace("Bitwise", "") + (isFloat ? "EXT" : "");
        update("OpAtomic" + name + " @" + RELAXED + " #", how.join());
      }
    }
    if (!isFloat) {
      update("OpAtomicISub @" + RELAXED + " #", (old, value) -> old - value);
      update("OpAtomicIIncrement @" + RELAXED, (old, value) -> old + 1);
      update("OpAtomicIDecrement @" + RELAXED, (old, value) -> old - 1);
      String swap = "OpAtomicCompareExchange %own" + RELAXED + " %c0 %x1 ";
      alone(swap + "%x0", x -> x.bits(1));
      alone(swap + "%x2", x -> x.bits(x.bits(0) == x.bits(2) ? 1 : 0));
    }
    alone("OpAtomicExchange %own" + RELAXED + " %x1", x -> x.bits(1));
  }

  private void declareCells(String storage) {
    c.needing(
            "Int64Atomics",
            "AtomicFloat32AddEXT",
            "AtomicFloat64AddEXT",
            "AtomicFloat32MinMaxEXT",
            "AtomicFloat64MinMaxEXT")
        .extendedBy("SPV_EXT_shader_atomic_float_add")
        .extendedBy("SPV_EXT_shader_atomic_float_min_max")
        .with(
            Section.DECLARATIONS,
            """
            %%start = OpConstant %1$s %3$d %%Array = OpTypeArray %1$s %%c512 %%Cells = OpTypeStruct %%Array
            %%CellsPointer = OpTypePointer %2$s %%Cells %%CellPointer = OpTypePointer %2$s %1$s"""
                .formatted(type, storage, START));
    if (!storage.equals("Workgroup")) {
      c.with(
          Section.ANNOTATIONS,
          "OpDecorate %Cells Block OpMemberDecorate %Cells 0 Offset 0 OpDecorate %Array ArrayStride "
              + type.width() / 8);
    }
    if (storage.equals("StorageBuffer")) {
      c.with(Section.ANNOTATIONS, "OpDecorate %cells DescriptorSet 0 OpDecorate %cells Binding 2");
    }
    if (storage.equals("PhysicalStorageBuffer")) {
      c.needing("PhysicalStorageBufferAddresses")
          .with(Section.ANNOTATIONS, "OpDecorate %Push Block OpMemberDecorate %Push 0 Offset 0")
          .with(
              Section.DECLARATIONS,
              """
              %Push = OpTypeStruct %i64 %PushPointer = OpTypePointer PushConstant %Push
              %AddressPointer = OpTypePointer PushConstant %i64 %push = OpVariable %PushPointer PushConstant""")
          .let("%address_at", "%AddressPointer", "OpAccessChain %push %c0")
          .let("%address", "%i64", "OpLoad %address_at")
          .let("%cells", "%CellsPointer", "OpConvertUToPtr %address");
    } else {
      c.with(Section.DECLARATIONS, "%cells = OpVariable %CellsPointer " + storage);
    }
    c.let("%own", "%CellPointer", "OpAccessChain %cells %c0 %row")
        .let("%quad", Shape.WORD, "OpShiftRightLogical %operand_row %c2")
        .let("%after_own", Shape.WORD, "OpIAdd %quad %c256")
        .let("%contended", "%CellPointer", "OpAccessChain %cells %c0 %after_own");
  }

  /** In the instruction, @ is the pointer and # the value. */
  private void update(String instruction, LongBinaryOperator join) {
    alone(
        instruction.replace("@", "%own").replace("#", "%x1"),
        x -> join.applyAsLong(x.bits(0), x.bits(1)));
    String barrier = "OpControlBarrier %c2 %c2 %c328";
    statement(barrier);
    statement("OpAtomicStore %contended" + RELAXED + " %start");
    statement(barrier);
    c.let("%old" + steps, type, instruction.replace("@", "%contended").replace("#", "%x2"));
    statement("OpMemoryBarrier %c1 %c328");
    statement(barrier);
    c.gives(
        type,
        "OpAtomicLoad %contended" + RELAXED,
        (x, k) -> {
          long total = type.letter() == 'f' ? Floats.nearest(type.width(), START) : START;
          for (Lane lane : x.isUniform ? Collections.nCopies(Spread.LANES, x) : x.cluster(4)) {
            total = join.applyAsLong(total, lane.bits(2));
          }
          return Combination.expected(type, total);
        });
  }

  private void alone(String instruction, ToLongFunction<Lane> stored) {
    statement("OpAtomicStore %own" + RELAXED + " %x0");
    c.gives(type, instruction, (x, k) -> Expected.bits(x.bits(0)))
        .gives(
            type,
            "OpAtomicLoad %own" + RELAXED,
            (x, k) -> Combination.expected(type, stored.applyAsLong(x)));
  }

  /** The comment keeps it apart from earlier statements with the same text. */
  private void statement(String assembly) {
    c.with(Section.CODE, assembly + " ; " + steps++);
  }
}
