package dev.wavesmith.compiler.allocate;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.MachineEmitter;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.LimitException;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.Roles;

/** Replaces virtual registers by physical ones, spilling until they fit. */
public final class RegisterAllocator {
  /** Registers kept free for reloads at first; each further attempt doubles it. */
  private static final int FIRST_SLACK = 6;

  /** What the allocated code needs. */
  public record Usage(int sgprs, int vgprs, int scratchBytes, int spilledSgprs, int spilledVgprs) {}

  private final Program program;
  private final LiveRanges ranges;
  private final Webs webs;
  private final Assignment assignment;
  private final Spiller spiller;

  public RegisterAllocator(Program program, MachineEmitter emitter, Roles roles) {
    this.program = program;
    ranges = new LiveRanges(program);
    webs = new Webs(program, ranges);
    assignment = new Assignment(program, ranges, webs);
    spiller = new Spiller(program, emitter, roles, ranges);
  }

  /**
   * Allocates.
   *
   * @param invocations of a workgroup, all of whose waves must fit on the hardware at once
   * @param scratchBytes what the code uses already
   */
  public Usage allocate(int invocations, int scratchBytes, boolean check) {
    int[] limits = {program.parameters.sgprCount(), vgprLimit(invocations)};
    int[] slack = {FIRST_SLACK, FIRST_SLACK};
    spiller.start(scratchBytes);
    for (int full = tryToAssign(limits[Program.VECTOR]);
        full != Assignment.COMPLETE;
        full = tryToAssign(limits[Program.VECTOR])) {
      int available =
          limits[full]
              - (full == Program.VECTOR ? spiller.spilledSgprs() / program.hardware.waveSize() : 0);
      if (slack[full] > 2 * limits[full]) {
        throw new LimitException(
            "the shader keeps more values at once than registers and spills can hold");
      }
      spiller.spill(full, Math.max(0, available - slack[full]));
      slack[full] *= 2;
    }
    if (check) {
      new AllocationChecker(program, ranges.blocks, assignment::physical).check();
    }
    applyAssignment();
    return new Usage(
        assignment.usedCount(0, limits[Program.SCALAR]),
        assignment.usedCount(Operand.FIRST_VGPR, limits[Program.VECTOR]),
        spiller.scratchBytes(),
        spiller.spilledSgprs(),
        spiller.spilledVgprs());
  }

  private int vgprLimit(int invocations) {
    return program.occupancy.vgprs(program.occupancy.leastWaves(invocations));
  }

  private int tryToAssign(int vgprLimit) {
    ranges.analyze();
    webs.build();
    return assignment.assign(vgprLimit);
  }

  private void applyAssignment() {
    InstructionList code = program.code();
    for (int at = 0; at < code.size(); at++) {
      for (int i = code.opcode(at) == InstructionList.REMOVED ? -1 : code.operandCount(at) - 1;
          i > -1;
          i--) {
        int operand = code.operand(at, i);
        if (Operand.isVirtual(operand)) {
          code.setOperand(
              at, i, Operand.withIndex(operand, assignment.physical(Operand.index(operand))));
        }
      }
    }
  }
}
