package dev.wavesmith;

import java.util.Locale;

/**
 * A rule, role or table row that the compiler was generated from.
 *
 * @param file among the definitions; for a counter or hazard it is empty, and the line is 0
 */
public record Definition(Kind kind, String name, String file, int line) {
  /** What a definition does. */
  public enum Kind {
    /** Makes the instructions that wait for memory. */
    COUNTER,
    /** Makes the instruction that ends a hazard. */
    HAZARD,
    /** Makes what a pass asks for: copies, branches, exec masks, spills and hints. */
    ROLE,
    /** Replaces operations by simpler ones. */
    REWRITE,
    /** Bounds the value of an operation. */
    FACT,
    /** Replaces an operation that the processor lacks. */
    LOWER,
    /** Chooses instructions for operations. */
    SELECT,
    /** Chooses instructions for a pseudo-instruction. */
    PSEUDO;

    /** Whether the audit gives definitions of this kind a verdict. */
    public boolean isRule() {
      return compareTo(REWRITE) >= 0;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public String toString() {
    return kind + " " + name;
  }
}
