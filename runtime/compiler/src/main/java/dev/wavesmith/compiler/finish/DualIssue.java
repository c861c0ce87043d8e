package dev.wavesmith.compiler.finish;

import dev.wavesmith.compiler.machine.DualFormat;
import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Latencies;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.Arrays;

/** Lets a vector instruction issue with a later one that need not wait, if their registers suit. */
public final class DualIssue {
  /** How many instructions after the first half may hold the second. */
  private static final int REACH = 12;

  private static final int BOUNDARIES =
      InstructionClass.FENCE | InstructionClass.COUNTER_WAIT | InstructionClass.NO_FALL_THROUGH;

  private final Program program;
  private final DualFormat format;
  private final Latencies latencies;
  private final int banks;
  private final int scalarSources;
  private final int shortMask;
  private final IntList canPair = new IntList();
  private final int[] pair = new int[DualFormat.OPCODES + 2];

  // By register: when its value arrives, and the first half whose search last saw it touched.
  private final int[] readyAt = new int[Operand.FIRST_VIRTUAL];
  private final int[] writtenFor = new int[Operand.FIRST_VIRTUAL];
  private final int[] readFor = new int[Operand.FIRST_VIRTUAL];
  private int cycle;

  public DualIssue(Program program) {
    this.program = program;
    format = new DualFormat(program);
    latencies = new Latencies(program.hardware);
    banks = program.hardware.entry("dual_limits", "banks");
    scalarSources = program.hardware.entry("dual_limits", "scalar_sources");
    shortMask = Operand.register(program.hardware.register("vcc"), program.maskDwords);
  }

  public void pair() {
    InstructionList in = program.takeCode();
    int[] isHalf = canPair.fill(in.size(), 0);
    for (int at = 0; at < in.size(); at++) {
      isHalf[at] = in.opcode(at) >= 0 && prepareHalf(in, at) ? 1 : 0;
    }
    Arrays.fill(readyAt, 0);
    Arrays.fill(writtenFor, -1);
    Arrays.fill(readFor, -1);
    cycle = 0;
    for (int at = 0; at < in.size(); at++) {
      if (in.opcode(at) != InstructionList.REMOVED) {
        cycle = Math.max(cycle + 1, in.latestOfInputs(at, readyAt));
        int other = isHalf[at] == 0 ? at : findPartner(in, at);
        noteResults(in, at);
        if (other == at) {
          program.code().addFrom(in, at);
        } else {
          noteResults(in, other);
          int first = format.canBeFirst(in.opcode(at)) ? at : other;
          program.code().add(program.dualOpcode, in.origin(first), pair, 0, pair.length);
          program.code().inheritLine(in.lines(), first);
          in.setOpcode(other, InstructionList.REMOVED);
          isHalf[other] = 0;
        }
      }
    }
  }

  /** Whether an instruction can be a half, after its inputs were exchanged if that helps. */
  private boolean prepareHalf(InstructionList in, int at) {
    if (format.numberOf(in.opcode(at)) == DualFormat.NO_NUMBER) {
      return false;
    }
    int count = in.operandCount(at);
    for (int i = 0; i < count; i++) {
      if ((in.operand(at, i) & Operand.MODIFIERS) != 0) {
        return false;
      }
    }
    if (count > 3
        && in.operand(at, 3)
            != (in.info(at).has(3, InstructionInfo.MASK) ? shortMask : in.operand(at, 0))) {
      return false;
    }
    return count == 2 || program.isInVgprs(in.operand(at, 2)) || exchangeInputs(in, at);
  }

  private boolean exchangeInputs(InstructionList in, int at) {
    int first = in.operand(at, 1);
    if (!in.info(at).isCommutative() || !program.isInVgprs(first)) {
      return false;
    }
    in.setOperand(at, 1, in.operand(at, 2));
    in.setOperand(at, 2, first);
    return true;
  }

  /** Fills {@link #pair} and gives the other half, or else gives the instruction itself. */
  private int findPartner(InstructionList in, int first) {
    int result = in.operand(first, 0);
    writtenFor[Operand.index(result)] = first;
    for (int at = first + 1; at <= first + REACH && at < in.size(); at++) {
      if (canPair.get(at) != 0
          && ((in.operand(at, 0) ^ result) & 1) != 0
          && canMoveUp(in, at, first)
          && join(in, first, at)) {
        return at;
      } else if (in.opcode(at) != InstructionList.REMOVED) {
        if (in.opcode(at) < 0 || in.isIn(at, BOUNDARIES) || in.writes(at, program.exec)) {
          break;
        }
        markRegisters(in, at, first);
      }
    }
    return first;
  }

