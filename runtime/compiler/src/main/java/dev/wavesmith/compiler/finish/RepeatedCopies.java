package dev.wavesmith.compiler.finish;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import java.util.Arrays;

/**
 * Drops a copy of a constant to a register that still holds it. The first test of a loop makes many
 * such: the way out and the way in both get the starting values.
 */
final class RepeatedCopies {
  private static final int NO_LABEL = -1;
  private static final int SEVERAL = -2;

  private final Program program;

  /** By label: the one block from which a lane can come to it. */
  private final IntList onlySources = new IntList();

  // By register: the constant that it got, and where.
  private final long[] constants = new long[Operand.FIRST_VIRTUAL];
  private final int[] filledAt = new int[Operand.FIRST_VIRTUAL];

  RepeatedCopies(Program program) {
    this.program = program;
  }

  /** {@code isTarget} has 1 for each label that a branch goes to. */
  void remove(InstructionList code, IntList isTarget) {
    findOnlySources();
    Arrays.fill(filledAt, -1);
    int validFrom = 0;
    int block = NO_LABEL;
    for (int at = 0; at < code.size(); at++) {
      int opcode = code.opcode(at);
      if (opcode == InstructionList.LABEL) {
        int label = code.label(at);
        validFrom = isTarget.get(label) == 0 && onlySources.get(label) == block ? validFrom : at;
        block = label;
      } else if (opcode == InstructionList.COPY && Operand.isConstant(code.operand(at, 1))) {
        int register = Operand.index(code.operand(at, 0));
        long bits = program.bits(code.operand(at, 1));
        if (filledAt[register] >= validFrom && constants[register] == bits) {
          code.setOpcode(at, InstructionList.REMOVED);
        } else {
          filledAt[register] = at;
          constants[register] = bits;
        }
      } else if (opcode != InstructionList.REMOVED) {
        for (int i = 0; i < code.resultCount(at); i++) {
          int result = code.operand(at, i);
          for (int r = Operand.index(result); r < Operand.end(result); r++) {
            filledAt[r] = -1;
          }
          // Only a branch's own change of the lanes is known to switch none on.
          validFrom = result == program.exec && !endsBlock(code, at) ? at : validFrom;
        }
      }
    }
  }

  private static boolean endsBlock(InstructionList code, int at) {
    return code.opcode(at + 1) == InstructionList.IF_NO_LANES;
  }

  private void findOnlySources() {
    int[] sources = onlySources.fill(program.labelCount(), NO_LABEL);
    IntList edges = program.logicalEdges();
    for (int i = 0; i < edges.size(); i += 2) {
      int to = edges.get(i + 1);
      sources[to] = sources[to] == NO_LABEL ? edges.get(i) : SEVERAL;
    }
  }
}
