package dev.wavesmith.compiler.flow;

import dev.wavesmith.core.IntList;
import java.util.Arrays;

/** The blocks of a function, numbered from its entry at 0, and the edges between them. */
public final class ControlFlowGraph {
  public static final int NONE = -1;

  /** How a block ends, which gives its successors their meaning. */
  public enum Ending {
    /** No successors. */
    LEAVE,
    JUMP,
    /** The successor for true, then the one for false. */
    CONDITIONAL,
    /** The default, then a successor for each literal. */
    SWITCH
  }

  private final Ending[] endings;
  private final int[] firstSuccessor;
  private final IntList successors = new IntList();
  private final int[] merges;
  private final int[] continueTargets;

  public ControlFlowGraph(int size) {
    endings = new Ending[size];
    firstSuccessor = new int[size + 1];
    merges = new int[size];
    continueTargets = new int[size];
    Arrays.fill(merges, NONE);
    Arrays.fill(continueTargets, NONE);
  }

  /** Adds an edge from the first block that has not been ended. */
  public void addSuccessor(int target) {
    successors.add(target);
  }

  /** Call it for each block in order, after adding its successors. */
  public void end(int block, Ending ending) {
    endings[block] = ending;
    firstSuccessor[block + 1] = successors.size();
  }

  /** Makes a block the header of a loop, or of a selection if {@code continueTarget} is NONE. */
  public void setHeader(int block, int merge, int continueTarget) {
    merges[block] = merge;
    continueTargets[block] = continueTarget;
  }

  public int size() {
    return endings.length;
  }

  public Ending ending(int block) {
    return endings[block];
  }

  public int successorCount(int block) {
    return firstSuccessor[block + 1] - firstSuccessor[block];
  }

  public int successor(int block, int index) {
    return successors.get(firstSuccessor[block] + index);
  }

  /** Where the lanes that part at a header meet again; NONE for other blocks. */
  public int merge(int block) {
    return merges[block];
  }

  /** NONE unless the block heads a loop. */
  public int continueTarget(int block) {
    return continueTargets[block];
  }
}