  private void markRegisters(InstructionList in, int at, int first) {
    for (int i = in.operandCount(at) - 1; i >= 0; i--) {
      int[] marks = i < in.resultCount(at) ? writtenFor : readFor;
      int operand = in.operand(at, i);
      for (int r = Operand.index(operand), end = Operand.end(operand); r < end; r++) {
        marks[r] = first;
      }
    }
  }

  private boolean canMoveUp(InstructionList in, int at, int first) {
    for (int i = in.operandCount(at) - 1; i >= 0; i--) {
      int operand = in.operand(at, i);
      if (Operand.isRegister(operand)
          && (writtenFor[Operand.index(operand)] == first
              || readyAt[Operand.index(operand)] > cycle + (at - first))) {
        return false;
      }
    }
    return readFor[Operand.index(in.operand(at, 0))] != first;
  }

  private boolean join(InstructionList in, int earlier, int later) {
    boolean isInOrder = format.canBeFirst(in.opcode(earlier));
    if ((!isInOrder && (!format.canBeFirst(in.opcode(later)) || overwritesInput(in, later, earlier)))
        || !hasRoomForScalars(in, earlier, later)
        || !(useOtherBanks(in, earlier, later)
            || (exchangeInputs(in, later) && useOtherBanks(in, earlier, later))
            || (exchangeInputs(in, earlier) && useOtherBanks(in, earlier, later)))) {
      return false;
    }
    place(in, isInOrder ? earlier : later, 0, DualFormat.FIRST_INPUTS);
    place(in, isInOrder ? later : earlier, 1, DualFormat.SECOND_INPUTS);
    return true;
  }

  private static boolean overwritesInput(InstructionList in, int writer, int reader) {
    for (int i = 1; i < in.operandCount(reader); i++) {
      if (in.operand(reader, i) == in.operand(writer, 0)) {
        return true;
      }
    }
    return false;
  }

  private boolean hasRoomForScalars(InstructionList in, int x, int y) {
    int a = in.operand(x, 1);
    int b = in.operand(y, 1);
    if (format.isLiteral(a) && format.isLiteral(b) && program.bits(a) != program.bits(b)) {
      return false;
    }
    int masks = readsMask(in, x) || readsMask(in, y) ? 1 : 0;
    return masks + scalarCount(a) + scalarCount(b) <= scalarSources;
  }

  private static boolean readsMask(InstructionList in, int at) {
    return in.operandCount(at) > 3 && in.info(at).has(3, InstructionInfo.MASK);
  }

  private int scalarCount(int input) {
    return format.isLiteral(input) || (Operand.isRegister(input) && !program.isInVgprs(input))
        ? 1
        : 0;
  }

  private boolean useOtherBanks(InstructionList in, int x, int y) {
    for (int i = Math.min(2, Math.min(in.operandCount(x), in.operandCount(y)) - 1); i > 0; i--) {
      int a = in.operand(x, i);
      int b = in.operand(y, i);
      if (program.isInVgprs(a)
          && program.isInVgprs(b)
          && (Operand.index(a) - Operand.index(b)) % banks == 0) {
        return false;
      }
    }
    return true;
  }

  private void place(InstructionList in, int at, int half, int inputs) {
    pair[half] = in.operand(at, 0);
    for (int i = 1; i <= DualFormat.SECOND_INPUTS - DualFormat.FIRST_INPUTS; i++) {
      pair[inputs + i - 1] = i < in.operandCount(at) ? in.operand(at, i) : Operand.OFF;
    }
    pair[DualFormat.OPCODES + half] = program.constant(in.opcode(at), 1);
  }

  private void noteResults(InstructionList in, int at) {
    for (int i = in.opcode(at) < 0 ? -1 : in.resultCount(at) - 1; i >= 0; i--) {
      int result = in.operand(at, i);
      for (int r = Operand.index(result), end = Operand.end(result); r < end; r++) {
        readyAt[r] = cycle + latencies.of(in.opcode(at));
      }
    }
  }
}
