package dev.wavesmith.compiler.allocate;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.MachineEmitter;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.Roles;
import java.util.Arrays;

/**
 * Takes variables out of a register file where it is crowded: each write stores the value and each
 * read loads it. Scalars go to lanes of whole-wave registers, and vectors to scratch memory.
 */
final class Spiller {
  private static final int NOT_SPILLED = -1;
  private static final int MAX_OPERANDS = 16;

  /** A variable that is live for less time than this gains nothing from a spill. */
  private static final int SHORTEST_LIFE = 6;

  /** What an access costs in each loop around it, as a shift, and the most loops that count. */
  private static final int LOOP_COST_SHIFT = 3;

  private static final int MAX_LOOP_DEPTH = 4;

  private final Program program;
  private final MachineEmitter emitter;
  private final Roles roles;
  private final LiveRanges ranges;
  private final Crowding crowding = new Crowding();
  private final IntList costs = new IntList();

  /** For each register: its lane among the carriers, or its offset in scratch memory. */
  private final IntList slots = new IntList();

  private final IntList carriers = new IntList();
  private final int[] operands = new int[MAX_OPERANDS];
  private int originalRegisters;
  private int spilledSgprs;
  private int spilledVgprs;
  private int scratchBytes;

  Spiller(Program program, MachineEmitter emitter, Roles roles, LiveRanges ranges) {
    this.program = program;
    this.emitter = emitter;
    this.roles = roles;
    this.ranges = ranges;
  }

  /** Starts on a program whose own scratch memory has this size. */
  void start(int usedScratchBytes) {
    originalRegisters = program.registerCount();
    spilledSgprs = 0;
    spilledVgprs = 0;
    scratchBytes = usedScratchBytes;
    carriers.clear();
  }

  int spilledSgprs() {
    return spilledSgprs;
  }

  int spilledVgprs() {
    return spilledVgprs;
  }

  int scratchBytes() {
    return scratchBytes;
  }

  /** Spills until at most {@code target} registers of a file are live at once, if it can. */
  void spill(int file, int target) {
    ranges.analyze();
    measureCrowding(file);
    int firstNewCarrier = carriers.size();
    slots.fill(program.registerCount(), NOT_SPILLED);
    for (long candidate : candidates(file)) {
      int variable = program.variable((int) candidate);
      if (crossesCrowd(variable, target)) {
        evict(variable);
      }
    }
    rewrite(firstNewCarrier);
  }

  private void measureCrowding(int file) {
    crowding.start(2 * program.code().size() + 1);
    for (int register = Operand.FIRST_VIRTUAL; register < program.registerCount(); register++) {
      if (program.file(register) == file) {
        count(register, 1);
      }
    }
  }

  private void count(int register, int change) {
    for (int segment = ranges.first(register);
        segment != LiveRanges.END;
        segment = ranges.next(segment)) {
      crowding.add(ranges.start(segment), ranges.end(segment), change);
    }
  }

  /**
   * The first registers of the variables that may be spilled, by their cost for the time gained.
   */
  private long[] candidates(int file) {
    measureCosts();
    long[] keys = new long[originalRegisters];
    int count = 0;
    for (int first = Operand.FIRST_VIRTUAL;
        first < originalRegisters;
        first += Operand.dwords(program.variable(first))) {
      long life = 0;
      long cost = 0;
      int dwords = Operand.dwords(program.variable(first));
      for (int register = first; register < first + dwords; register++) {
        cost += costs.get(register);
        for (int segment = ranges.first(register);
            segment != LiveRanges.END;
            segment = ranges.next(segment)) {
          life += ranges.end(segment) - ranges.start(segment);
        }
      }
      if (program.file(first) == file
          && program.fixedAt(first) < 0
          && life >= (long) SHORTEST_LIFE * dwords) {
        keys[count++] = (long) Float.floatToIntBits((float) cost / (float) life) << 32 | first;
      }
    }
    Arrays.sort(keys, 0, count);
    return Arrays.copyOf(keys, count);
  }

