package dev.wavesmith.dsl.syntax;

import dev.wavesmith.dsl.syntax.Expr.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An instruction that a hazard speaks of. A selector is a name or a pattern for mnemonics.
 *
 * @param exceptions the selectors after "but"
 */
public record Event(
    Expr selector, List<Expr> exceptions, List<Access> accesses, List<Value> values) {

  /** What the instruction does with a register, in any operand or in the named one. */
  public record Access(
      boolean isNegated, String verb, boolean isPair, Name registers, @Nullable Name operand) {}

  /** What is asked of an immediate operand; "plus" has the operator {@code <=}. */
  public record Value(Name operand, String operator, int number) {}

  /** Stands for the same register, out of some sets, in all steps of a hazard. */
  public record Variable(Name name, List<Name> sets) {}

  /** So many instructions, each of which is one of the events. */
  public record Expiry(Expr count, List<Event> events) {}

  /** A step of a hazard, and what makes it harmless again. */
  public record Stage(List<Event> events, List<Expiry> until) {}
}
