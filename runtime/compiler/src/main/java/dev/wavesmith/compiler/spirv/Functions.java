package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.flow.ControlFlowGraph;
import dev.wavesmith.compiler.flow.ControlFlowGraph.Ending;
import dev.wavesmith.compiler.flow.Dominators;
import dev.wavesmith.compiler.flow.Reducer;
import dev.wavesmith.core.IntList;
import dev.wavesmith.generated.spirv.Op;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Scans the functions of a module for their blocks and edges, before any of them is read. */
final class Functions extends ReaderPart {
  private static final IntList NO_BLOCKS = new IntList();

  private final ConstantArrays constantArrays;
  private final Map<Integer, SpirvFunction> byId = new HashMap<>();

  /** By id: where the functions start that have not been scanned. */
  private final Map<Integer, Integer> skipped = new HashMap<>();

  /** The ids of 64-bit integers: the literals of a switch are as wide as its selector. */
  private final BitSet wide = new BitSet();

  private final IntList labels = new IntList();
  private final IntList merges = new IntList();
  private final IntList branches = new IntList();
  private final int[] blockOfLabel;
  private int blocksSoFar;

  Functions(Context context, ConstantArrays constantArrays) {
    super(context);
    this.constantArrays = constantArrays;
    blockOfLabel = new int[in.bound()];
  }

  /** Goes from the first OpFunction to the end of the module. */
  void scan() {
    do {
      if (in.opcode() == Op.OpFunction && types.areKernels()) {
        postpone();
        skip(in);
      } else if (in.opcode() == Op.OpFunction) {
        scanFunction();
      } else {
        requireDebugInformation(in);
      }
    } while (in.advance());
  }

  /** The function that a word of the current instruction names. */
  SpirvFunction at(int index) {
    Integer start = skipped.remove(in.id(index));
    if (start != null) {
      int site = in.offset();
      in.moveTo(start);
      scanFunction();
      in.moveTo(site);
    }
    SpirvFunction function = byId.get(in.id(index));
    if (function == null && start != null) {
      throw in.unsupported(
          "a call of a function that the module only declares, "
              + decorations.linkName(in.id(index))
              + ",");
    } else if (function == null) {
      throw in.invalid("%" + in.id(index) + " is not a function with a body");
    }
    return function;
  }

  private boolean isWide(int id) {
    return wide.get(id) || (values.isData(id) && values.typeOf(id).width == 64);
  }

  static void requireDebugInformation(Instruction in) {
    in.require(isDebugInformation(in), "it stands between functions");
  }

  private static boolean isDebugInformation(Instruction in) {
    return switch (in.opcode()) {
      case Op.OpLine, Op.OpNoLine, Op.OpNop, Op.OpExtInst, Op.OpExtInstWithForwardRefsKHR -> true;
      default -> false;
    };
  }

  /** Notes the current OpFunction, to be scanned if it is called. */
  void postpone() {
    in.require(skipped.put(in.resultId(), in.offset()) == null, "its id is defined twice");
  }

  /** Moves to the end of the current function. */
  static void skip(Instruction in) {
    while (in.opcode() != Op.OpFunctionEnd) {
      advance(in);
    }
  }

  private void scanFunction() {
    int start = in.offset();
    int id = in.resultId();
    in.define(id);
    labels.clear();
    merges.clear();
    branches.clear();
    for (advance(in); in.opcode() != Op.OpFunctionEnd; advance(in)) {
      scanBlockOrParameter();
    }
    if (!labels.isEmpty()) {
      int end = in.offset();
      byId.put(id, connect(start));
      in.moveTo(end);
    }
  }

  private static void advance(Instruction in) {
    in.require(in.advance(), "the module ends inside a function");
  }

  private void scanBlockOrParameter() {
    if (in.opcode() == Op.OpLabel) {
      in.define(in.id(1));
      blockOfLabel[in.id(1)] = labels.add(in.offset());
      scanBlock();
    } else {
      boolean isParameter = in.opcode() == Op.OpFunctionParameter && labels.isEmpty();
      in.require(isParameter || isDebugInformation(in), "it stands outside any block");
      noteWideResult();
    }
  }

  private void scanBlock() {
    int merge = 0;
    while (true) {
      advance(in);
      switch (in.opcode()) {
        case Op.OpSelectionMerge, Op.OpLoopMerge -> merge = in.offset();
        case Op.OpBranch,
            Op.OpBranchConditional,
            Op.OpSwitch,
            Op.OpReturn,
            Op.OpReturnValue,
            Op.OpUnreachable,
            Op.OpKill,
            Op.OpTerminateInvocation -> {
          merges.add(merge);
          branches.add(in.offset());
          return;
        }
        case Op.OpLabel, Op.OpFunctionEnd ->
            throw in.invalid("the block before it has no branch at its end");
        default -> {
          noteWideResult();
          constantArrays.observe();
        }
      }
    }
  }

  private void noteWideResult() {
    if (types.isWideInteger(in.wordOrZero(1))) {
      wide.set(in.resultId());
    }
  }

  private SpirvFunction connect(int start) {
    ControlFlowGraph graph = new ControlFlowGraph(labels.size());
    for (int block = 0; block < labels.size(); block++) {
      if (merges.get(block) != 0) {
        in.moveTo(merges.get(block));
        graph.setHeader(
            block, blockAt(1), in.opcode() == Op.OpLoopMerge ? blockAt(2) : ControlFlowGraph.NONE);
      }
      in.moveTo(branches.get(block));
      graph.end(block, addEdges(graph));
    }
    Reducer.Result flow = new Reducer.Result(graph, NO_BLOCKS);
    Dominators dominators = new Dominators(graph);
    int irreducible = dominators.irreducibleBlock();
    if (irreducible != ControlFlowGraph.NONE) {
      in.moveTo(branches.get(irreducible));
      in.require(
          types.areKernels(),
          "control flow is not structured: this closes a loop with two entries");
      flow = new Reducer(graph, in::spend).reduce();
      dominators = new Dominators(flow.graph());
    }
    int firstNumber = blocksSoFar;
    blocksSoFar += flow.graph().size();
    return new SpirvFunction(
        start,
        firstNumber,
        copyOf(labels),
        copyOf(merges),
        copyOf(branches),
        flow,
        dominators,
        !types.areKernels());
  }

  private static int[] copyOf(IntList list) {
    return Arrays.copyOf(list.array(), list.size());
  }

  private Ending addEdges(ControlFlowGraph graph) {
    switch (in.opcode()) {
      case Op.OpBranch -> {
        graph.addSuccessor(blockAt(1));
        return Ending.JUMP;
      }
      case Op.OpBranchConditional -> {
        graph.addSuccessor(blockAt(2));
        graph.addSuccessor(blockAt(3));
        return Ending.CONDITIONAL;
      }
      case Op.OpSwitch -> {
        int step = isWide(in.id(1)) ? 3 : 2;
        graph.addSuccessor(blockAt(2));
        for (int literal = 3; literal < in.length(); literal += step) {
          graph.addSuccessor(blockAt(literal + step - 1));
        }
        return Ending.SWITCH;
      }
      default -> {
        return Ending.LEAVE;
      }
    }
  }

  private int blockAt(int index) {
    int block = blockOfLabel[in.id(index)];
    if (block >= labels.size() || labels.get(block) != in.definitionOf(in.id(index))) {
      throw in.invalid("%" + in.id(index) + " is not a label of this function");
    }
    return block;
  }
}