  private void measureCosts() {
    Blocks blocks = ranges.blocks;
    int[] depthChanges = new int[blocks.count() + 1];
    for (int block = 0; block < blocks.count(); block++) {
      for (int edge = blocks.firstEdge(block, Program.SCALAR);
          edge != Blocks.NO_EDGE;
          edge = blocks.nextEdge(edge)) {
        if (blocks.source(edge) >= block) {
          depthChanges[block]++;
          depthChanges[blocks.source(edge) + 1]--;
        }
      }
    }
    int[] cost = costs.fill(program.registerCount(), 0);
    InstructionList code = program.code();
    for (int block = 0, depth = 0; block < blocks.count(); block++) {
      depth += depthChanges[block];
      for (int at = blocks.start(block); at < blocks.end(block); at++) {
        for (int i = 0; i < code.operandCount(at); i++) {
          int operand = code.operand(at, i);
          for (int d = 0; Operand.isVirtual(operand) && d < Operand.dwords(operand); d++) {
            int register = Operand.index(operand) + d;
            cost[register] =
                Math.min(
                    Integer.MAX_VALUE / 2,
                    cost[register] + (1 << (LOOP_COST_SHIFT * Math.min(depth, MAX_LOOP_DEPTH))));
          }
        }
      }
    }
  }

  private boolean crossesCrowd(int variable, int target) {
    for (int d = 0; d < Operand.dwords(variable); d++) {
      for (int segment = ranges.first(Operand.index(variable) + d);
          segment != LiveRanges.END;
          segment = ranges.next(segment)) {
        if (crowding.exceeds(ranges.start(segment), ranges.end(segment), target)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Gives the variable its slots. */
  private void evict(int variable) {
    for (int d = 0; d < Operand.dwords(variable); d++) {
      int register = Operand.index(variable) + d;
      count(register, -1);
      if (program.file(register) != Program.SCALAR) {
        slots.set(register, scratchBytes);
        scratchBytes += Integer.BYTES;
        spilledVgprs++;
      } else {
        if (spilledSgprs % program.hardware.waveSize() == 0) {
          carriers.add(program.newVariable(Program.WHOLE_WAVE, 1));
        }
        slots.set(register, spilledSgprs++);
      }
    }
  }

  private void rewrite(int firstNewCarrier) {
    InstructionList in = program.takeCode();
    for (int at = 0; at < in.size(); at++) {
      if (in.opcode(at) != InstructionList.REMOVED) {
        rewrite(in, at);
        program.code().inheritLine(in.lines(), at);
      }
      for (int i = firstNewCarrier; at == 0 && i < carriers.size(); i++) {
        emitter.define(carriers.get(i));
      }
    }
  }

  private boolean isSpilled(int operand) {
    return Operand.isVirtual(operand)
        && Operand.index(operand) < slots.size()
        && slots.get(Operand.index(operand)) != NOT_SPILLED;
  }

  private void rewrite(InstructionList in, int at) {
    int results = in.resultCount(at);
    int count = in.operandCount(at);
    // Inputs go first, so that a result in the same register as one gets the same stand-in.
    for (int i = count - 1; i > -1; i--) {
      int operand = in.operand(at, i);
      operands[i] =
          isSpilled(operand) ? standIn(in, at, i) | (operand & Operand.MODIFIERS) : operand;
    }
    program.code().add(in.opcode(at), in.origin(at), operands, 0, count);
    for (int i = 0; i < results && in.opcode(at) != InstructionList.DEFINE; i++) {
      if (isSpilled(in.operand(at, i))) {
        transfer(in.operand(at, i), operands[i], true);
      }
    }
  }

  private int standIn(InstructionList in, int at, int index) {
    int operand = Operand.plain(in.operand(at, index));
    for (int later = index + 1; later < in.operandCount(at); later++) {
      if (Operand.plain(in.operand(at, later)) == operand) {
        return Operand.plain(operands[later]);
      }
    }
    int file = program.file(Operand.index(operand));
    // With all lanes on, a reload writes the lanes that others' values rest in.
    int result = in.operand(at, 0);
    boolean hasAllLanes =
        file == Program.VECTOR
            && Operand.isVirtual(result)
            && program.file(Operand.index(result)) == Program.WHOLE_WAVE;
    int standIn =
        program.newVariable(hasAllLanes ? Program.WHOLE_WAVE : file, Operand.dwords(operand));
    if (index >= in.resultCount(at)) {
      transfer(operand, standIn, false);
    }
    return standIn;
  }

  private void transfer(int spilled, int standIn, boolean stores) {
    int waveSize = program.hardware.waveSize();
    for (int d = 0; d < Operand.dwords(standIn); d++) {
      int slot = slots.get(Operand.index(spilled) + d);
      int register = emitter.part(standIn, d, 32);
      emitter.forget();
      if (program.isInVgprs(spilled) && stores) {
        roles.spillVector(register, slot);
      } else if (program.isInVgprs(spilled)) {
        roles.reloadVector(register, slot);
      } else if (stores) {
        roles.spillScalar(carriers.get(slot / waveSize), register, slot % waveSize);
      } else {
        roles.reloadScalar(register, carriers.get(slot / waveSize), slot % waveSize);
      }
    }
  }
}
