package dev.wavesmith.dsl.model;

import org.jspecify.annotations.Nullable;

/**
 * What the clauses of a definition tell the audit. No code is generated from them. Their formulas
 * are for one lane, and read the definition's operands.
 *
 * @param given what holds of the operands wherever the definition is used or its claim counts
 * @param ensures what holds of {@link #RESULT}; for a rule it replaces equality with {@link #EXACT}
 * @param isApproximate whether {@code ensures} is a bound on an error
 * @param activates whether a lane is on afterwards; null if the active lanes stay as they are
 * @param trusted why there is no proof; empty if one is wanted
 */
public record Contract(
    Term given,
    @Nullable Term ensures,
    boolean isApproximate,
    @Nullable Term activates,
    String trusted) {
  /** The input that stands for the value which the definition gives. */
  public static final String RESULT = "result";

  /** The input that stands for the value of a rule's pattern. */
  public static final String EXACT = "exact";

  public static final Contract NONE = new Contract(Term.constant(1, 1), null, false, null, "");
}
