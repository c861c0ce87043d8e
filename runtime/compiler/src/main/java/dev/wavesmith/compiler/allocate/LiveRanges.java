package dev.wavesmith.compiler.allocate;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.Arrays;

/**
 * Where each virtual register is live, as a list of disjoint segments with the latest first. The
 * instruction at position n reads at time 2n and writes at 2n + 1.
 *
 * <p>A segment names the value that it holds. A copy has its source's value, so the two may share a
 * register even while both are live.
 */
final class LiveRanges {
  static final int END = -1;

  private static final int LOADS =
      InstructionClass.SCALAR_LOAD
          | InstructionClass.VECTOR_LOAD
          | InstructionClass.SAMPLED_LOAD
          | InstructionClass.SHARED_MEMORY;

  /**
   * Exact ranges cost values times blocks. Past this, which real shaders stay below, they are
   * rough.
   */
  private static final int SEGMENTS_PER_INSTRUCTION = 48;

  final Blocks blocks = new Blocks();
  private final Program program;

  // By segment.
  private final IntList starts = new IntList();
  private final IntList ends = new IntList();
  private final IntList values = new IntList();
  private final IntList nexts = new IntList();
  private final IntList blockOf = new IntList();

  // By register.
  private final IntList heads = new IntList();
  private final IntList reads = new IntList();
  private final IntList writes = new IntList();
  private final IntList valueOf = new IntList();
  private final IntList isLiveIn = new IntList();

  // For the register being extended: by block, whether it has a segment there, and the last one.
  private final IntList visitedFor = new IntList();
  private final IntList lastSegment = new IntList();
  private final IntList pending = new IntList();
  private long[] sorted = new long[64];

  LiveRanges(Program program) {
    this.program = program;
  }

  int first(int register) {
    return heads.get(register);
  }

  int next(int segment) {
    return nexts.get(segment);
  }

  int start(int segment) {
    return starts.get(segment);
  }

  int end(int segment) {
    return ends.get(segment);
  }

  /** Also removes the copies whose result nothing reads. */
  void analyze() {
    blocks.analyze(program);
    InstructionList code = program.code();
    countAccesses(code);
    for (IntList list : new IntList[] {starts, ends, values, nexts, blockOf}) {
      list.clear();
    }
    int count = program.registerCount();
    heads.fill(count, END);
    isLiveIn.fill(count, 0);
    int[] ownValues = valueOf.fill(count, 0);
    for (int register = 0; register < count; register++) {
      ownValues[register] = register;
    }
    scan(code);
    extend(code);
  }

  private void scan(InstructionList code) {
    for (int block = 0; block < blocks.count(); block++) {
      for (int at = blocks.start(block); at < blocks.end(block); at++) {
        if (code.opcode(at) != InstructionList.REMOVED) {
          scan(code, at, block);
        }
      }
    }
  }

  private void extend(InstructionList code) {
    int count = program.registerCount();
    visitedFor.fill(blocks.count(), 0);
    lastSegment.fill(blocks.count(), END);
    long affordable = (long) SEGMENTS_PER_INSTRUCTION * code.size();
    int register = Operand.FIRST_VIRTUAL;
    for (; register < count && starts.size() < affordable; register++) {
      if (isLiveIn.get(register) != 0) {
        extendThroughBlocks(register);
        sortSegments(register);
      }
    }
    if (register < count) {
      blocks.findLoops();
    }
    for (; register < count; register++) {
      if (isLiveIn.get(register) != 0) {
        coverAllAccesses(register);
      }
    }
  }

  /** One segment from the first access to the last, and around the loops that these lie in. */
  private void coverAllAccesses(int register) {
    int last = heads.get(register);
    int first = last;
    while (nexts.get(first) != END) {
      first = nexts.get(first);
    }
    starts.set(last, 2 * blocks.loopStart(blockOf.get(first)));
    ends.set(last, 2 * blocks.loopEnd(blockOf.get(last)));
    values.set(last, valueOf.get(register));
    nexts.set(last, END);
  }

  private void countAccesses(InstructionList code) {
    int[] readCounts = reads.fill(program.registerCount(), 0);
    int[] writeCounts = writes.fill(program.registerCount(), 0);
    for (int at = 0; at < code.size(); at++) {
      int results = code.resultCount(at);
      for (int i = code.opcode(at) == InstructionList.REMOVED ? -1 : code.operandCount(at) - 1;
          i > -1;
          i--) {
        int operand = code.operand(at, i);
        for (int d = Operand.isVirtual(operand) ? Operand.dwords(operand) - 1 : -1; d > -1; d--) {
          (i < results ? writeCounts : readCounts)[Operand.index(operand) + d]++;
        }
      }
    }
    for (int at = code.size() - 1; at > -1; at--) {
      if (code.opcode(at) == InstructionList.COPY
          && readCounts[Operand.index(code.operand(at, 0))] == 0) {
        code.setOpcode(at, InstructionList.REMOVED);
        if (Operand.isVirtual(code.operand(at, 1))) {
          readCounts[Operand.index(code.operand(at, 1))]--;
        }
      }
    }
  }

