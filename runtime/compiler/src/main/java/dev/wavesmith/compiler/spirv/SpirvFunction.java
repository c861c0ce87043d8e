package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.flow.ControlFlowGraph;
import dev.wavesmith.compiler.flow.Dominators;

/** Where the parts of a function are in the module, and how its blocks are connected. */
final class SpirvFunction {
  /** The word offset of the OpFunction. */
  final int start;

  /** Added to the numbers of the dominator tree, to tell the blocks of all functions apart. */
  final int firstNumber;

  // Word offsets by block: of its label, of its merge instruction or 0, and of its branch.
  final int[] labels;
  final int[] merges;
  final int[] branches;

  final ControlFlowGraph graph;
  final Dominators dominators;

  /** Whether a call of it is being read. */
  boolean active;

  SpirvFunction(
      int start,
      int firstNumber,
      int[] labels,
      int[] merges,
      int[] branches,
      ControlFlowGraph graph) {
    this.start = start;
    this.firstNumber = firstNumber;
    this.labels = labels;
    this.merges = merges;
    this.branches = branches;
    this.graph = graph;
    dominators = new Dominators(graph);
  }
}
