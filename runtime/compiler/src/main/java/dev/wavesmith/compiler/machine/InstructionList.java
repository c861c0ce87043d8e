package dev.wavesmith.compiler.machine;

import dev.wavesmith.core.SourceLines;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import java.util.Arrays;

/** Machine instructions in order. Opcodes below 0 are the pseudo-instructions defined here. */
public final class InstructionList {
  /** Starts a block, whose number is its {@link #label}. */
  public static final int LABEL = -1;

  /** Copies one dword: destination, source. */
  public static final int COPY = -2;

  /** Gives its operands whatever their registers hold. */
  public static final int DEFINE = -3;

  /** Takes no space. */
  public static final int REMOVED = -4;

  // Branches to their {@link #label}. A condition and its opposite are neighbours.
  public static final int GO_TO = -5;
  public static final int IF_SCC_SET = -6;
  public static final int IF_SCC_CLEAR = -7;
  public static final int IF_NO_LANES = -8;
  public static final int IF_ANY_LANES = -9;

  private static final int INITIAL_CAPACITY = 1024;

  private final InstructionInfo[] infos;
  private final SourceLines lines = new SourceLines();
  private int size;
  private short[] opcodes = new short[INITIAL_CAPACITY];

  /** The rule or role that made an instruction; the label of a LABEL or a branch. */
  private int[] tags = new int[INITIAL_CAPACITY];

  private int[] firstOperand = new int[INITIAL_CAPACITY + 1];
  private int[] operands = new int[4 * INITIAL_CAPACITY];

  InstructionList(InstructionInfo[] infos) {
    this.infos = infos;
  }

  public static boolean isBranch(int opcode) {
    return opcode <= GO_TO;
  }

  /** The conditional branch that is taken exactly when this one is not. */
  public static int opposite(int branch) {
    return branch % 2 == 0 ? branch - 1 : branch + 1;
  }

  public int size() {
    return size;
  }

  public int opcode(int at) {
    return opcodes[at];
  }

  public void setOpcode(int at, int opcode) {
    opcodes[at] = (short) opcode;
  }

  /** The tables of an instruction that is no pseudo-instruction. */
  public InstructionInfo info(int at) {
    return infos[opcodes[at]];
  }

  /** Whether an instruction is in any of some classes; a pseudo-instruction is in none. */
  public boolean isIn(int at, int anyClass) {
    return opcodes[at] >= 0 && infos[opcodes[at]].isIn(anyClass);
  }

  public int label(int at) {
    return tags[at];
  }

  public void setLabel(int at, int label) {
    tags[at] = label;
  }

  /** The number of the rule or role that made an instruction. */
  public int origin(int at) {
    return tags[at];
  }

  public int operandCount(int at) {
    return firstOperand[at + 1] - firstOperand[at];
  }

  /** How many of the first operands are written. */
  public int resultCount(int at) {
    int opcode = opcodes[at];
    return opcode >= 0 ? infos[opcode].resultCount() : opcode == COPY ? 1 : operandCount(at);
  }

  public int operand(int at, int index) {
    return operands[firstOperand[at] + index];
  }

  /** Whether a result of an instruction is exactly this operand. */
  public boolean writes(int at, int operand) {
    for (int i = 0; i < resultCount(at); i++) {
      if (operand(at, i) == operand) {
        return true;
      }
    }
    return false;
  }

  /** The latest of the times of the registers that an instruction reads, or 0. */
  public int latestOfInputs(int at, int[] timesByRegister) {
    int time = 0;
    for (int i = firstOperand[at] + resultCount(at); i < firstOperand[at + 1]; i++) {
      for (int r = Operand.index(operands[i]), end = Operand.end(operands[i]); r < end; r++) {
        time = Math.max(time, timesByRegister[r]);
      }
    }
    return time;
  }

  public void setOperand(int at, int index, int operand) {
    operands[firstOperand[at] + index] = operand;
  }

  /** Appends an instruction with {@code count} operands from {@code from} on. */
  public int add(int opcode, int tag, int[] source, int from, int count) {
    int start = firstOperand[size];
    if (size == opcodes.length || start + count > operands.length) {
      grow(start + count);
    }
    System.arraycopy(source, from, operands, start, count);
    opcodes[size] = (short) opcode;
    tags[size] = tag;
    firstOperand[size + 1] = start + count;
    return size++;
  }

  private void grow(int operandCount) {
    opcodes = Arrays.copyOf(opcodes, Math.max(opcodes.length, 2 * size));
    tags = Arrays.copyOf(tags, opcodes.length);
    firstOperand = Arrays.copyOf(firstOperand, opcodes.length + 1);
    operands = Arrays.copyOf(operands, Math.max(operands.length, 2 * operandCount));
  }

  /** Appends a LABEL or a branch. */
  public void addLabelled(int opcode, int label) {
    add(opcode, label, operands, 0, 0);
  }

  public SourceLines lines() {
    return lines;
  }

  /** Gives the newest instructions the line of the one that they stand for. */
  public void inheritLine(SourceLines input, int at) {
    lines.extend(size, input, at);
  }

  /** Appends an instruction of another list. What was inserted before it shares its line. */
  public int addFrom(InstructionList other, int at) {
    lines.extend(size + 1, other.lines, at);
    return add(
        other.opcodes[at],
        other.tags[at],
        other.operands,
        other.firstOperand[at],
        other.operandCount(at));
  }

  /** Keeps the first instructions. */
  public void truncate(int kept) {
    size = kept;
    lines.truncate(kept);
  }
}