  private void scan(InstructionList code, int at, int block) {
    int results = code.resultCount(at);
    for (int i = code.operandCount(at) - 1; i > -1; i--) {
      int operand = code.operand(at, i);
      for (int d = Operand.isVirtual(operand) ? Operand.dwords(operand) - 1 : -1; d > -1; d--) {
        int register = Operand.index(operand) + d;
        if (i < results) {
          boolean isHeld = reads.get(register) == 0 && code.isIn(at, LOADS);
          int end = isHeld ? 2 * blocks.end(block) : 2 * at + 2;
          add(register, 2 * at + 1, end, writtenValue(code, at, register), block);
        } else if (heads.get(register) != END && blockOf.get(heads.get(register)) == block) {
          if (ends.get(heads.get(register)) == starts.get(heads.get(register)) + 1) {
            releaseUnreadParts(register, at, block);
          }
          ends.set(heads.get(register), 2 * at + 1);
        } else {
          add(register, 2 * blocks.start(block), 2 * at + 1, valueOf.get(register), block);
          isLiveIn.set(register, 1);
        }
      }
    }
  }

  /**
   * The parts of a load that nothing reads keep their registers until another part is first read.
   * Whatever took them sooner would have to wait for the load.
   */
  private void releaseUnreadParts(int register, int at, int block) {
    int variable = program.variable(register);
    for (int part = Operand.index(variable); part < Operand.end(variable); part++) {
      int segment = heads.get(part);
      if (reads.get(part) == 0 && segment != END && blockOf.get(segment) == block) {
        ends.set(segment, Math.min(ends.get(segment), 2 * at + 1));
      }
    }
  }

  private int writtenValue(InstructionList code, int at, int register) {
    int source = code.opcode(at) == InstructionList.COPY ? code.operand(at, 1) : Operand.OFF;
    if (!Operand.isVirtual(source)
        || writes.get(Operand.index(source)) != 1
        || program.file(Operand.index(source)) != program.file(register)) {
      return register;
    }
    int value = valueOf.get(Operand.index(source));
    if (writes.get(register) == 1) {
      valueOf.set(register, value);
    }
    return value;
  }

  private int add(int register, int start, int end, int value, int block) {
    starts.add(start);
    ends.add(end);
    values.add(value);
    blockOf.add(block);
    heads.set(register, nexts.add(heads.get(register)));
    return heads.get(register);
  }

  /** Walks back from each block that the register is live into, until it meets a write. */
  private void extendThroughBlocks(int register) {
    for (int segment = heads.get(register); segment != END; segment = nexts.get(segment)) {
      int block = blockOf.get(segment);
      if (visitedFor.get(block) != register) {
        visitedFor.set(block, register);
        lastSegment.set(block, segment);
      }
      if (starts.get(segment) == 2 * blocks.start(block)) {
        pending.add(block);
      }
    }
    while (!pending.isEmpty()) {
      int edge = blocks.firstEdge(pending.removeLast(), program.file(register));
      for (; edge != Blocks.NO_EDGE; edge = blocks.nextEdge(edge)) {
        int block = blocks.source(edge);
        if (visitedFor.get(block) != register) {
          visitedFor.set(block, register);
          lastSegment.set(
              block, add(register, 2 * blocks.start(block), 0, valueOf.get(register), block));
          pending.add(block);
        }
        ends.set(lastSegment.get(block), 2 * blocks.end(block));
      }
    }
  }

  private void sortSegments(int register) {
    int count = 0;
    for (int segment = heads.get(register); segment != END; segment = nexts.get(segment)) {
      if (count == sorted.length) {
        sorted = Arrays.copyOf(sorted, 2 * count);
      }
      sorted[count++] = (long) starts.get(segment) << 32 | segment;
    }
    Arrays.sort(sorted, 0, count);
    int head = END;
    for (int i = 0; i < count; i++) {
      int segment = (int) sorted[i];
      if (head != END
          && ends.get(head) == starts.get(segment)
          && values.get(head) == values.get(segment)) {
        ends.set(head, ends.get(segment));
      } else {
        nexts.set(segment, head);
        head = segment;
      }
    }
    heads.set(register, head);
  }

  /** Whether two registers are ever live at once with different values. */
  boolean interfere(int a, int b) {
    for (int x = heads.get(a), y = heads.get(b); x != END && y != END; ) {
      if (starts.get(x) < ends.get(y)
          && starts.get(y) < ends.get(x)
          && values.get(x) != values.get(y)) {
        return true;
      }
      if (starts.get(x) >= starts.get(y)) {
        x = nexts.get(x);
      } else {
        y = nexts.get(y);
      }
    }
    return false;
  }

  /** Moves the segments of one register to another that it does not interfere with. */
  void merge(int into, int from) {
    int x = heads.get(into);
    int y = heads.get(from);
    heads.set(from, END);
    for (int tail = END; x != END || y != END; ) {
      boolean takesX = y == END || (x != END && ends.get(x) >= ends.get(y));
      int segment = takesX ? x : y;
      boolean overlapsTail = tail != END && ends.get(segment) > starts.get(tail);
      boolean isRestInOrder = x == END || y == END;
      x = takesX ? nexts.get(x) : x;
      y = takesX ? y : nexts.get(y);
      if (overlapsTail) {
        starts.set(tail, Math.min(starts.get(tail), starts.get(segment)));
        nexts.set(tail, END);
        continue;
      }
      if (tail == END) {
        heads.set(into, segment);
      } else {
        nexts.set(tail, segment);
      }
      if (isRestInOrder) {
        return;
      }
      tail = segment;
    }
  }
}
