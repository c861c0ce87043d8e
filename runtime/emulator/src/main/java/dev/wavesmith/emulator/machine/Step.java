package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.hazard.Issued;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.emulator.isa.Decoded;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.Arrays;
import java.util.stream.IntStream;

/** An instruction made ready to run. What is wrong with it in any state is a fault here. */
final class Step {
  static final int NO_WAIT = -1;

  final int opcode;
  final InstructionInfo info;
  final Issued issued;

  /** The position of the next instruction. */
  final int end;

  /** Whether it runs for each lane, rather than once. */
  final boolean isVector;

  final Port[] results;
  final Port[] inputs;

  // Single registers, numbered as in Operand.
  final int[] reads;
  final int[] writes;

  /** By counter, how many instructions it lets stay in flight, or NO_WAIT. */
  final int[] waitCounts;

  private final Decoded instruction;
  private final int sink;

  /** The counts are what the kernel descriptor allots. */
  Step(InstructionSet isa, Decoded instruction, int sgprCount, int vgprCount) {
    Hardware hardware = isa.hardware();
    this.instruction = instruction;
    opcode = instruction.form().opcode();
    info = instruction.info();
    issued = Hazards.issued(instruction);
    end = instruction.end();
    sink = hardware.table("registers").getOrDefault("null", -1L).intValue();
    isVector = operands().anyMatch(i -> info.has(i, InstructionInfo.VGPR));
    boolean clears = hardware.features().contains("clears_high_half");
    results =
        resultOperands().mapToObj(i -> new Port(instruction, i, sink, clears)).toArray(Port[]::new);
    inputs =
        inputOperands().mapToObj(i -> new Port(instruction, i, sink, clears)).toArray(Port[]::new);
    writes = registers(resultOperands());
    reads = registers(inputOperands());
    waitCounts = hardware.counters().stream().mapToInt(this::waitCount).toArray();
    checkVgprs(vgprCount);
    checkSgprs(isa, sgprCount);
    checkScalarSources(isa);
    inputOperands().forEach(i -> checkConstant(isa, i));
  }

  private IntStream operands() {
    return IntStream.range(0, info.operandCount());
  }

  private IntStream resultOperands() {
    return IntStream.range(0, info.resultCount());
  }

  private IntStream inputOperands() {
    return IntStream.range(info.resultCount(), info.operandCount());
  }

  private int[] registers(IntStream operands) {
    return operands
        .map(instruction::operand)
        .filter(operand -> Operand.isRegister(operand) && Operand.index(operand) != sink)
        .flatMap(
            operand ->
                IntStream.range(
                    Operand.index(operand), Operand.index(operand) + Operand.dwords(operand)))
        .toArray();
  }

  /** The largest count that a field can hold means that there is no wait. */
  private int waitCount(Hardware.Counter counter) {
    return inputOperands()
        .filter(i -> info.operandName(i).equals(counter.name()))
        .filter(i -> instruction.value(i) != Bits.ones(info.width(i)))
        .map(i -> (int) instruction.value(i))
        .findFirst()
        .orElse(NO_WAIT);
  }

  private void checkVgprs(int vgprCount) {
    int last = IntStream.concat(Arrays.stream(reads), Arrays.stream(writes)).max().orElse(0);
    if (last >= Operand.FIRST_VGPR + vgprCount) {
      throw new DeviceFault(
          "it uses v%d, but the kernel descriptor allots %d vector registers"
              .formatted(last - Operand.FIRST_VGPR, vgprCount));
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

  private void checkScalarSources(InstructionSet isa) {
    int literal = isa.decoder().constants().literalCode();
    long sources =
        inputOperands()
            .map(i -> Operand.plain(instruction.operand(i)))
            .filter(
                operand ->
                    Operand.isRegister(operand)
                        ? Operand.index(operand) < Operand.FIRST_VGPR
                            && Operand.index(operand) != sink
                        : Operand.index(operand) == literal)
            .distinct()
            .count();
    int limit =
        info.isIn(InstructionClass.ONE_SCALAR_SOURCE)
            ? 1
            : isa.target().parameters().scalarSources();
    if (info.isIn(InstructionClass.VECTOR_ALU) && sources > limit) {
      throw new DeviceFault(
          "it reads %d scalar registers and literals, but may read %d".formatted(sources, limit));
    }
  }

  /** Processors differ in what some constants give, and the definitions do not say. */
  private void checkConstant(InstructionSet isa, int index) {
    int operand = instruction.operand(index);
    if (!Operand.isConstant(operand) || info.has(index, InstructionInfo.IMMEDIATE)) {
      return;
    }
    int code = Operand.index(operand);
    boolean isDefined =
        code == isa.decoder().constants().literalCode()
            ? info.width(index) <= Integer.SIZE
            : info.has(index, InstructionInfo.INLINE)
                && (operand & Operand.HIGH) == 0
                && isa.decoder().constants().code(info, index, instruction.value(index)) == code;
    if (!isDefined) {
      throw new DeviceFault(
          "the definitions give this constant no value in the operand '%s'"
              .formatted(info.operandName(index)));
    }
  }
}
