package dev.wavesmith.core.hazard;

import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;

/** An instruction with physical registers, as hazards see it. It can be filled anew. */
public final class Issued {
  // What an instruction does with the two register files, a bit each.
  static final int READS_SCALAR = 1;
  static final int WRITES_SCALAR = 2;
  static final int VECTOR_SHIFT = 2;
  static final int USE_COMBINATIONS = 16;

  private static final int MAX_OPERANDS = 32;

  int opcode;
  InstructionInfo info;
  int uses;
  final int[] operands = new int[MAX_OPERANDS];
  final long[] values = new long[MAX_OPERANDS];

  public Issued(int opcode, InstructionInfo info) {
    this.opcode = opcode;
    this.info = info;
  }

  /** Becomes another instruction, all of whose operands must then be set. */
  public void restart(int newOpcode, InstructionInfo newInfo) {
    opcode = newOpcode;
    info = newInfo;
    uses = 0;
  }

  /** The operand is as in {@link Operand}; the value counts only for an immediate. */
  public void setOperand(int index, int operand, long value) {
    operands[index] = operand;
    values[index] = value;
    if (Operand.isRegister(operand)) {
      uses |=
          (index < info.resultCount() ? WRITES_SCALAR : READS_SCALAR)
              << (Operand.index(operand) >= Operand.FIRST_VGPR ? VECTOR_SHIFT : 0);
    }
  }
}
