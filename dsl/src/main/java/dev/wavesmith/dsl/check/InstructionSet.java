package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.Consequence;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Instruction;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The instructions of a target.
 *
 * @param isComplete false if an error may have taken some away
 */
record InstructionSet(
    Map<String, Instruction> byName, boolean isComplete, List<FormatChecker.Layout> layouts) {
  static final InstructionSet NONE = new InstructionSet(Map.of(), true, List.of());

  /** Equal for two instructions that take the same operands, or that are missing for one reason. */
  Object operandKinds(String name) {
    Instruction instruction = byName.get(name);
    return instruction == null
        ? isComplete
        : IntStream.range(0, instruction.operands().size())
            .mapToObj(instruction.general()::kind)
            .toList();
  }

  /** The instruction that some code uses. */
  Instruction require(String name, Span use) {
    Instruction instruction = byName.get(name);
    if (instruction == null) {
      throw isComplete
          ? new MachineCodeChecker.MissingInstruction(use, name)
          : new Consequence(use);
    }
    return instruction;
  }
}
