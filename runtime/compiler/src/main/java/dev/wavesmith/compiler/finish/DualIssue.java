package dev.wavesmith.compiler.finish;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.machine.DualFormat;
import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Latencies;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import java.util.Arrays;

/** Lets a vector instruction issue with a later one that need not wait, if their registers suit. */
public final class DualIssue {
  /** How many instructions after the first half may hold the second. */
  private static final int REACH = 12;

  // The traits of an instruction. Its first two inputs each have a byte with a bit for their bank.
  private static final int NO_HALF = 0;
  private static final int BANKS = 0xffff;
  private static final int IS_HALF = 1 << 16;
  private static final int CAN_BE_FIRST = 1 << 17;
  private static final int CAN_EXCHANGE = 1 << 18;
  private static final int READS_SCALAR = 1 << 19;
  private static final int HAS_LITERAL = 1 << 20;
  private static final int READS_MASK = 1 << 21;

  private final Program program;
  private final DualFormat format;
  private final Latencies latencies;
  private final int banks;
  private final int scalarSources;
  private final int shortMask;
  private final IntList traits = new IntList();
  private final int[] pair = new int[DualFormat.OPCODES + 2];

  // By register: when its value arrives, and the first half whose search last saw it touched.
  private final int[] readyAt = new int[Operand.FIRST_VIRTUAL];
  private final int[] writtenFor = new int[Operand.FIRST_VIRTUAL];
  private final int[] readFor = new int[Operand.FIRST_VIRTUAL];
  private int cycle;

  public DualIssue(Program program, DualFormat format) {
    this.program = program;
    this.format = format;
    latencies = program.latencies;
    banks = program.hardware.entry("dual_limits", "banks");
    if (banks < 1 || banks > Byte.SIZE) {
      throw new UnsupportedFeatureException("dual issue takes 1 to 8 banks, not " + banks);
    }
    scalarSources = program.hardware.entry("dual_limits", "scalar_sources");
    shortMask = Operand.register(program.hardware.register("vcc"), program.maskDwords);
  }

  public void pair() {
    InstructionList in = program.takeCode();
    traits.fill(in.size(), NO_HALF);
    for (int at = 0; at < in.size(); at++) {
      if (in.opcode(at) >= 0 && prepareHalf(in, at)) {
        traits.set(at, describe(in, at));
      }
    }
    Arrays.fill(readyAt, 0);
    Arrays.fill(writtenFor, -1);
    Arrays.fill(readFor, -1);
    cycle = 0;
    for (int at = 0; at < in.size(); at++) {
      if (in.opcode(at) != InstructionList.REMOVED) {
        issue(in, at);
      }
    }
  }

  private void issue(InstructionList in, int at) {
    cycle = Math.max(cycle + 1, in.latestOfInputs(at, readyAt));
    int other = traits.get(at) == NO_HALF ? at : findPartner(in, at);
    noteResults(in, at);
    if (other == at) {
      program.code().addFrom(in, at);
      return;
    }
    noteResults(in, other);
    if (shareBank(traits.get(at), traits.get(other))) {
      exchangeInputs(in, shareBank(traits.get(at), exchanged(traits.get(other))) ? at : other);
    }
    int first = (traits.get(at) & CAN_BE_FIRST) != 0 ? at : other;
    place(in, first, 0, DualFormat.FIRST_INPUTS);
    place(in, first == at ? other : at, 1, DualFormat.SECOND_INPUTS);
    program.code().add(program.dualOpcode, in.origin(first), pair, 0, pair.length);
    program.code().inheritLine(in.lines(), first);
    in.setOpcode(other, InstructionList.REMOVED);
    traits.set(other, NO_HALF);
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
    if (count > 3 && in.operand(at, 3) != (readsMask(in, at) ? shortMask : in.operand(at, 0))) {
      return false;
    } else if (count == 2 || program.isInVgprs(in.operand(at, 2))) {
      return true;
    } else if (!canExchange(in, at)) {
      return false;
    }
    exchangeInputs(in, at);
    return true;
  }

  private int describe(InstructionList in, int at) {
    int a = in.operand(at, 1);
    boolean isLiteral = format.isLiteral(a);
    return bank(a)
        | (in.operandCount(at) > 2 ? bank(in.operand(at, 2)) << Byte.SIZE : 0)
        | (isLiteral || (Operand.isRegister(a) && !program.isInVgprs(a)) ? READS_SCALAR : 0)
        | (isLiteral ? HAS_LITERAL : 0)
        | (readsMask(in, at) ? READS_MASK : 0)
        | (format.canBeFirst(in.opcode(at)) ? CAN_BE_FIRST : 0)
        | (canExchange(in, at) ? CAN_EXCHANGE : 0)
        | IS_HALF;
  }

