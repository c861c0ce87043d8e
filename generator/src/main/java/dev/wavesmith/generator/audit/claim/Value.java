package dev.wavesmith.generator.audit.claim;

import dev.wavesmith.dsl.model.Term;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What each lane of a wave holds. A lane's formula is made when it is first asked for. */
final class Value {
  final int width;

  /** Whether it is known to be the same in all active lanes. */
  final boolean isUniform;

  private final UnaryOperator<Term> formula;
  private final Map<Term, Term> byLane = new HashMap<>();

  Value(int width, boolean isUniform, UnaryOperator<Term> formula) {
    this.width = width;
    this.isUniform = isUniform;
    this.formula = formula;
  }

  /** The same in every lane, whether it is on or not. */
  static Value everywhere(Term term) {
    return new Value(term.width(), true, lane -> term);
  }

  Term at(Term lane) {
    Term term = byLane.get(lane);
    if (term == null) {
      term = formula.apply(lane);
      byLane.put(lane, term);
    }
    return term;
  }

  Value map(int newWidth, UnaryOperator<Term> change) {
    return new Value(newWidth, isUniform, lane -> change.apply(at(lane)));
  }
}
