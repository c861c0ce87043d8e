package dev.wavesmith.compiler.schedule;

import dev.wavesmith.compiler.machine.BackEdges;
import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import java.util.Arrays;

/** How a program, in the order in which it was selected, reads and writes its virtual registers. */
final class Accesses {
  private static final int NOWHERE = -1;

  // By register.
  private final IntList firstWrites = new IntList();
  private final IntList lastReads = new IntList();
  private final IntList reads = new IntList();
  private final IntList partners = new IntList();
  private final IntList carriers = new IntList();

  /** 1 for an instruction whose SCC result is read. */
  private final IntList conditions = new IntList();

  private final BackEdges backEdges = new BackEdges();

  /** By position: the last branch back to a label there, -1 at such a branch, or else 0. */
  private final IntList loopEnds = new IntList();

  private final IntList openLoops = new IntList();

  /** How often the variable that starts at each register is read. */
  int[] reads() {
    return reads.array();
  }

  /**
   * For each register, one that is written more than once and that it is copied to or from, or 0.
   * If their accesses changed order, their lives would overlap and the copy would have to stay.
   */
  int[] partners() {
    return partners.array();
  }

  /** Where a register is first written. */
  int birth(int register) {
    return firstWrites.get(register);
  }

  /** Where a variable is last read, or the end of the outermost loop that it is carried through. */
  int death(int register) {
    return lastReads.get(register);
  }

  /** Whether the edges of a phi write a register. It shares its place with the values on those. */
  boolean isCarrier(int register) {
    return carriers.get(register) != 0;
  }

  /** Whether a position starts a loop, or is the last branch back of one. */
  boolean startsLoop(int at) {
    return loopEnds.get(at) > 0;
  }

  boolean endsLoop(int at) {
    return loopEnds.get(at) < 0;
  }

  boolean setsCondition(int at) {
    return conditions.get(at) != 0;
  }

  void analyze(Program program, InstructionList in) {
    backEdges.find(in, program.labelCount());
    loopEnds.fill(in.size(), 0);
    int[] written = firstWrites.fill(program.registerCount(), NOWHERE);
    int[] read = lastReads.fill(program.registerCount(), NOWHERE);
    int[] counts = reads.fill(program.registerCount(), 0);
    int[] partner = partners.fill(program.registerCount(), 0);
    carriers.fill(program.registerCount(), 0);
    conditions.fill(in.size(), 0);
    openLoops.clear();
    for (int at = 0, sccWriter = 0; at < in.size(); at++) {
      trackLoops(in, at);
      int opcode = in.opcode(at);
      if (opcode == InstructionList.IF_SCC_SET || opcode == InstructionList.IF_SCC_CLEAR) {
        conditions.set(sccWriter, 1);
      }
      int results = in.resultCount(at);
      for (int i = in.operandCount(at) - 1; i > -1; i--) {
        int operand = in.operand(at, i);
        if (operand == program.scc && i < results) {
          sccWriter = at;
        } else if (operand == program.scc) {
          conditions.set(sccWriter, 1);
        }
        for (int r = Operand.index(operand), end = Operand.end(operand); r < end; r++) {
          if (i >= results) {
            counts[r]++;
            read[r] = Math.max(read[r], lastNeed(written[r], at));
          } else if (written[r] == NOWHERE) {
            written[r] = at;
          } else {
            partner[r] = r;
            carriers.set(r, opcode < 0 ? 1 : 0);
          }
        }
      }
    }
    findPartners(in, partner);
    joinParts(program, read, counts);
  }

  /** Little else fits among the parts of a run of registers, so all are kept while any is. */
  private static void joinParts(Program program, int[] read, int[] counts) {
    for (int first = Operand.FIRST_VIRTUAL, end; first < program.registerCount(); first = end) {
      end = Operand.end(program.variable(first));
      for (int part = first + 1; part < end; part++) {
        read[first] = Math.max(read[first], read[part]);
        counts[first] += counts[part];
      }
    }
  }

  private void trackLoops(InstructionList in, int at) {
    if (backEdges.loopEnd(in, at) != BackEdges.NO_LOOP) {
      loopEnds.set(at, backEdges.loopEnd(in, at));
      openLoops.add(at);
    } else if (!openLoops.isEmpty() && loopEnds.get(openLoops.last()) == at) {
      openLoops.removeLast();
      loopEnds.set(at, -1);
    }
  }

  /** A value is needed until the end of each open loop that starts after it was written. */
  private int lastNeed(int written, int at) {
    if (openLoops.isEmpty() || openLoops.last() < written) {
      return at;
    }
    int place = Arrays.binarySearch(openLoops.array(), 0, openLoops.size(), written);
    return loopEnds.get(openLoops.get(place < 0 ? ~place : place));
  }

  private static void findPartners(InstructionList in, int[] partner) {
    for (int at = 0; at < in.size(); at++) {
      if (in.opcode(at) == InstructionList.COPY && Operand.isVirtual(in.operand(at, 1))) {
        int to = Operand.index(in.operand(at, 0));
        int from = Operand.index(in.operand(at, 1));
        if (partner[to] == to && partner[from] != from) {
          partner[from] = to;
        } else if (partner[from] == from && partner[to] != to) {
          partner[to] = from;
        }
      }
    }
  }
}
