package dev.wavesmith.compiler.schedule;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Latencies;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.Arrays;

/**
 * Reorders straight code to start loads early and to put independent work between an instruction
 * and its user. It looks at a window of 64 instructions, so that dependences are bit masks and the
 * time is linear. It keeps the given order while more would cost waves.
 */
public final class Scheduler {
  private static final int WINDOW = Long.SIZE;
  private static final int NOWHERE = -1;
  private static final int VECTOR_MEMORY =
      InstructionClass.VECTOR_LOAD | InstructionClass.VECTOR_STORE | InstructionClass.SAMPLED_LOAD;
  private static final int LOADS =
      InstructionClass.VECTOR_LOAD
          | InstructionClass.SAMPLED_LOAD
          | InstructionClass.SCALAR_LOAD
          | InstructionClass.SHARED_MEMORY;

  /** Registers left free below a limit, for what the estimate misses. */
  private static final int SLACK = 12;

  private final Program program;
  private final Latencies latencies;
  private final int[] limits = new int[Program.WHOLE_WAVE + 1];
  private final int[] pressure = new int[Program.WHOLE_WAVE + 1];

  // By register.
  private final IntList lastWriter = new IntList();
  private final IntList readsLeft = new IntList();
  private final IntList readyAt = new IntList();

  /** 1 for a register that is written more than once. */
  private final IntList isRewritten = new IntList();

  /** The register whose accesses a register's keep their order with, or 0. */
  private final IntList orderedWith = new IntList();

  /** 1 for an instruction whose SCC result is read. */
  private final IntList setsCondition = new IntList();

  // By position in the window, which is the instruction's position modulo its size.
  private final long[] waitsFor = new long[WINDOW];
  private final long[] holdsBack = new long[WINDOW];
  private final int[] operandsReadyAt = new int[WINDOW];

  private long unissued;
  private long ready;
  private long loads;
  private long sccWriters;
  private long sccReaders;
  private int lastCondition;
  private int lastVectorMemory;
  private int lastSharedMemory;
  private int head;
  private int cycle;

  public Scheduler(Program program) {
    this.program = program;
    latencies = new Latencies(program.hardware);
    limits[Program.SCALAR] = program.parameters.sgprCount() - 2 * SLACK;
    int granule = program.parameters.vgprGranule();
    limits[Program.VECTOR] =
        program.parameters.simdVgprs() / program.parameters.simdWaves() / granule * granule - SLACK;
  }

  public void schedule() {
    InstructionList in = program.takeCode();
    countAccesses(in);
    cycle = 0;
    int start = 0;
    for (int at = 0; at < in.size(); at++) {
      if (isBoundary(in, at)) {
        scheduleRegion(in, start, at);
        issue(in, at);
        start = at + 1;
      }
    }
    scheduleRegion(in, start, in.size());
  }

  private void countAccesses(InstructionList in) {
    int[] writers = lastWriter.fill(program.registerCount(), NOWHERE);
    int[] reads = readsLeft.fill(program.registerCount(), 0);
    int[] rewritten = isRewritten.fill(program.registerCount(), 0);
    int[] conditions = setsCondition.fill(in.size(), 0);
    readyAt.fill(program.registerCount(), 0);
    Arrays.fill(pressure, 0);
    int scc = Operand.index(program.scc);
    for (int at = 0; at < in.size(); at++) {
      int results = in.resultCount(at);
      boolean readsScc =
          in.opcode(at) == InstructionList.IF_SCC_SET
              || in.opcode(at) == InstructionList.IF_SCC_CLEAR;
      int sccWriter = writers[scc];
      for (int i = in.operandCount(at) - 1; i >= 0; i--) {
        int operand = in.operand(at, i);
        readsScc |= i >= results && operand == program.scc;
        for (int r = Operand.index(operand), end = registersEnd(operand); r < end; r++) {
          if (i >= results) {
            reads[r]++;
          } else {
            rewritten[r] |= writers[r] == NOWHERE ? 0 : 1;
            writers[r] = at;
          }
        }
      }
      if (readsScc) {
        conditions[sccWriter] = 1;
      }
    }
    lastWriter.fill(program.registerCount(), NOWHERE);
    findOrderedRegisters(in);
  }

