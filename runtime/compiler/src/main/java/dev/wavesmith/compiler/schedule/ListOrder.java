package dev.wavesmith.compiler.schedule;

import dev.wavesmith.compiler.machine.DualFormat;
import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Latencies;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.InstructionClass;

/**
 * Finds a new order for each piece of straight code. Loads go first, with all that they wait for,
 * and other work fills the stalls. Nothing moves further than the registers allow.
 */
final class ListOrder {
  private static final int NOWHERE = -1;
  private static final int FAR_LOADS =
      InstructionClass.VECTOR_LOAD | InstructionClass.SAMPLED_LOAD | InstructionClass.SCALAR_LOAD;

  // How soon an instruction should go, and how many others one of each rank may pass.
  private static final int ORDINARY = 0;
  private static final int FOR_SHARED_LOAD = 1;
  private static final int FOR_FAR_LOAD = 2;
  private static final int[] REACHES = {96, 192, 768};

  /** How many of a rank are tried when registers are short. */
  private static final int CANDIDATES = 3;

  /** Time counts half cycles, which is what an instruction takes that can issue with another. */
  private static final int SLOTS_A_CYCLE = 2;

  /** A loop is taken to run 8 rounds. */
  private static final int LOOP_WEIGHT_SHIFT = 3;

  private static final int MAX_WEIGHED_DEPTH = 4;

  private final Program program;
  private final Latencies latencies;
  private final Accesses accesses;
  private final Dependences dependences;
  private final Pressure pressure;
  private final Stalled stalled = new Stalled();

  /** By opcode. */
  private final int[] slots;

  private final IntList boundaries = new IntList();

  /** By register. */
  private final IntList readyAt = new IntList();

  // By position.
  private final IntList ranks = new IntList();
  private final IntList waitingFor = new IntList();
  private final IntList isIssued = new IntList();

  /** By rank: a bit for each instruction that can run now. */
  private final IntList[] runnable = {new IntList(), new IntList(), new IntList()};

  private final int[] runnableCounts = new int[runnable.length];

  /** The first instruction that has not been issued. */
  private int head;

  private int cycle;
  private boolean heldLoadsBack;
  private IntList order = new IntList();

  ListOrder(Program program, Accesses accesses, Pressure pressure) {
    this.program = program;
    this.accesses = accesses;
    this.pressure = pressure;
    latencies = program.latencies;
    dependences = new Dependences(program, accesses);
    slots = new int[program.dualOpcode];
    DualFormat pairs = program.pairs;
    for (int opcode = 0; opcode < slots.length; opcode++) {
      boolean isHalf = pairs != null && pairs.numberOf(opcode) != DualFormat.NO_NUMBER;
      slots[opcode] = isHalf ? 1 : SLOTS_A_CYCLE * latencies.issue(opcode);
    }
  }

  /** Finds what does not depend on the limit on registers. */
  void prepare(InstructionList in) {
    dependences.start(in);
    ranks.fill(in.size(), ORDINARY);
    boundaries.clear();
    for (int at = 0, start = 0; at <= in.size(); at++) {
      if (at == in.size() || isBoundary(in, at)) {
        boundaries.add(at);
        dependences.build(in, start, at);
        for (int after = at; after > start; after--) {
          rank(in, after - 1);
        }
        start = at + 1;
      }
    }
  }

  /** Lists the positions in their new order, and returns a guess at the time that they take. */
  long find(InstructionList in, IntList positions) {
    order = positions;
    order.clear();
    readyAt.fill(program.registerCount(), 0);
    isIssued.fill(in.size() + 1, 0);
    System.arraycopy(dependences.waitingFor(), 0, waitingFor.fill(in.size(), 0), 0, in.size());
    for (IntList bits : runnable) {
      bits.fill(in.size() / Integer.SIZE + 1, 0);
    }
    cycle = 0;
    heldLoadsBack = false;
    long time = 0;
    for (int i = 0, start = 0, depth = 0; i < boundaries.size(); i++) {
      int end = boundaries.get(i);
      int before = cycle;
      orderRegion(in, start, end);
      time += (long) (cycle - before) << (LOOP_WEIGHT_SHIFT * Math.min(depth, MAX_WEIGHED_DEPTH));
      if (end < in.size()) {
        issue(in, end);
        depth += accesses.startsLoop(end) ? 1 : accesses.endsLoop(end) ? -1 : 0;
      }
      start = end + 1;
    }
    return time;
  }

  /** Whether the last order would have started a load sooner, given more registers. */
  boolean heldLoadsBack() {
    return heldLoadsBack;
  }

