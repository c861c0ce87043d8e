package dev.wavesmith.compiler.schedule;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.InstructionClass;

/** Which instructions of a piece of straight code must stay before which. */
final class Dependences {
  static final int NO_EDGE = -1;

  private static final int VECTOR_MEMORY =
      InstructionClass.VECTOR_LOAD | InstructionClass.VECTOR_STORE | InstructionClass.SAMPLED_LOAD;

  // What is ordered like a register, under the number of a physical one. Physical registers
  // themselves change only between the pieces.
  private static final int SCC = 1;
  private static final int DEVICE = 2;
  private static final int SHARED = 3;

  private final Program program;
  private final Accesses accesses;

  // By register: its last write, and a list of what must come before the next.
  private final IntList lastWrites = new IntList();
  private final IntList firstReaders = new IntList();
  private final IntList lastSharedWrites = new IntList();

  // The entries of those lists, and of the lists of edges.
  private final IntList entries = new IntList();
  private final IntList nextEntries = new IntList();

  // By position.
  private final IntList firstEdges = new IntList();
  private final IntList waitingFor = new IntList();

  private int start;
  private int firstEntry;
  private int lastSccReader;

  Dependences(Program program, Accesses accesses) {
    this.program = program;
    this.accesses = accesses;
  }

  void start(InstructionList in) {
    lastWrites.fill(program.registerCount(), -1);
    lastSharedWrites.fill(program.registerCount(), -1);
    firstReaders.fill(program.registerCount(), NO_EDGE);
    firstEdges.fill(in.size(), NO_EDGE);
    waitingFor.fill(in.size(), 0);
    entries.clear();
    nextEntries.clear();
  }

  /** The first of the edges to the instructions that wait for one. */
  int firstEdge(int at) {
    return firstEdges.get(at);
  }

  int nextEdge(int edge) {
    return nextEntries.get(edge);
  }

  int follower(int edge) {
    return entries.get(edge);
  }

  /** For each instruction, how many edges lead to it. */
  int[] waitingFor() {
    return waitingFor.array();
  }

  void build(InstructionList in, int from, int to) {
    start = from;
    firstEntry = entries.size();
    lastSccReader = -1;
    int[] partners = accesses.partners();
    for (int at = from; at < to; at++) {
      int results = in.resultCount(at);
      for (int i = in.operandCount(at) - 1; i > -1; i--) {
        int operand = in.operand(at, i);
        if (operand == program.scc) {
          orderScc(at, i < results);
        } else if (Operand.isVirtual(operand)) {
          for (int r = Operand.index(operand), end = Operand.end(operand); r < end; r++) {
            order(lastWrites.get(r), at);
            if (partners[r] != 0) {
              access(partners[r], at, i < results);
            }
            if (i < results) {
              lastWrites.set(r, at);
            }
          }
        }
      }
      if (in.isIn(at, VECTOR_MEMORY | InstructionClass.SHARED_MEMORY)
          && program.memoryOrder(at) != Program.UNORDERED) {
        access(
            in.isIn(at, VECTOR_MEMORY) ? DEVICE : SHARED,
            at,
            program.memoryOrder(at) == Program.ORDERED);
      }
    }
  }

  /** Writes that nothing reads may pass each other, but not a condition or its readers. */
  private void orderScc(int at, boolean writes) {
    order(lastSccReader, at);
    access(SCC, at, writes && accesses.setsCondition(at));
    lastSccReader = writes ? lastSccReader : at;
  }

  /** Orders the accesses to something that is written more than once. Reads may pass each other. */
  private void access(int shared, int at, boolean writes) {
    order(lastSharedWrites.get(shared), at);
    if (!writes) {
      firstReaders.set(shared, link(at, firstReaders.get(shared)));
      return;
    }
    for (int entry = firstReaders.get(shared);
        entry >= firstEntry;
        entry = nextEntries.get(entry)) {
      order(entries.get(entry), at);
    }
    firstReaders.set(shared, NO_EDGE);
    lastSharedWrites.set(shared, at);
  }

  private void order(int earlier, int later) {
    if (earlier >= start && earlier != later) {
      firstEdges.set(earlier, link(later, firstEdges.get(earlier)));
      waitingFor.array()[later]++;
    }
  }

  private int link(int at, int next) {
    nextEntries.add(next);
    return entries.add(at);
  }
}
