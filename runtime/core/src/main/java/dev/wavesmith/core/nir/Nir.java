package dev.wavesmith.core.nir;

import dev.wavesmith.core.SourceLines;
import java.util.Arrays;
import java.util.List;

/**
 * The body of a shader: one list of instructions, each named by its position, with markers for
 * structured control flow. Only a {@link Builder} changes it.
 *
 * <pre>
 * IF condition ... ELSE ... END phis      edges into END: the arms that reach their end
 * BLOCK ... END phis                      edges into END: its EXITs in order, then its own end
 * LOOP phis ... END phis                  repeats until an EXIT; edges into END: its EXITs
 * </pre>
 *
 * <p>A phi after END has an operand for each edge. A phi after LOOP has the first value and the
 * next one. Lanes that leave a construct wait at its END for the others. Constants and NOPs may
 * stand anywhere, also among phis, and constants and undefined values are visible everywhere. Any
 * other value is visible to the end of the arm or construct that holds it. The reader's output only
 * promises that a definition runs before its uses.
 */
public final class Nir {
  public static final int NOP = 0;
  public static final int CONST = 1;
  public static final int UNDEF = 2;
  public static final int PHI = 3;
  public static final int IF = 4;
  public static final int ELSE = 5;
  public static final int BLOCK = 6;
  public static final int LOOP = 7;
  public static final int END = 8;
  public static final int EXIT = 9;

  /** No instruction. */
  public static final int NONE = -1;

  /** A loop's request. */
  public enum Unroll {
    DEFAULT,
    ALWAYS,
    NEVER
  }

  static final List<Unroll> UNROLL = List.of(Unroll.values());
  // The lowest bits of a variation; each loop adds the next one.
  public static final int VARIES_BY_LANE = 1;
  static final int IS_COMPUTED = 2;

  private static final int INITIAL_CAPACITY = 1024;

  private final OpTable table;
  private final SourceLines lines = new SourceLines();
  int size;
  short[] ops = new short[INITIAL_CAPACITY];
  short[] widths = new short[INITIAL_CAPACITY];

  /** Forbidden assumptions of a float operation, the request of a loop, or an arm's way out. */
  byte[] flags = new byte[INITIAL_CAPACITY];

  int[] firstOperand = new int[INITIAL_CAPACITY + 1];
  int[] operands = new int[4 * INITIAL_CAPACITY];

  /** The upper bound of a value, which for a constant is its bits; the link of a marker. */
  long[] bounds = new long[INITIAL_CAPACITY];

  long[] possibleBits = new long[INITIAL_CAPACITY];
  byte[] variations = new byte[INITIAL_CAPACITY];

  /** How often a pass has said that a value will be used, up to 2. */
  byte[] uses = new byte[INITIAL_CAPACITY];

  public Nir(OpTable table) {
    this.table = table;
  }

  public OpTable table() {
    return table;
  }

  public int size() {
    return size;
  }

  public SourceLines lines() {
    return lines;
  }

  /** Gives the newest instructions the line of the one that they stand for, which may be NONE. */
  public void inheritLine(Nir input, int value) {
    lines.extend(size, input.lines, value);
  }

  public int op(int value) {
    return ops[value];
  }

  /** Whether the instruction's opcode has any of the {@link OpTable} traits. */
  public boolean has(int value, int anyOf) {
    return table.has(ops[value], anyOf);
  }

  public boolean contains(int op) {
    for (int at = 0; at < size(); at++) {
      if (op(at) == op) {
        return true;
      }
    }
    return false;
  }

  /** Whether an instruction is safe and cheap to run where the program would not run it. */
  public boolean mayRunAnyway(int value) {
    return !has(value, OpTable.PINNED | OpTable.COSTLY) && widths[value] <= Long.SIZE;
  }

  /** The result's width in bits; 0 if there is no result. */
  public int width(int value) {
    return widths[value];
  }

  public int operandCount(int value) {
    return firstOperand[value + 1] - firstOperand[value];
  }

  public int operand(int value, int index) {
    return operands[firstOperand[value] + index];
  }

  public boolean isConstant(int value) {
    return ops[value] == CONST;
  }

  /** The bits of a constant, zero-extended. */
  public long bits(int constant) {
    return bounds[constant];
  }

  /** The bits of an operand that is a constant of at most 32 bits. */
  public int constantOperand(int value, int index) {
    return (int) bounds[operand(value, index)];
  }

  /** The value is at most this, unsigned. */
  public long atMost(int value) {
    return bounds[value];
  }

  /** The value has no bit outside these. */
  public long maySet(int value) {
    return possibleBits[value];
  }

  /**
   * A guess at how often a value changes, which is larger the more it costs to compute. That of a
   * result is the union of its operands', and that of a constant is 0.
   */
  public int variation(int value) {
    return variations[value];
  }

  /** A guess, from the uses of what the value replaces. */
  public boolean isUsedOnce(int value) {
    return uses[value] == 1;
  }

  /** The assumptions that rules must not make about a float operation, a bit each. */
  public int forbidden(int value) {
    return flags[value];
  }

  public Unroll unroll(int loop) {
    return UNROLL.get(flags[loop]);
  }

  /** The ELSE of an IF; the END of an ELSE, BLOCK or LOOP; the start that an END or EXIT names. */
  public int link(int marker) {
    return (int) bounds[marker];
  }

  /** The END of an IF, BLOCK or LOOP. */
  public int end(int start) {
    return ops[start] == IF ? link(link(start)) : link(start);
  }

  /** Whether the code just before an ELSE or END can run on into it. */
  public boolean isReached(int marker) {
    return flags[marker] != 0;
  }

  /** The first instruction at or after a position that is no constant, undefined value or NOP. */
  public int skipFillers(int position) {
    int at = position;
    while (at < size && ops[at] <= UNDEF) {
      at++;
    }
    return at;
  }

  /** The next phi after a LOOP, an END or one of their phis; NONE after the last. */
  public int nextPhi(int after) {
    int at = skipFillers(after + 1);
    return at < size && ops[at] == PHI ? at : NONE;
  }

  /** Adds an instruction whose operands are already in place after those of the last one. */
  int append(int op, int width, int operandCount) {
    if (size == ops.length) {
      grow();
    }
    int value = size++;
    ops[value] = (short) op;
    widths[value] = (short) width;
    flags[value] = 0;
    variations[value] = 0;
    uses[value] = 0;
    firstOperand[size] = firstOperand[value] + operandCount;
    return value;
  }

  /** Makes room for the operands of the next instruction, and returns where they start. */
  int reserveOperands(int count) {
    int start = firstOperand[size];
    if (start + count > operands.length) {
      growOperands(start + count);
    }
    return start;
  }

  private void grow() {
    int capacity = 2 * size;
    ops = Arrays.copyOf(ops, capacity);
    widths = Arrays.copyOf(widths, capacity);
    flags = Arrays.copyOf(flags, capacity);
    firstOperand = Arrays.copyOf(firstOperand, capacity + 1);
    bounds = Arrays.copyOf(bounds, capacity);
    possibleBits = Arrays.copyOf(possibleBits, capacity);
    variations = Arrays.copyOf(variations, capacity);
    uses = Arrays.copyOf(uses, capacity);
  }

  private void growOperands(int needed) {
    operands = Arrays.copyOf(operands, 2 * needed);
  }
}
