package dev.wavesmith.compiler.finish;

import dev.wavesmith.compiler.machine.BackEdges;
import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.MachineEmitter;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.hazard.Hazard;
import dev.wavesmith.core.hazard.HazardMatcher;
import dev.wavesmith.core.hazard.Issued;
import dev.wavesmith.core.hazard.Sequences;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts a hazard's fix before each instruction that would complete it on some path.
 *
 * <p>A label collects the hazards that have begun on the ways to it. Where a branch back brings new
 * ones, its whole nest of loops is done again; after a few rounds the worst is assumed at the top
 * of each loop, so the time stays linear.
 */
public final class HazardFixer {
  private static final int EXACT_ROUNDS = 5;

  private final Program program;
  private final MachineEmitter emitter;
  private final HazardMatcher matcher;
  private final List<Hazard> hazards;
  private final Sequences begun = new Sequences();
  private final Issued current;

  private final BackEdges backEdges = new BackEdges();

  /** By label: what has begun there. */
  private final List<Sequences> arriving = new ArrayList<>();

  /** The hazards for whose first and last steps the program has instructions. */
  private long possible;

  /** The size of the output just after the latest fix. */
  private int afterFix;

  public HazardFixer(Program program, MachineEmitter emitter) {
    this.program = program;
    this.emitter = emitter;
    matcher = new HazardMatcher(program.hardware);
    hazards = program.hardware.hazards();
    current = new Issued(0, program.hardware.instructions().get(0));
  }

  public void fix() {
    if (hazards.isEmpty() || !survey(program.code())) {
      return;
    }
    InstructionList in = program.takeCode();
    backEdges.find(in, program.labelCount());
    while (arriving.size() < program.labelCount()) {
      arriving.add(new Sequences());
    }
    for (int label = 0; label < program.labelCount(); label++) {
      arriving.get(label).clear();
    }
    begun.clear();
    afterFix = -1;
    for (int at = 0; at < in.size(); at++) {
      if (backEdges.loopEnd(in, at) != BackEdges.NO_LOOP) {
        at = loops(in, at);
      } else {
        copy(in, at);
      }
    }
  }

  /** Finds the possible hazards, and returns whether there are any. */
  private boolean survey(InstructionList in) {
    long starts = 0;
    long ends = 0;
    for (int at = 0; at < in.size(); at++) {
      int opcode = program.tableOpcode(in, at);
      if (opcode >= 0) {
        starts |= matcher.mayStart(opcode);
        ends |= matcher.mayComplete(opcode);
      }
    }
    possible = starts & ends;
    return possible != 0;
  }

  /** Does a loop and all that overlap it, and returns their last position. */
  private int loops(InstructionList in, int top) {
    int start = program.code().size();
    int end = top;
    boolean isSettled = false;
    for (int round = 0; !isSettled; round++) {
      program.code().truncate(start);
      afterFix = -1;
      isSettled = true;
      for (int at = top; at <= end; at++) {
        int loopEnd = backEdges.loopEnd(in, at);
        end = Math.max(end, loopEnd);
        if (loopEnd != BackEdges.NO_LOOP && round == EXACT_ROUNDS) {
          matcher.assumeWorst(begun, possible);
        }
        isSettled &= !copy(in, at) || round == EXACT_ROUNDS;
      }
      if (!isSettled) {
        begun.clear();
      }
    }
    return end;
  }

  /** Returns whether the instruction takes new hazards back to the top of a loop. */
  private boolean copy(InstructionList in, int at) {
    int opcode = program.tableOpcode(in, at);
    boolean isNews = false;
    if (opcode == InstructionList.LABEL) {
      Sequences there = arriving.get(in.label(at));
      there.addAll(begun);
      begun.addAll(there);
    } else if (opcode < 0) {
      isNews = arriving.get(in.label(at)).addAll(begun) && backEdges.goesBack(in, at);
      if (opcode == InstructionList.GO_TO) {
        begun.clear();
      }
    } else if (!begun.isEmpty() || (matcher.mayStart(opcode) & possible) != 0) {
      current.restart(opcode, in.info(at));
      for (int i = 0; i < in.operandCount(at); i++) {
        int operand = in.operand(at, i);
        current.setOperand(i, operand, Operand.isConstant(operand) ? program.bits(operand) : 0);
      }
      makeSafe(current, HazardMatcher.ALL);
    }
    program.code().addFrom(in, at);
    return isNews;
  }

  /** Emits the fixes that an instruction needs, for some hazards, and lets it run. */
  private void makeSafe(Issued instruction, long among) {
    int hazard;
    while ((hazard = matcher.completed(begun, instruction, among)) != HazardMatcher.NONE) {
      emitFix(hazard, among);
    }
    matcher.issue(begun, instruction, possible);
  }

  private void emitFix(int hazard, long among) {
    Hazard.Fix fix = hazards.get(hazard).fix();
    InstructionInfo info = program.hardware.instructions().get(fix.opcode());
    Issued issued = new Issued(fix.opcode(), info);
    int[] operands = new int[info.operandCount()];
    for (int i = 0; i < operands.length; i++) {
      int variable = fix.variables().get(i);
      operands[i] =
          variable == Hazard.NO_VARIABLE
              ? program.constant(fix.values().get(i), 1)
              : Operand.register(matcher.register(hazard, variable), 1);
      issued.setOperand(i, operands[i], fix.values().get(i));
    }
    // A fix that has registers can itself complete another hazard.
    makeSafe(issued, among & ~(1L << hazard));
    emitter.madeBy(program.hardware.counters().size() + hazard);
    InstructionList out = program.code();
    if (afterFix != out.size() || !joinLastFix(hazard, operands)) {
      out.add(fix.opcode(), emitter.origin(), operands, 0, operands.length);
    }
    afterFix = out.size();
  }

  /** Lengthens the fix just before, or sets an operand in which that one does not wait. */
  private boolean joinLastFix(int hazard, int[] operands) {
    InstructionList out = program.code();
    int last = out.size() - 1;
    Hazard.Fix fix = hazards.get(hazard).fix();
    Hazard.Value asked = fix.asked();
    if (out.opcode(last) != fix.opcode() || asked == null) {
      return false;
    }
    int index = out.info(last).operandIndex(asked.operand());
    long before = program.bits(out.operand(last, index));
    long own = program.bits(operands[index]);
    long joined = asked.test() == Hazard.Test.PLUS ? before + 1 + own : own;
    if (asked.test() == Hazard.Test.PLUS
        ? joined > asked.number()
        : before != Bits.ones(out.info(last).width(index))) {
      return false;
    }
    out.setOperand(last, index, program.constant(joined, 1));
    return true;
  }
}
