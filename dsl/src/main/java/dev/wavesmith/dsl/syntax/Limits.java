package dev.wavesmith.dsl.syntax;

/**
 * The limits of the language. They keep a check quick, and generated code within what Java takes.
 */
public final class Limits {
  /** Bits of a value. */
  public static final int WIDTH = 1024;

  public static final int NAME_LENGTH = 120;

  /** Parts of one expression, after each {@code each} has filled it in. */
  public static final int EXPRESSION_PARTS = 500;

  /** Rows that all the {@code each} of a file expand to. */
  public static final int EXPANSIONS = 20_000;

  /** Choices of widths, of enumeration members or of operand orders for one definition. */
  public static final int INSTANCES = 1024;

  /** Depth of an expression with its helpers in place. */
  public static final int NESTING = 300;

  /** Steps that checking one expression may take, with its helpers in place. */
  public static final int STEPS = 100_000;

  /** Different nodes of a formula. */
  public static final int FORMULA_NODES = 2000;

  private Limits() {}
}
