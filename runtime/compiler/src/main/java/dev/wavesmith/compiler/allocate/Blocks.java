package dev.wavesmith.compiler.allocate;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;

/** The blocks of a program, numbered in order, with the edges into each. */
final class Blocks {
  static final int NO_EDGE = -1;

  private final IntList starts = new IntList();
  private final IntList byLabel = new IntList();

  // Each block heads a linked list of edges of each kind.
  private final IntList firstLinear = new IntList();
  private final IntList firstLogical = new IntList();
  private final IntList edgeSources = new IntList();
  private final IntList nextEdges = new IntList();

  // By block, the first block of its outermost loop; by that block, the last.
  private final IntList loopFirsts = new IntList();
  private final IntList loopLasts = new IntList();

  void analyze(Program program) {
    InstructionList code = program.code();
    starts.clear();
    byLabel.fill(program.labelCount(), 0);
    for (int at = 0; at < code.size(); at++) {
      if (code.opcode(at) == InstructionList.LABEL) {
        byLabel.set(code.label(at), starts.add(at));
      }
    }
    int count = starts.add(code.size());
    firstLinear.fill(count, NO_EDGE);
    firstLogical.fill(count, NO_EDGE);
    edgeSources.clear();
    nextEdges.clear();
    for (int block = 0; block < count; block++) {
      int last = end(block) - 1;
      if (InstructionList.isBranch(code.opcode(last))) {
        add(firstLinear, block, byLabel.get(code.label(last)));
      }
      if (code.opcode(last) != InstructionList.GO_TO && block + 1 < count) {
        add(firstLinear, block, block + 1);
      }
    }
    IntList logical = program.logicalEdges();
    for (int i = 0; i < logical.size(); i += 2) {
      add(firstLogical, byLabel.get(logical.get(i)), byLabel.get(logical.get(i + 1)));
    }
  }

  /** Finds the outermost loop around each block, for {@link #loopStart} and {@link #loopEnd}. */
  void findLoops() {
    int[] firsts = loopFirsts.fill(count(), 0);
    int[] lasts = loopLasts.fill(count(), 0);
    for (int block = 0, first = 0, last = -1; block < count(); block++) {
      first = block > last ? block : first;
      last =
          Math.max(
              Math.max(last, block),
              Math.max(lastSource(firstLinear, block), lastSource(firstLogical, block)));
      firsts[block] = first;
      lasts[first] = last;
    }
  }

  private int lastSource(IntList heads, int block) {
    int last = 0;
    for (int edge = heads.get(block); edge != NO_EDGE; edge = nextEdge(edge)) {
      last = Math.max(last, source(edge));
    }
    return last;
  }

  /** The start of the outermost loop around a block, or else of the block. */
  int loopStart(int block) {
    return start(loopFirsts.get(block));
  }

  int loopEnd(int block) {
    return end(loopLasts.get(loopFirsts.get(block)));
  }

  private void add(IntList heads, int from, int to) {
    nextEdges.add(heads.get(to));
    heads.set(to, edgeSources.add(from));
  }

  int count() {
    return starts.size() - 1;
  }

  /** The position of the block's label. */
  int start(int block) {
    return starts.get(block);
  }

  int end(int block) {
    return starts.get(block + 1);
  }

  /** The first edge into a block, of the kind along which a register file lives. */
  int firstEdge(int block, int file) {
    return (file == Program.VECTOR ? firstLogical : firstLinear).get(block);
  }

  int nextEdge(int edge) {
    return nextEdges.get(edge);
  }

  int source(int edge) {
    return edgeSources.get(edge);
  }
}
