package dev.wavesmith.core.tools;

import java.util.List;

/** What is generated for a target's emulator, interpreter and disassembler. */
public interface Toolbox {
  /** Every encoding of every instruction. */
  List<Form> forms();

  /** Performs a machine instruction, and returns whether it has a meaning. */
  boolean runInstruction(int opcode, Lanes lanes);

  /** Performs a NIR operation or intrinsic, and returns whether it has a formula. */
  boolean runOperation(int op, Lanes lanes);

  /** The NIR opcode that a modifier bit of Operand performs on an operand of some width. */
  int modifierOperation(int modifier, int width);
}
