package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.emulator.isa.Decoded;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.stream.IntStream;

/** Holds one of the compiler's encodings to what its bits alone do not rule out. */
final class EncodingLimits {
  private final Decoded instruction;
  private final InstructionInfo info;
  private final int sink;

  private EncodingLimits(InstructionSet isa, Decoded instruction) {
    this.instruction = instruction;
    info = instruction.info();
    sink = Step.sinkOf(isa);
  }

  static void check(InstructionSet isa, Decoded instruction) {
    EncodingLimits limits = new EncodingLimits(isa, instruction);
    limits.checkScalarSources(isa);
    limits.inputOperands().forEach(i -> limits.checkConstant(isa, i));
  }

  private IntStream inputOperands() {
    return IntStream.range(info.resultCount(), info.operandCount());
  }

  private void checkScalarSources(InstructionSet isa) {
    int literal = isa.decoder().constants().literalCode();
    long sources =
        inputOperands()
            .filter(i -> !isLaneInM0(isa, i))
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

  /** An operand that only names a lane can come from m0 by a way of its own. */
  private boolean isLaneInM0(InstructionSet isa, int index) {
    long m0 = isa.hardware().table("registers").getOrDefault("m0", -1L);
    return !info.has(index, InstructionInfo.VGPR | InstructionInfo.MASK)
        && instruction.operand(index) == Operand.register((int) m0, 1);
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
