package dev.wavesmith.core.nir;

import java.util.List;

/** What the definitions say about each NIR opcode. An opcode is one operation at fixed widths. */
public final class OpTable {
  /** The first two operands may be exchanged. */
  public static final int COMMUTATIVE = 1;

  /** Has a formula that the constant folder can evaluate. */
  public static final int FOLDABLE = 1 << 1;

  /** Reads memory that can change, so it keeps its place; it may be dropped when unused. */
  public static final int READS = 1 << 2;

  /** Has an effect. */
  public static final int WRITES = 1 << 3;

  /** Depends on which lanes are active: never merged, and never moved across control flow. */
  public static final int CONVERGENT = 1 << 4;

  /** The result may differ between lanes whatever the operands are. */
  public static final int DIVERGENT = 1 << 5;

  /** The result is the same in all active lanes whatever the operands are. */
  public static final int UNIFORM = 1 << 6;

  /** Too slow or unsafe to run where the program would not. */
  public static final int COSTLY = 1 << 7;

  /** Takes or gives a float, so it records which assumptions the shader forbids. */
  public static final int FLOAT = 1 << 8;

  /** One of the opcodes that {@link Nir} itself defines. */
  public static final int STRUCTURAL = 1 << 9;

  /** Only lowering makes it, so no input may hold it. */
  public static final int LOWERED = 1 << 10;

  /** The traits above that definitions state, as they spell them. */
  public static final List<String> STATED_TRAITS =
      List.of(
          "commutative",
          "reads",
          "writes",
          "convergent",
          "divergent",
          "uniform",
          "costly",
          "lowered");

  /** Any of these keeps two equal instructions apart. */
  public static final int PINNED = READS | WRITES | CONVERGENT | STRUCTURAL;

  /**
   * An operand.
   *
   * @param members the names of its values if it is an enumeration, and otherwise empty
   */
  public record Parameter(
      String name, int width, boolean constant, boolean uniform, List<String> members) {}

  /**
   * An opcode.
   *
   * @param generics the widths that tell it from the other opcodes of its operation
   * @param width of the result; 0 if there is none
   */
  public record Info(
      String name, List<Integer> generics, int width, int traits, List<Parameter> parameters) {}

  private final List<Info> infos;
  private final short[] widths;
  private final int[] traits;

  /** Takes the opcodes in order, starting with the structural ones. */
  public OpTable(List<Info> infos) {
    this.infos = List.copyOf(infos);
    widths = new short[infos.size()];
    traits = new int[infos.size()];
    for (int op = 0; op < widths.length; op++) {
      widths[op] = (short) infos.get(op).width();
      traits[op] = infos.get(op).traits();
    }
  }

  public int size() {
    return widths.length;
  }

  public Info info(int op) {
    return infos.get(op);
  }

  public int width(int op) {
    return widths[op];
  }

  /** Whether the opcode has any of the given traits. */
  public boolean has(int op, int anyOf) {
    return (traits[op] & anyOf) != 0;
  }
}
