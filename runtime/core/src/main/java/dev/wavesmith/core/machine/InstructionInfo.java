package dev.wavesmith.core.machine;

import java.util.List;

/** What the tables say about a machine instruction. Its results come first among its operands. */
public final class InstructionInfo {
  // What an operand can be. The modifier bits of Operand say which of those it can have.
  public static final int SGPR = 1;
  public static final int VGPR = 1 << 1;
  public static final int INLINE = 1 << 2;
  public static final int LITERAL = 1 << 3;
  public static final int IMMEDIATE = 1 << 4;
  public static final int MASK = 1 << 5;
  public static final int SCC = 1 << 6;
  public static final int EXEC = 1 << 7;
  public static final int FLOAT = 1 << 8;

  /** An input that must be in the registers of the first result. */
  public static final int TIED = 1 << 9;

  /**
   * Only a shorter encoding takes a literal here: no modifiers, and other inputs in vector
   * registers.
   */
  public static final int SHORT_LITERAL = 1 << 10;

  /** It has registers for only its first dwords, and {@link #width} is the most that it can be. */
  public static final int SOME = 1 << 11;

  /** The immediate with a bit for each register of a result that is {@link #SOME}. */
  public static final String CHANNELS = "dmask";

  /** An operand, as the most general encoding takes it. */
  public record Slot(String name, int width, int traits) {}

  private final String name;
  private final int classes;
  private final boolean commutative;
  private final int results;
  private final List<Slot> slots;
  private final int[] traits;
  private final int[] widths;

  public InstructionInfo(
      String name, int classes, boolean commutative, int results, List<Slot> slots) {
    this.name = name;
    this.classes = classes;
    this.commutative = commutative;
    this.results = results;
    this.slots = slots;
    traits = new int[slots.size()];
    widths = new int[slots.size()];
    for (int i = 0; i < traits.length; i++) {
      traits[i] = slots.get(i).traits();
      widths[i] = slots.get(i).width();
    }
  }

  public String name() {
    return name;
  }

  /** Whether the instruction is in any of some classes, a bit each. */
  public boolean isIn(int anyClass) {
    return (classes & anyClass) != 0;
  }

  /** Whether each of some classes has both instructions or neither. */
  public boolean agreesIn(int someClasses, InstructionInfo other) {
    return ((classes ^ other.classes) & someClasses) == 0;
  }

  /** Whether the first two inputs may be exchanged. */
  public boolean isCommutative() {
    return commutative;
  }

  public int resultCount() {
    return results;
  }

  public int operandCount() {
    return traits.length;
  }

  public String operandName(int operand) {
    return slots.get(operand).name();
  }

  /** The index of the operand with a name, which the instruction must have. */
  public int operandIndex(String operandName) {
    int index = 0;
    while (!operandName(index).equals(operandName)) {
      index++;
    }
    return index;
  }

  /** In bits; a lane mask has the wave's size. */
  public int width(int operand) {
    return widths[operand];
  }

  public int dwords(int operand) {
    return (widths[operand] + 31) >> 5;
  }

  /** Whether the operand has any of the given traits. */
  public boolean has(int operand, int anyOf) {
    return (traits[operand] & anyOf) != 0;
  }
}
