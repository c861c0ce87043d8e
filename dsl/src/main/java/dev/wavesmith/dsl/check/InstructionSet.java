package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.model.Instruction;
import java.util.Map;

/**
 * The instructions of a target.
 *
 * @param isComplete false if an error may have taken some away
 */
record InstructionSet(Map<String, Instruction> byName, boolean isComplete) {
  static final InstructionSet NONE = new InstructionSet(Map.of(), true);
}
