package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.flow.ControlFlowGraph;
import dev.wavesmith.compiler.flow.Dominators;
import dev.wavesmith.compiler.flow.Nesting;
import dev.wavesmith.compiler.flow.Reducer;
import dev.wavesmith.core.IntList;
import org.jspecify.annotations.Nullable;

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

  /** Null unless the function is a kernel's, which has no merge instructions to go by. */
  final @Nullable Nesting nesting;

  /** For the blocks that a {@link Reducer} added after the labelled ones. */
  final IntList destinations;

  /** Whether a call of it is being read. */
  boolean active;

  SpirvFunction(
      int start,
      int firstNumber,
      int[] labels,
      int[] merges,
      int[] branches,
      Reducer.Result flow,
      Dominators dominators,
      boolean isStructured) {
    this.start = start;
    this.firstNumber = firstNumber;
    this.labels = labels;
    this.merges = merges;
    this.branches = branches;
    graph = flow.graph();
    destinations = flow.destinations();
    this.dominators = dominators;
    nesting = isStructured ? null : new Nesting(graph, dominators);
  }
}
