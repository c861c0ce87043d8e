package dev.wavesmith.dsl.check;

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
}
