package dev.wavesmith.compiler.machine;

import dev.wavesmith.core.IntList;

/** Finds the loops of machine code, by the branches that go back to an earlier label. */
public final class BackEdges {
  public static final int NO_LOOP = -1;

  // By label.
  private final IntList positions = new IntList();
  private final IntList lastBranches = new IntList();

  public void find(InstructionList code, int labelCount) {
    positions.fill(labelCount, Integer.MAX_VALUE);
    lastBranches.fill(labelCount, NO_LOOP);
    for (int at = 0; at < code.size(); at++) {
      if (code.opcode(at) == InstructionList.LABEL) {
        positions.set(code.label(at), at);
      } else if (InstructionList.isBranch(code.opcode(at)) && goesBack(code, at)) {
        lastBranches.set(code.label(at), at);
      }
    }
  }

  public boolean goesBack(InstructionList code, int branch) {
    return positions.get(code.label(branch)) < branch;
  }

  /** The position of the last branch back to an instruction, or NO_LOOP. */
  public int loopEnd(InstructionList code, int at) {
    return code.opcode(at) == InstructionList.LABEL ? lastBranches.get(code.label(at)) : NO_LOOP;
  }
}
