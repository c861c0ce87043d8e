package dev.wavesmith.compiler.finish;

import dev.wavesmith.compiler.machine.BackEdges;
import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.MachineEmitter;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.Arrays;
import java.util.List;

/**
 * Waits on the counters before a register that a load will write is touched, and merges in the
 * waits that fences ask for. No load stays in flight around a loop, so one pass is enough.
 */
public final class WaitInserter {
  private static final int NO_STATE = -1;

  /** A wait also covers this many following instructions, which would otherwise each need one. */
  private static final int LOOK_AHEAD = 3;

  private final Program program;
  private final MachineEmitter emitter;
  private final Scoreboard board;
  private final List<String> counterNames;

  /** The instructions that wait, and for each of their operands its counter, or -1. */
  private final IntList waitOpcodes = new IntList();

  private final int[][] countersOf;

  /** For each of {@link #waitOpcodes}: its counters, a bit each. */
  private final IntList waitCounters = new IntList();

  private final int countedClasses;
  private final int[] counts;

  /** By label: where the latest state saved for it starts; each is preceded by the one before. */
  private final IntList savedFor = new IntList();

  private final IntList saved = new IntList();
  private final BackEdges loops = new BackEdges();

  public WaitInserter(Program program, MachineEmitter emitter) {
    this.program = program;
    this.emitter = emitter;
    board = new Scoreboard(program.hardware);
    counterNames = program.hardware.counters().stream().map(counter -> counter.name()).toList();
    counts = new int[counterNames.size()];
    countedClasses =
        board.queues.stream().mapToInt(Hardware.Queue::classes).reduce(0, (a, b) -> a | b);
    List<InstructionInfo> infos = program.hardware.instructions();
    countersOf = new int[infos.size()][];
    for (int opcode = 0; opcode < infos.size(); opcode++) {
      InstructionInfo info = infos.get(opcode);
      if (info.isIn(InstructionClass.COUNTER_WAIT)) {
        countersOf[opcode] = new int[info.operandCount()];
        Arrays.setAll(
            countersOf[opcode], operand -> counterNames.indexOf(info.operandName(operand)));
        offerWait(opcode, info);
      }
    }
  }

  private void offerWait(int opcode, InstructionInfo info) {
    int counters = 0;
    for (int i = 0; i < info.operandCount(); i++) {
      if (!info.has(i, InstructionInfo.IMMEDIATE)) {
        return;
      }
      counters |= countersOf[opcode][i] < 0 ? 0 : 1 << countersOf[opcode][i];
    }
    waitOpcodes.add(opcode);
    waitCounters.add(counters);
  }

  public void insert() {
    InstructionList in = program.takeCode();
    loops.find(in, program.labelCount());
    board.clear();
    saved.clear();
    savedFor.fill(program.labelCount(), NO_STATE);
    Arrays.fill(counts, Scoreboard.ANY_COUNT);
    for (int at = 0; at < in.size(); at++) {
      step(in, at);
    }
  }

  private void step(InstructionList in, int at) {
    int opcode = in.opcode(at);
    if (opcode == InstructionList.LABEL) {
      label(in, at);
    } else if (InstructionList.isBranch(opcode)) {
      branch(in, at);
    } else if (in.isIn(at, InstructionClass.COUNTER_WAIT)) {
      requestedWait(in, at);
    } else {
      instruction(in, at);
    }
  }

  private void label(InstructionList in, int at) {
    int label = in.label(at);
    boolean isLoopTop = loops.loopEnd(in, at) != BackEdges.NO_LOOP;
    if (isLoopTop) {
      board.requireAllRegisters(counts);
    }
    emitWaits();
    program.code().addFrom(in, at);
    for (int state = savedFor.get(label); state != NO_STATE; state = saved.get(state - 1)) {
      board.join(saved, state);
    }
    if (isLoopTop) {
      board.assumeBusy();
    }
  }

  private void branch(InstructionList in, int at) {
    int label = in.label(at);
    if (loops.goesBack(in, at)) {
      board.requireAllRegisters(counts);
    }
    emitWaits();
    program.code().addFrom(in, at);
    if (!loops.goesBack(in, at)) {
      savedFor.set(label, saved.add(savedFor.get(label)) + 1);
      board.save(saved);
    }
    if (in.opcode(at) == InstructionList.GO_TO) {
      board.clear();
    }
  }

