package dev.wavesmith.generator.audit.claim;

import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.formula.SmtScript;
import java.util.List;
import java.util.Map;

/**
 * A formula that must hold wherever its assumption does.
 *
 * @param shown what a counterexample lists beside the unknowns
 * @param isBound whether it bounds an error, and so is only tested
 * @param lemmas if there are any, together they imply the claim and are easier to prove
 */
public record Obligation(
    String what,
    Term assumption,
    Term claim,
    Map<String, Term> shown,
    boolean isBound,
    List<Obligation> lemmas) {
  public Obligation(String what, Term assumption, Term claim) {
    this(what, assumption, claim, Map.of(), false, List.of());
  }

  /** A script that is unsatisfiable if the obligation holds. */
  public SmtScript script() {
    return new SmtScript(false).require(assumption, true).require(claim, false);
  }
}
