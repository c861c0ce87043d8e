package dev.wavesmith.core.machine;

/**
 * A machine operand in an int: a run of registers or an entry of the constant pool, with its
 * modifiers. Scalar registers have their operand codes, vector registers follow from {@link
 * #FIRST_VGPR}, and virtual ones, a number for each dword, from {@link #FIRST_VIRTUAL}.
 */
public final class Operand {
  /** An operand that is left out. */
  public static final int OFF = 0;

  public static final int FIRST_VGPR = 256;
  public static final int FIRST_VIRTUAL = 512;

  public static final int HIGH = 1 << 27;
  public static final int ABS = 1 << 28;
  public static final int NEG = 1 << 29;
  public static final int MODIFIERS = HIGH | ABS | NEG;

  private static final int INDEX_BITS = 23;

  /** The largest register number or pool index. */
  public static final int MAX_INDEX = (1 << INDEX_BITS) - 1;

  private static final int KIND_SHIFT = 30;
  private static final int REGISTER = 1;
  private static final int CONSTANT = 2;
  private static final int CONDITION = 3;

  private Operand() {}

  public static int register(int first, int dwords) {
    return REGISTER << KIND_SHIFT | (dwords - 1) << INDEX_BITS | first;
  }

  public static int constant(int poolIndex, int dwords) {
    return CONSTANT << KIND_SHIFT | (dwords - 1) << INDEX_BITS | poolIndex;
  }

  /** SCC, as the instruction at a position left it. */
  public static int condition(int position) {
    return CONDITION << KIND_SHIFT | position;
  }

  public static boolean isRegister(int operand) {
    return operand >>> KIND_SHIFT == REGISTER;
  }

  public static boolean isVirtual(int operand) {
    return isRegister(operand) && index(operand) >= FIRST_VIRTUAL;
  }

  public static boolean isConstant(int operand) {
    return operand >>> KIND_SHIFT == CONSTANT;
  }

  public static int index(int operand) {
    return operand & MAX_INDEX;
  }

  public static int dwords(int operand) {
    return (operand >>> INDEX_BITS & 15) + 1;
  }

  /** One past the last register of an operand; 0 if it is no register. */
  public static int end(int operand) {
    return isRegister(operand) ? index(operand) + dwords(operand) : 0;
  }

  /** The same kind, size and modifiers at another register. */
  public static int withIndex(int operand, int index) {
    return (operand & ~MAX_INDEX) | index;
  }

  public static int plain(int operand) {
    return operand & ~MODIFIERS;
  }
}
