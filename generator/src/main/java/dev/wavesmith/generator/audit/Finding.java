package dev.wavesmith.generator.audit;

import dev.wavesmith.dsl.diagnostic.Span;
import java.util.List;

/**
 * The verdict on one instance of a rule, or of another definition that makes a claim.
 *
 * @param rule the definition's name
 * @param instance its widths, register class and assumptions
 * @param targets the ids of the targets on which it has these obligations
 * @param detail lines of plain text: the counterexample, the reason for trust, or what was tested;
 *     empty for a proof that needs no remark
 */
public record Finding(
    Kind kind,
    String rule,
    Span span,
    String instance,
    List<String> targets,
    Verdict verdict,
    String detail) {
  /** What makes the claim. */
  public enum Kind {
    /** A rewrite, fact, lowering or selection rule. */
    RULE,
    /** A NIR function with a specification. */
    FUNCTION,
    ROLE,
    MODIFIER,
    /** The trait of an operation or instruction that lets its first two operands change places. */
    COMMUTATIVE
  }
}