  private void requestedWait(InstructionList in, int at) {
    int[] counters = countersOf[in.opcode(at)];
    for (int i = 0; i < counters.length; i++) {
      long most = Bits.ones(in.info(at).width(i));
      long count = program.bits(in.operand(at, i)) & most;
      if (counters[i] >= 0 && count < most) {
        counts[counters[i]] = Math.min(counts[counters[i]], (int) count);
      }
    }
  }

  private void instruction(InstructionList in, int at) {
    requireOperands(in, at);
    if (needsWait()) {
      for (int next = at + 1;
          next <= at + LOOK_AHEAD
              && next < in.size()
              && in.opcode(next) >= 0
              && !in.isIn(next - 1, countedClasses);
          next++) {
        tightenFor(in, next);
      }
      emitWaits();
    }
    program.code().addFrom(in, at);
    for (int queue = 0; in.isIn(at, countedClasses) && queue < board.queues.size(); queue++) {
      if (board.queues.get(queue).takes(in.info(at))) {
        board.issue(queue);
        for (int i = 0; i < in.resultCount(at); i++) {
          for (int d = 0; d < Operand.dwords(in.operand(at, i)); d++) {
            board.expect(Operand.index(in.operand(at, i)) + d, queue);
          }
        }
      }
    }
  }

  /** Lowers the counts that are waited for anyway, so that a later instruction needs no wait. */
  private void tightenFor(InstructionList in, int at) {
    int unaffected = 0;
    for (int counter = 0; counter < counts.length; counter++) {
      unaffected |= counts[counter] == Scoreboard.ANY_COUNT ? 1 << counter : 0;
    }
    requireOperands(in, at);
    for (int counter = 0; counter < counts.length; counter++) {
      counts[counter] = (unaffected >> counter & 1) != 0 ? Scoreboard.ANY_COUNT : counts[counter];
    }
  }

  private void requireOperands(InstructionList in, int at) {
    for (int i = 0; i < in.operandCount(at); i++) {
      int operand = in.operand(at, i);
      for (int d = Operand.isRegister(operand) ? Operand.dwords(operand) - 1 : -1; d > -1; d--) {
        board.require(Operand.index(operand) + d, counts);
      }
    }
  }

  private boolean needsWait() {
    for (int count : counts) {
      if (count != Scoreboard.ANY_COUNT) {
        return true;
      }
    }
    return false;
  }

  private void emitWaits() {
    int needed = 0;
    for (int counter = 0; counter < counts.length; counter++) {
      if (counts[counter] != Scoreboard.ANY_COUNT && board.isAffected(counter, counts[counter])) {
        needed |= 1 << counter;
      }
    }
    while (needed != 0) {
      int wait = bestWait(needed);
      emitWait(waitOpcodes.get(wait), needed);
      needed &= ~waitCounters.get(wait);
    }
    Arrays.fill(counts, Scoreboard.ANY_COUNT);
  }

  /** The wait that has the most of some counters, and of those the one with the fewest others. */
  private int bestWait(int needed) {
    int best = 0;
    int bestScore = 0;
    for (int wait = 0; wait < waitOpcodes.size(); wait++) {
      int own = waitCounters.get(wait);
      int score = Integer.SIZE * Integer.bitCount(own & needed) - Integer.bitCount(own);
      if (score > bestScore) {
        best = wait;
        bestScore = score;
      }
    }
    if (bestScore == 0) {
      throw new IllegalStateException("a counter has no wait with only immediate operands");
    }
    return best;
  }

  private void emitWait(int opcode, int needed) {
    InstructionInfo info = program.hardware.instructions().get(opcode);
    int[] inputs = new int[info.operandCount()];
    for (int i = 0; i < inputs.length; i++) {
      int counter = countersOf[opcode][i];
      int count = (int) Bits.ones(info.width(i));
      if (counter >= 0 && (needed >> counter & 1) != 0) {
        // The largest value means "do not wait", so an older load is waited for with one less.
        count = Math.min(counts[counter], count - 1);
        board.await(counter, count);
        emitter.madeBy(counter);
      }
      inputs[i] = program.constant(count, 1);
    }
    emitter.emit(opcode, inputs);
  }
}
