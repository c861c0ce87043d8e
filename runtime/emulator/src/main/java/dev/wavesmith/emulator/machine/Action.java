package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.emulator.isa.Bound;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.stream.IntStream;

/** One meaning with its operands' ports. An instruction has one, or two if it is a dual one. */
final class Action {
  final int opcode;
  final int body;

  /** Whether it runs for each lane, rather than once. */
  final boolean isVector;

  final boolean ignoresExec;
  final Port[] results;
  final Port[] inputs;

  /** Each may keep some of the active lanes from running. */
  final Stage[] laneFilters;

  /** {@code sink} is the register that reads as zero and drops what is written to it. */
  Action(InstructionSet isa, Bound instruction, int sink) {
    InstructionInfo info = instruction.info();
    opcode = instruction.opcode();
    body = instruction.body();
    isVector =
        info.isIn(InstructionClass.VECTOR_ALU)
            || IntStream.range(0, info.operandCount())
                .anyMatch(
                    i ->
                        info.has(i, InstructionInfo.VGPR)
                            || (Operand.isRegister(instruction.operand(i))
                                && Operand.index(instruction.operand(i)) >= Operand.FIRST_VGPR));
    ignoresExec = info.isIn(InstructionClass.IGNORES_EXEC);
    results =
        IntStream.range(0, info.resultCount())
            .mapToObj(i -> new Port(isa, instruction, i, sink))
            .toArray(Port[]::new);
    inputs =
        IntStream.range(info.resultCount(), info.operandCount())
            .mapToObj(i -> new Port(isa, instruction, i, sink))
            .toArray(Port[]::new);
    laneFilters =
        instruction.modifiers(Bound.LANES).stream()
            .map(modifier -> Stage.of(isa, modifier))
            .toArray(Stage[]::new);
  }
}
