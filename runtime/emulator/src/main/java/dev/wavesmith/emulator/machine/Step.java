package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.hazard.Issued;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.emulator.isa.Bound;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.isa.MeaningBinder;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** An instruction made ready to run. What is wrong with it in any state is a fault here. */
final class Step {
  static final int NO_WAIT = -1;

  /** Of a dual instruction, that of its first half. */
  final InstructionInfo info;

  final Issued issued;

  /** The position of the next instruction. */
  final int end;

  final Action[] actions;

  /** Whether m0 says which registers it uses, so that it holds for one value of that. */
  final boolean isIndexed;

  /** Whether a wave's float mode or its register indexing can change what it does. */
  final boolean heedsModes;

  // Single registers, numbered as in Operand.
  final int[] reads;
  final int[] writes;

  /** By counter, how many instructions it lets stay in flight, or NO_WAIT. */
  final int[] waitCounts;

  /** How long it asks its wave to do nothing. */
  final int idleTurns;

  private final int sink;

  Step(InstructionSet isa, List<Bound> halves, int end, Allotment allotment) {
    Bound first = halves.get(0);
    this.end = end;
    info = first.info();
    issued = Hazards.issued(halves);
    sink = sinkOf(isa);
    actions = halves.stream().map(half -> new Action(isa, half, sink)).toArray(Action[]::new);
    isIndexed = inputs(first).anyMatch(i -> info.operandName(i).equals(MeaningBinder.INDEXED));
    heedsModes =
        info.isIn(InstructionClass.VECTOR_ALU)
            || IntStream.range(0, info.operandCount())
                .anyMatch(i -> info.has(i, InstructionInfo.FLOAT));
    writes = halves.stream().flatMapToInt(half -> registers(half, results(half))).toArray();
    reads = halves.stream().flatMapToInt(half -> registers(half, inputs(half))).toArray();
    waitCounts =
        isa.hardware().counters().stream().mapToInt(counter -> waitCount(first, counter)).toArray();
    Map<String, Long> idle = isa.hardware().table("idle_operands");
    idleTurns =
        inputs(first)
            .filter(i -> info.has(i, InstructionInfo.IMMEDIATE))
            .map(i -> (int) (first.value(i) * idle.getOrDefault(info.operandName(i), 0L)))
            .sum();
    halves.forEach(half -> checkVgprs(half, allotment));
    checkSgprs(isa, allotment.sgprs());
  }

  /** The register that reads as zero and drops what is written to it, or -1. */
  static int sinkOf(InstructionSet isa) {
    return isa.hardware().table("registers").getOrDefault("null", -1L).intValue();
  }

  private static IntStream results(Bound half) {
    return IntStream.range(0, half.info().resultCount());
  }

  private static IntStream inputs(Bound half) {
    return IntStream.range(half.info().resultCount(), half.info().operandCount());
  }

  private IntStream registers(Bound half, IntStream operands) {
    return operands.filter(i -> Operand.index(half.operand(i)) != sink).flatMap(half::registers);
  }

  /** The largest count that a field can hold means that there is no wait. */
  private int waitCount(Bound instruction, Hardware.Counter counter) {
    return inputs(instruction)
        .filter(i -> info.operandName(i).equals(counter.name()))
        .filter(i -> instruction.value(i) != Bits.ones(info.width(i)))
        .map(i -> (int) instruction.value(i))
        .findFirst()
        .orElse(NO_WAIT);
  }

  private static void checkVgprs(Bound half, Allotment allotment) {
    for (int i = 0; i < half.info().operandCount(); i++) {
      boolean isAccumulator = half.isAccumulator(i);
      int first = Operand.FIRST_VGPR + (isAccumulator ? allotment.vgprs() : 0);
      int last = half.registers(i).max().orElse(0) - first;
      int count = isAccumulator ? allotment.accumulators() : allotment.vgprs();
      if (last >= count) {
        throw new DeviceFault(
            (isAccumulator
                    ? "it uses a%d, but the kernel descriptor allots %d accumulators"
                    : "it uses v%d, but the kernel descriptor allots %d vector registers")
                .formatted(last, count));
      }
    }
  }

  private void checkSgprs(InstructionSet isa, int sgprCount) {
    int last =
        IntStream.concat(Arrays.stream(reads), Arrays.stream(writes))
            .filter(r -> r < Operand.FIRST_VGPR && isa.decoder().registers().isNumbered(r))
            .max()
            .orElse(-1);
    if (last >= sgprCount) {
      throw new DeviceFault(
          "it uses s%d, but the kernel descriptor allots %d scalar registers"
              .formatted(last, sgprCount));
    }
  }
}