  private int bank(int input) {
    return program.isInVgprs(input) ? 1 << (Operand.index(input) % banks) : 0;
  }

  private static boolean readsMask(InstructionList in, int at) {
    return in.operandCount(at) > 3 && in.info(at).has(3, InstructionInfo.MASK);
  }

  private boolean canExchange(InstructionList in, int at) {
    return in.info(at).isCommutative() && program.isInVgprs(in.operand(at, 1));
  }

  private static void exchangeInputs(InstructionList in, int at) {
    int first = in.operand(at, 1);
    in.setOperand(at, 1, in.operand(at, 2));
    in.setOperand(at, 2, first);
  }

  /** The banks of a half after its inputs were exchanged, if they can be. */
  private static int exchanged(int half) {
    return (half & CAN_EXCHANGE) == 0 ? half : Short.reverseBytes((short) half);
  }

  private static boolean shareBank(int x, int y) {
    return (x & y & BANKS) != 0;
  }

  /** Gives the other half, or else the instruction itself. */
  private int findPartner(InstructionList in, int first) {
    int result = in.operand(first, 0);
    writtenFor[Operand.index(result)] = first;
    for (int at = first + 1, end = Math.min(in.size(), at + REACH); at < end; at++) {
      if (traits.get(at) != NO_HALF
          && ((in.operand(at, 0) ^ result) & 1) != 0
          && canMoveUp(in, at, first)
          && fit(in, first, at)) {
        return at;
      } else if (in.opcode(at) != InstructionList.REMOVED) {
        if (in.opcode(at) < 0 || program.isBoundary(in, at)) {
          break;
        }
        markRegisters(in, at, first);
      }
    }
    return first;
  }

  private void markRegisters(InstructionList in, int at, int first) {
    for (int i = 0; i < in.operandCount(at); i++) {
      int[] marks = i < in.resultCount(at) ? writtenFor : readFor;
      int operand = in.operand(at, i);
      for (int r = Operand.index(operand), end = Operand.end(operand); r < end; r++) {
        marks[r] = first;
      }
    }
  }

  private boolean canMoveUp(InstructionList in, int at, int first) {
    for (int i = 0; i < in.operandCount(at); i++) {
      int operand = in.operand(at, i);
      if (Operand.isRegister(operand)
          && (writtenFor[Operand.index(operand)] == first
              || readyAt[Operand.index(operand)] > cycle + (at - first))) {
        return false;
      }
    }
    return readFor[Operand.index(in.operand(at, 0))] != first;
  }

  private boolean fit(InstructionList in, int earlier, int later) {
    int x = traits.get(earlier);
    int y = traits.get(later);
    int scalars =
        Integer.bitCount((x & READS_SCALAR) | ((x | y) & READS_MASK))
            + Integer.bitCount(y & READS_SCALAR);
    return scalars <= scalarSources
        && !(shareBank(x, y) && shareBank(x, exchanged(y)) && shareBank(exchanged(x), y))
        && ((x & y & HAS_LITERAL) == 0
            || program.bits(in.operand(earlier, 1)) == program.bits(in.operand(later, 1)))
        && ((x & CAN_BE_FIRST) != 0
            || ((y & CAN_BE_FIRST) != 0 && !overwritesInput(in, later, earlier)));
  }

  private static boolean overwritesInput(InstructionList in, int writer, int reader) {
    for (int i = 1; i < in.operandCount(reader); i++) {
      if (in.operand(reader, i) == in.operand(writer, 0)) {
        return true;
      }
    }
    return false;
  }

  private void place(InstructionList in, int at, int half, int inputs) {
    pair[half] = in.operand(at, 0);
    for (int i = 1; i <= DualFormat.SECOND_INPUTS - DualFormat.FIRST_INPUTS; i++) {
      pair[inputs + i - 1] = i < in.operandCount(at) ? in.operand(at, i) : Operand.OFF;
    }
    pair[DualFormat.OPCODES + half] = program.constant(in.opcode(at), 1);
  }

  private void noteResults(InstructionList in, int at) {
    for (int i = 0; in.opcode(at) >= 0 && i < in.resultCount(at); i++) {
      int result = in.operand(at, i);
      for (int r = Operand.index(result), end = Operand.end(result); r < end; r++) {
        readyAt[r] = cycle + latencies.of(in.opcode(at));
      }
    }
  }
}
