package dev.wavesmith.compiler.finish;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Latencies;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.InstructionClass;
import dev.wavesmith.generated.machine.Roles;
import java.util.Arrays;
import java.util.List;

/**
 * Adds the hints that change only timing: clauses, which issue a run of loads back to back, and
 * delays, which let other waves run while an ALU instruction would stall on an earlier one.
 */
public final class IssueHints {
  /** The ALUs that a delay can name. An instruction belongs to the first whose class it is in. */
  private static final List<String> UNITS = List.of("transcendental", "vector_alu", "scalar_alu");

  private static final int SCALAR_UNIT = UNITS.indexOf("scalar_alu");
  private static final int NO_UNIT = -1;
  private static final int NO_DELAY = -1;
  private static final int CLAUSE_LOADS =
      InstructionClass.SCALAR_LOAD | InstructionClass.VECTOR_LOAD | InstructionClass.SAMPLED_LOAD;

  /** The loads of one clause agree in each of these. */
  private static final int CLAUSE_KINDS =
      CLAUSE_LOADS | InstructionClass.BUFFER_MEMORY | InstructionClass.IMAGE_MEMORY;

  private final Program program;
  private final Roles roles;
  private final Latencies latencies;
  private final boolean hasClauses;
  private final boolean hasDelays;
  private final int[] unitClasses = new int[UNITS.size()];
  private final int[] codes = new int[UNITS.size()];
  private final int[] reaches = new int[UNITS.size()];
  private final int maxSkip;

  // By unit: the instructions issued, and how many of those are known to be done.
  private final int[] issued = new int[UNITS.size()];
  private final int[] done = new int[UNITS.size()];

  // By register, for its last write.
  private final int[] unitOf = new int[Operand.FIRST_VIRTUAL];
  private final int[] ticket = new int[Operand.FIRST_VIRTUAL];
  private final int[] readyAt = new int[Operand.FIRST_VIRTUAL];

  private int cycle;

  /** The last delay, if it can still take a second one, and the code that it has. */
  private int openDelay;

  private int openCode;

  public IssueHints(Program program, Roles roles) {
    this.program = program;
    this.roles = roles;
    latencies = program.latencies;
    hasClauses = program.hardware.features().contains("memory_clauses");
    hasDelays = program.hardware.features().contains("alu_delay");
    for (int unit = 0; hasDelays && unit < UNITS.size(); unit++) {
      unitClasses[unit] = 1 << InstructionClass.NAMES.indexOf(UNITS.get(unit));
      codes[unit] = program.hardware.entry("delay_code", UNITS.get(unit));
      reaches[unit] = program.hardware.entry("delay_reach", UNITS.get(unit));
    }
    maxSkip = hasDelays ? program.hardware.entry("delay_reach", "skip") : 0;
  }

  public void insert() {
    InstructionList in = program.takeCode();
    Arrays.fill(readyAt, 0);
    Arrays.fill(issued, 0);
    Arrays.fill(done, 0);
    cycle = 0;
    openDelay = NO_DELAY;
    for (int at = 0, clauseEnd = 0; at < in.size(); at++) {
      if (hasClauses && at >= clauseEnd && in.isIn(at, CLAUSE_LOADS)) {
        clauseEnd = clauseEnd(in, at);
        if (clauseEnd - at > 1) {
          roles.startClause(clauseEnd - at);
        }
      }
      int unit = unit(in, at);
      if (unit != NO_UNIT) {
        delayFor(in, at);
      }
      program.code().addFrom(in, at);
      record(in, at, unit);
    }
  }

  private int clauseEnd(InstructionList in, int start) {
    int end = start;
    while (end - start < program.parameters.maxClause() && isSameKindOfLoad(in, start, end)) {
      end++;
    }
    return end;
  }

  private static boolean isSameKindOfLoad(InstructionList in, int a, int b) {
    return in.isIn(b, CLAUSE_LOADS)
        && !in.isIn(b, InstructionClass.STORE)
        && in.info(a).agreesIn(CLAUSE_KINDS, in.info(b));
  }

  private int unit(InstructionList in, int at) {
    for (int unit = 0; unit < unitClasses.length; unit++) {
      if (in.isIn(at, unitClasses[unit])) {
        return unit;
      }
    }
    return NO_UNIT;
  }

  /** Names the input that arrives last, if the instruction would stall for it. */
  private void delayFor(InstructionList in, int at) {
    int latest = -1;
    for (int i = in.resultCount(at); i < in.operandCount(at); i++) {
      int operand = in.operand(at, i);
      for (int d = Operand.isRegister(operand) ? Operand.dwords(operand) - 1 : -1; d > -1; d--) {
        int register = Operand.index(operand) + d;
        // The scalar ALU waits for the vector ALUs in a way that lets other waves run anyway.
        boolean mayName =
            !in.isIn(at, InstructionClass.SCALAR_ALU) || unitOf[register] == SCALAR_UNIT;
        if (mayName
            && isOnItsWay(register)
            && (latest < 0 || readyAt[register] > readyAt[latest])) {
          latest = register;
        }
      }
    }
    if (latest >= 0) {
      int unit = unitOf[latest];
      addDelay(codes[unit] + issued[unit] - ticket[latest]);
      done[unit] = ticket[latest];
      cycle = readyAt[latest];
    }
  }

  private boolean isOnItsWay(int register) {
    int unit = unitOf[register];
    return readyAt[register] > cycle
        && ticket[register] > done[unit]
        && issued[unit] - ticket[register] < reaches[unit];
  }

  /** One hint holds two delays, if the second instruction is near enough to the first. */
  private void addDelay(int code) {
    InstructionList out = program.code();
    int end = out.size();
    int skip = end - openDelay - 1;
    if (openDelay == NO_DELAY || skip > maxSkip) {
      openDelay = end;
      openCode = code;
      roles.delayAlu(code, 0, 0);
      return;
    }
    roles.delayAlu(openCode, skip, code);
    for (int i = 0; i < out.operandCount(end); i++) {
      out.setOperand(openDelay, i, out.operand(end, i));
    }
    out.truncate(end);
    openDelay = NO_DELAY;
  }

  private void record(InstructionList in, int at, int unit) {
    cycle++;
    if (in.opcode(at) < 0) {
      openDelay = NO_DELAY;
    }
    // After a wait or a vector memory instruction, the vector ALUs have finished.
    if (in.isIn(
        at,
        InstructionClass.VECTOR_ALU_DRAIN
            | InstructionClass.VECTOR_LOAD
            | InstructionClass.SAMPLED_LOAD
            | InstructionClass.VECTOR_STORE
            | InstructionClass.SHARED_MEMORY
            | InstructionClass.COUNTER_WAIT)) {
      System.arraycopy(issued, 0, done, 0, issued.length);
    }
    if (unit != NO_UNIT) {
      issued[unit]++;
      for (int i = 0; i < in.resultCount(at); i++) {
        int operand = in.operand(at, i);
        for (int d = operand == program.scc ? -1 : Operand.dwords(operand) - 1; d > -1; d--) {
          int register = Operand.index(operand) + d;
          unitOf[register] = unit;
          ticket[register] = issued[unit];
          readyAt[register] = cycle - 1 + latencies.of(program.tableOpcode(in, at));
        }
      }
    }
  }
}