  /**
   * The accesses to a rewritten register keep their order. So do those to the values that are
   * copied to and from it, or their lives would overlap and the copies would have to stay.
   */
  private void findOrderedRegisters(InstructionList in) {
    int[] partners = orderedWith.fill(program.registerCount(), 0);
    for (int register = Operand.FIRST_VIRTUAL; register < program.registerCount(); register++) {
      partners[register] = isRewritten.get(register) * register;
    }
    for (int at = 0; at < in.size(); at++) {
      if (in.opcode(at) == InstructionList.COPY && Operand.isVirtual(in.operand(at, 1))) {
        int to = Operand.index(in.operand(at, 0));
        int from = Operand.index(in.operand(at, 1));
        if (isRewritten.get(to) != isRewritten.get(from)) {
          partners[isRewritten.get(to) != 0 ? from : to] = isRewritten.get(to) != 0 ? to : from;
        }
      }
    }
  }

  /** One past the last register of an operand; not past its index if it is none. */
  private static int registersEnd(int operand) {
    return Operand.isRegister(operand) ? Operand.index(operand) + Operand.dwords(operand) : 0;
  }

  private boolean isBoundary(InstructionList in, int at) {
    if (in.opcode(at) < 0) {
      return in.opcode(at) != InstructionList.COPY;
    }
    for (int i = in.resultCount(at) - 1; i >= 0; i--) {
      if (in.operand(at, i) == program.exec) {
        return true;
      }
    }
    return in.isIn(
        at,
        InstructionClass.FENCE | InstructionClass.COUNTER_WAIT | InstructionClass.NO_FALL_THROUGH);
  }

  private void scheduleRegion(InstructionList in, int start, int end) {
    lastCondition = NOWHERE;
    lastVectorMemory = NOWHERE;
    lastSharedMemory = NOWHERE;
    head = start;
    for (int next = start; head < end; ) {
      for (; next < end && next < head + WINDOW; next++) {
        admit(in, next);
      }
      int chosen = choose();
      issue(in, chosen);
      release(in, chosen);
      head =
          unissued == 0
              ? next
              : head + Long.numberOfTrailingZeros(Long.rotateRight(unissued, head));
    }
  }

  /** The window's bit for an earlier instruction, or 0 if that has been issued. */
  private long bitOf(int at) {
    return at >= head ? unissued & 1L << at : 0;
  }

  private void admit(InstructionList in, int at) {
    long own = 1L << at;
    long before = 0;
    int results = in.resultCount(at);
    for (int i = in.operandCount(at) - 1; i >= 0; i--) {
      int operand = in.operand(at, i);
      before |= operand == program.scc ? orderScc(at, i < results) : 0;
      for (int r = Operand.index(operand),
              end = Operand.isVirtual(operand) ? registersEnd(operand) : 0;
          r < end;
          r++) {
        int partner = orderedWith.get(r);
        before |= bitOf(lastWriter.get(r)) | bitOf(lastWriter.get(partner));
        if (i < results) {
          lastWriter.set(r, at);
        }
        if (partner != 0) {
          lastWriter.set(partner, at);
        }
      }
    }
    if (in.isIn(at, VECTOR_MEMORY)) {
      before |= bitOf(lastVectorMemory);
      lastVectorMemory = at;
    } else if (in.isIn(at, InstructionClass.SHARED_MEMORY)) {
      before |= bitOf(lastSharedMemory);
      lastSharedMemory = at;
    }
    before &= ~own;
    waitsFor[at % WINDOW] = before;
    holdsBack[at % WINDOW] = 0;
    for (long left = before; left != 0; left &= left - 1) {
      holdsBack[Long.numberOfTrailingZeros(left)] |= own;
    }
    unissued |= own;
    loads |= results > 0 && in.isIn(at, LOADS) ? own : 0;
    if (before == 0) {
      makeReady(in, at);
    }
  }

