package dev.wavesmith.compiler.finish;

import static dev.wavesmith.compiler.machine.InstructionList.COPY;
import static dev.wavesmith.compiler.machine.InstructionList.DEFINE;
import static dev.wavesmith.compiler.machine.InstructionList.GO_TO;
import static dev.wavesmith.compiler.machine.InstructionList.IF_NO_LANES;
import static dev.wavesmith.compiler.machine.InstructionList.LABEL;
import static dev.wavesmith.compiler.machine.InstructionList.REMOVED;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.InstructionClass;
import dev.wavesmith.generated.machine.Roles;

/** After allocation: makes instructions of the copies that remain, and drops needless branches. */
public final class PseudoLowering {
  /** Running this many instructions without a lane is no slower than branching over them. */
  private static final int MAX_UNSKIPPED = 8;

  /** These are slow or unsafe without a lane. */
  private static final int WORTH_SKIPPING =
      InstructionClass.SCALAR_LOAD
          | InstructionClass.VECTOR_LOAD
          | InstructionClass.SAMPLED_LOAD
          | InstructionClass.FENCE
          | InstructionClass.COUNTER_WAIT;

  private final Program program;
  private final Roles roles;
  private final RepeatedCopies repeatedCopies;
  private final IntList isTarget = new IntList();

  public PseudoLowering(Program program, Roles roles) {
    this.program = program;
    this.roles = roles;
    repeatedCopies = new RepeatedCopies(program);
  }

  public void lower() {
    InstructionList in = program.takeCode();
    dropIdle(in);
    isTarget.fill(program.labelCount(), 0);
    dropNeedlessBranches(in);
    repeatedCopies.remove(in, isTarget);
    for (int at = 0; at < in.size(); at++) {
      lower(in, at);
    }
  }

  private static void dropIdle(InstructionList in) {
    for (int at = 0; at < in.size(); at++) {
      if (in.opcode(at) == DEFINE
          || (in.opcode(at) == COPY && in.operand(at, 0) == in.operand(at, 1))) {
        in.setOpcode(at, REMOVED);
      }
    }
  }

  /** From the end, so that a branch over nothing but dropped branches goes too. */
  private void dropNeedlessBranches(InstructionList in) {
    for (int at = in.size() - 1; at > -1; at--) {
      if (InstructionList.isBranch(in.opcode(at)) && isNeedless(in, at)) {
        in.setOpcode(at, REMOVED);
      } else if (InstructionList.isBranch(in.opcode(at))) {
        isTarget.set(in.label(at), 1);
      }
    }
  }

  private void lower(InstructionList in, int at) {
    int opcode = in.opcode(at);
    if (opcode == COPY) {
      if (copyPair(in, at)) {
        in.setOpcode(at + 1, REMOVED);
      } else {
        copy(in.operand(at, 0), in.operand(at, 1));
      }
      program.code().inheritLine(in.lines(), at);
    } else if (opcode != REMOVED && (opcode != LABEL || isTarget.get(in.label(at)) != 0)) {
      if (opcode < GO_TO) {
        invertOverJump(in, at);
      }
      program.code().addFrom(in, at);
    }
  }

  private boolean isNeedless(InstructionList in, int branch) {
    int allowed = in.opcode(branch) == IF_NO_LANES ? MAX_UNSKIPPED : 0;
    for (int at = branch + 1; at < in.size(); at++) {
      int opcode = in.opcode(at);
      if (opcode == LABEL && in.label(at) == in.label(branch)) {
        return true;
      } else if (opcode != LABEL
          && opcode != REMOVED
          && (allowed-- == 0
              || InstructionList.isBranch(opcode)
              || in.isIn(at, WORTH_SKIPPING)
              || in.writes(at, program.exec))) {
        return false;
      }
    }
    return false;
  }

  /** A branch over a jump becomes the opposite branch to where the jump goes. */
  private void invertOverJump(InstructionList in, int branch) {
    int jump = branch + 1;
    while (in.opcode(jump) == REMOVED
        || (in.opcode(jump) == LABEL && isTarget.get(in.label(jump)) == 0)) {
      jump++;
    }
    for (int at = jump + 1;
        in.opcode(jump) == GO_TO && (in.opcode(at) == LABEL || in.opcode(at) == REMOVED);
        at++) {
      if (in.opcode(at) == LABEL && in.label(at) == in.label(branch)) {
        in.setOpcode(branch, InstructionList.opposite(in.opcode(branch)));
        in.setLabel(branch, in.label(jump));
        in.setOpcode(jump, REMOVED);
      }
    }
  }

  /** Does this copy and the next in one instruction, if they fill an aligned pair of scalars. */
  private boolean copyPair(InstructionList in, int at) {
    int low = in.operand(at, 0);
    int source = in.operand(at, 1);
    if (in.opcode(at + 1) != COPY || !isScalarPair(low, in.operand(at + 1, 0))) {
      return false;
    }
    int nextSource = in.operand(at + 1, 1);
    int pair = Operand.register(Operand.index(low), 2);
    if (isScalarPair(source, nextSource)) {
      roles.copyScalarPair(pair, Operand.register(Operand.index(source), 2));
      return true;
    }
    // The masks of no lane and of every lane.
    boolean isUniformBits =
        Operand.isConstant(source)
            && Operand.isConstant(nextSource)
            && program.bits(source) == program.bits(nextSource)
            && program.bits(source) == program.bits(source) >> 1;
    if (isUniformBits) {
      roles.copyScalarPair(pair, program.constant(program.bits(source), 2));
    }
    return isUniformBits;
  }

  private boolean isScalarPair(int low, int high) {
    return Operand.isRegister(low)
        && !program.isInVgprs(low)
        && Operand.index(low) % 2 == 0
        && high == low + 1;
  }

  private void copy(int destination, int source) {
    if (program.isInVgprs(destination)) {
      roles.copyVector(destination, source);
    } else if (program.isInVgprs(source)) {
      roles.copyToScalar(destination, source);
    } else {
      roles.copyScalar(destination, source);
    }
  }
}