  private boolean isBoundary(InstructionList in, int at) {
    return in.opcode(at) < 0 ? in.opcode(at) != InstructionList.COPY : program.isBoundary(in, at);
  }

  private void orderRegion(InstructionList in, int start, int end) {
    pressure.startRegion(end);
    int[] left = waitingFor.array();
    for (int at = start; at < end; at++) {
      if (left[at] == 0) {
        offer(in, at);
      }
    }
    for (head = start; head < end; ) {
      int chosen = choose(in, end);
      runnable[ranks.get(chosen)].array()[chosen / Integer.SIZE] &= ~(1 << chosen);
      runnableCounts[ranks.get(chosen)]--;
      issue(in, chosen);
      for (int edge = dependences.firstEdge(chosen);
          edge != Dependences.NO_EDGE;
          edge = dependences.nextEdge(edge)) {
        if (--left[dependences.follower(edge)] == 0) {
          offer(in, dependences.follower(edge));
        }
      }
      while (isIssued.get(head) != 0) {
        head++;
      }
    }
  }

  private void rank(InstructionList in, int at) {
    int rank =
        in.isIn(at, FAR_LOADS)
            ? FOR_FAR_LOAD
            : in.isIn(at, InstructionClass.SHARED_MEMORY) && in.resultCount(at) > 0
                ? FOR_SHARED_LOAD
                : ORDINARY;
    for (int edge = dependences.firstEdge(at);
        edge != Dependences.NO_EDGE;
        edge = dependences.nextEdge(edge)) {
      rank = Math.max(rank, ranks.get(dependences.follower(edge)));
    }
    ranks.set(at, rank);
  }

  /** Takes an instruction all of whose predecessors have been issued. */
  private void offer(InstructionList in, int at) {
    int time = in.opcode(at) < 0 ? 0 : in.latestOfInputs(at, readyAt.array());
    if (time > cycle) {
      stalled.add(at, time);
    } else {
      makeRunnable(at);
    }
  }

  private void makeRunnable(int at) {
    runnable[ranks.get(at)].array()[at / Integer.SIZE] |= 1 << at;
    runnableCounts[ranks.get(at)]++;
  }

  /** The head waits for nothing but time and always has room, so this ends. */
  private int choose(InstructionList in, int end) {
    for (; ; cycle = stalled.soonest()) {
      while (stalled.soonest() <= cycle) {
        makeRunnable(stalled.removeSoonest());
      }
      for (int rank = FOR_FAR_LOAD; rank >= ORDINARY; rank--) {
        int chosen =
            runnableCounts[rank] == 0
                ? NOWHERE
                : firstWithRoom(in, runnable[rank].array(), Math.min(end, head + REACHES[rank]));
        if (chosen != NOWHERE) {
          return chosen;
        }
      }
    }
  }

  private int firstWithRoom(InstructionList in, int[] bits, int end) {
    int tries = CANDIDATES;
    for (int word = head / Integer.SIZE; word * Integer.SIZE < end; word++) {
      for (int left = bits[word]; left != 0; left &= left - 1) {
        int at = word * Integer.SIZE + Integer.numberOfTrailingZeros(left);
        if (at == head
            || (!startsEdge(in, at) && pressure.allows(in, head, at, ranks.get(at) != ORDINARY))) {
          return at;
        }
        heldLoadsBack |= ranks.get(at) != ORDINARY;
        if (--tries == 0) {
          return NOWHERE;
        }
      }
    }
    return NOWHERE;
  }

  /** Whether it copies a value for a phi, which gains nothing from being early. */
  private boolean startsEdge(InstructionList in, int at) {
    return in.opcode(at) == InstructionList.COPY
        && ranks.get(at) == ORDINARY
        && accesses.isCarrier(Operand.index(in.operand(at, 0)));
  }

  private void issue(InstructionList in, int at) {
    order.add(at);
    isIssued.set(at, 1);
    // Most copies disappear, and take no time.
    int opcode = in.opcode(at);
    int done =
        opcode < 0
            ? in.latestOfInputs(at, readyAt.array())
            : cycle + SLOTS_A_CYCLE * latencies.of(opcode);
    cycle += opcode < 0 ? 0 : slots[opcode];
    int results = in.resultCount(at);
    for (int i = in.operandCount(at) - 1; i > -1; i--) {
      int operand = in.operand(at, i);
      for (int r = Operand.index(operand), end = Operand.end(operand); r < end; r++) {
        if (i < results) {
          readyAt.set(r, done);
          pressure.write(r, head);
        } else {
          pressure.read(r, head);
        }
      }
    }
  }
}
