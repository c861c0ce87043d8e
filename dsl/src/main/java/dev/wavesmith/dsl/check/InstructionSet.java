package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.Consequence;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Instruction;
import java.util.List;
import java.util.Map;

/**
 * The instructions of a target.
 *
 * @param isComplete false if an error may have taken some away
 */
record InstructionSet(
    Map<String, Instruction> byName, boolean isComplete, List<FormatChecker.Layout> layouts) {
  static final InstructionSet NONE = new InstructionSet(Map.of(), true, List.of());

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