  /** Writes of SCC that nothing reads may pass each other, but not a condition or its readers. */
  private long orderScc(int at, boolean writes) {
    long before = bitOf(lastCondition);
    if (!writes) {
      sccReaders |= 1L << at;
      return before;
    }
    before |= sccReaders;
    if (setsCondition.get(at) != 0) {
      before |= sccWriters;
      lastCondition = at;
    }
    sccWriters |= 1L << at;
    return before;
  }

  private void makeReady(InstructionList in, int at) {
    ready |= 1L << at;
    operandsReadyAt[at % WINDOW] = inputsReadyAt(in, at);
  }

  private int inputsReadyAt(InstructionList in, int at) {
    int time = 0;
    for (int i = in.resultCount(at); i < in.operandCount(at); i++) {
      int operand = in.operand(at, i);
      for (int r = Operand.index(operand), end = registersEnd(operand); r < end; r++) {
        time = Math.max(time, readyAt.get(r));
      }
    }
    return time;
  }

  /** A load that can start, or else the first instruction that need not stall, or stalls least. */
  private int choose() {
    if (pressure[Program.VECTOR] >= limits[Program.VECTOR]
        || pressure[Program.SCALAR] >= limits[Program.SCALAR]) {
      return head;
    }
    int best = NOWHERE;
    int bestTime = Integer.MAX_VALUE;
    for (long left = Long.rotateRight(ready & loads, head); left != 0; left &= left - 1) {
      int at = head + Long.numberOfTrailingZeros(left);
      if (operandsReadyAt[at % WINDOW] <= cycle) {
        return at;
      }
    }
    for (long left = Long.rotateRight(ready, head);
        left != 0 && bestTime > cycle;
        left &= left - 1) {
      int at = head + Long.numberOfTrailingZeros(left);
      if (operandsReadyAt[at % WINDOW] < bestTime) {
        best = at;
        bestTime = operandsReadyAt[at % WINDOW];
      }
    }
    return best;
  }

  private void issue(InstructionList in, int at) {
    program.code().addFrom(in, at);
    int start = inputsReadyAt(in, at);
    // Most copies disappear, and take no time.
    boolean isReal = in.opcode(at) >= 0;
    cycle = isReal ? Math.max(cycle, start) + 1 : cycle;
    int done = isReal ? cycle - 1 + latencies.of(in.opcode(at)) : start;
    int results = in.resultCount(at);
    for (int i = in.operandCount(at) - 1; i >= 0; i--) {
      int operand = in.operand(at, i);
      for (int r = Operand.index(operand), end = registersEnd(operand); r < end; r++) {
        if (i < results) {
          readyAt.set(r, done);
        } else {
          readsLeft.set(r, readsLeft.get(r) - 1);
        }
        if (r >= Operand.FIRST_VIRTUAL && isRewritten.get(r) == 0) {
          pressure[program.file(r)] +=
              i < results ? Integer.signum(readsLeft.get(r)) : readsLeft.get(r) == 0 ? -1 : 0;
        }
      }
    }
  }

  private void release(InstructionList in, int at) {
    long others = ~(1L << at);
    unissued &= others;
    ready &= others;
    loads &= others;
    sccWriters &= others;
    sccReaders &= others;
    for (long left = holdsBack[at % WINDOW]; left != 0; left &= left - 1) {
      int slot = Long.numberOfTrailingZeros(left);
      waitsFor[slot] &= others;
      if (waitsFor[slot] == 0) {
        makeReady(in, head + Math.floorMod(slot - head, WINDOW));
      }
    }
  }
}
