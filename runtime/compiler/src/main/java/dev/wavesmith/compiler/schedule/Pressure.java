package dev.wavesmith.compiler.schedule;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Occupancy;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;

/**
 * Says whether an instruction may run early without costing waves. It starts from the registers
 * that the given order needs at each place, and corrects that as instructions move.
 */
final class Pressure {
  /** Some parts of a run of registers are free sooner than is counted here. */
  private static final int OVERESTIMATE_DIVISOR = 8;

  /** Loads leave these to the short moves that fill the stalls of the ALUs. */
  private static final int KEPT_FROM_LOADS = 2;

  private final Program program;
  private final Accesses accesses;
  private final Occupancy occupancy;

  /** By file: what is in use after each instruction. */
  private final IntList[] needs = {new IntList(), new IntList()};

  private final int[] limits = new int[2];

  /** By file: no place needs more than this. */
  private final int[] peaks = new int[2];

  /** By the first register of a variable. */
  private final IntList readsLeft = new IntList();

  private int regionEnd;

  Pressure(Program program, Accesses accesses) {
    this.program = program;
    this.accesses = accesses;
    occupancy = program.occupancy;
  }

  private int fileOf(int register) {
    return Math.min(Program.VECTOR, program.file(register));
  }

  private boolean counts(int register) {
    return register >= Operand.FIRST_VIRTUAL
        && !accesses.isCarrier(register)
        && accesses.death(firstOf(register)) > accesses.birth(register)
        && accesses.birth(register) >= 0;
  }

  private int firstOf(int register) {
    return Operand.index(program.variable(register));
  }

  /** Starts from the given order, and returns the waves that it leaves room for. */
  int measure(InstructionList in) {
    System.arraycopy(
        accesses.reads(),
        0,
        readsLeft.fill(program.registerCount(), 0),
        0,
        program.registerCount());
    needs[Program.SCALAR].fill(in.size(), 0);
    needs[Program.VECTOR].fill(in.size(), 0);
    for (int register = Operand.FIRST_VIRTUAL; register < program.registerCount(); register++) {
      if (counts(register)) {
        int[] change = needs[fileOf(register)].array();
        change[accesses.birth(register)]++;
        change[accesses.death(firstOf(register))]--;
      }
    }
    for (int file = Program.SCALAR; file <= Program.VECTOR; file++) {
      int[] need = needs[file].array();
      int most = need[0];
      for (int at = 1; at < in.size(); at++) {
        need[at] += need[at - 1];
        most = Math.max(most, need[at]);
      }
      peaks[file] = most;
    }
    return occupancy.waves(peaks[Program.VECTOR] - peaks[Program.VECTOR] / OVERESTIMATE_DIVISOR);
  }

  void keepRoomFor(int waves) {
    limits[Program.SCALAR] = occupancy.affordable(Program.SCALAR, 0);
    limits[Program.VECTOR] = occupancy.vectorValues(waves);
  }

  void startRegion(int end) {
    regionEnd = end;
  }

  /** Whether an instruction may pass those from {@code head} on. */
  boolean allows(InstructionList in, int head, int at, boolean isForLoad) {
    int result = in.resultCount(at) == 0 ? Operand.OFF : in.operand(at, 0);
    if (!Operand.isVirtual(result)) {
      return true;
    }
    int file = fileOf(Operand.index(result));
    int limit = limits[file] + (isForLoad ? 0 : KEPT_FROM_LOADS);
    int room = limit - Operand.dwords(result);
    if (peaks[file] <= room) {
      return true;
    }
    room += freedBy(in, at, file);
    int[] need = needs[file].array();
    for (int place = head; place < at && room < limit; place++) {
      if (need[place] > room) {
        return false;
      }
    }
    return true;
  }

  private int freedBy(InstructionList in, int at, int file) {
    int freed = 0;
    for (int i = in.resultCount(at); i < in.operandCount(at); i++) {
      int operand = in.operand(at, i);
      if (Operand.isVirtual(operand)) {
        int first = firstOf(Operand.index(operand));
        boolean isLast = readsLeft.get(first) == Operand.dwords(operand) && diesHere(first);
        freed += isLast && fileOf(first) == file ? Operand.dwords(program.variable(first)) : 0;
      }
    }
    return freed;
  }

  private boolean diesHere(int register) {
    return accesses.death(register) < regionEnd && counts(register);
  }

  /** Notes a write by an instruction that runs before the one at {@code head}, or is that one. */
  void write(int register, int head) {
    if (accesses.birth(register) > head && counts(register)) {
      int file = fileOf(register);
      int[] need = needs[file].array();
      int most = peaks[file];
      for (int place = head, end = accesses.birth(register); place < end; place++) {
        most = Math.max(most, ++need[place]);
      }
      peaks[file] = most;
    }
  }

  void read(int register, int head) {
    int first = firstOf(register);
    if (--readsLeft.array()[first] == 0 && accesses.death(first) > head && diesHere(first)) {
      int[] need = needs[fileOf(first)].array();
      int dwords = Operand.dwords(program.variable(first));
      for (int place = head, end = accesses.death(first); place < end; place++) {
        need[place] -= dwords;
      }
    }
  }
}
