package dev.wavesmith.generator.audit.prove;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.Verdict;
import dev.wavesmith.generator.audit.claim.Obligation;
import dev.wavesmith.generator.audit.formula.Evaluator;
import dev.wavesmith.generator.audit.formula.Formulas;
import dev.wavesmith.generator.audit.formula.Primitives;
import dev.wavesmith.generator.audit.formula.SmtScript;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides obligations: by a few values, then by the solver, and if it gives up by many values. */
public final class Prover {
  /**
   * Starts the detail of what counts as refuted for want of a proof, a test and a counterexample.
   */
  public static final String UNDECIDED = "the solver gave up";

  // Work counts nodes worked out, and steps are Z3's own measure.
  private static final long FIRST_WORK = 10_000;
  private static final long FULL_WORK = 10_000_000;
  private static final int SHORT_STEPS = 500_000;
  private static final int FULL_STEPS = 3_000_000;

  /** Fewer values than this that meet the assumption are no test. */
  private static final int LEAST_ACCEPTED = 100;

  private static final String CHECK = "(check-sat)";

  /** Multiplies out both sides, which settles the laws of sums and products. */
  private static final String EXPAND = "(check-sat-using (using-params simplify :som true))";

  private final VerdictStore store;
  private final boolean isExhaustive;

  /** A prover that, if {@code isExhaustive}, tests on all values where they are few enough. */
  public Prover(VerdictStore store, boolean isExhaustive) {
    this.store = store;
    this.isExhaustive = isExhaustive;
  }

  public Outcome decide(Obligation obligation) {
    Outcome lemmas =
        obligation.lemmas().stream().map(this::decide).reduce(Outcome::worse).orElse(null);
    if (lemmas != null && lemmas.verdict() != Verdict.REFUTED) {
      return lemmas;
    }
    String settings =
        List.of(
                FIRST_WORK,
                FULL_WORK,
                SHORT_STEPS,
                FULL_STEPS,
                isExhaustive,
                obligation.isBound(),
                obligation.shown().keySet())
            .toString();
    return store.outcome(settings + obligation.script().text(), () -> decideAnew(obligation));
  }

  private Outcome decideAnew(Obligation obligation) {
    Tester tester = new Tester(obligation);
    String counterexample = tester.findCounterexample(FIRST_WORK);
    if (counterexample != null) {
      return new Outcome(Verdict.REFUTED, counterexample);
    }
    Outcome solved = obligation.isBound() ? null : solve(obligation);
    return solved != null ? solved : test(obligation, tester);
  }

  /** Null if the solver gives up. */
  private static @Nullable Outcome solve(Obligation obligation) {
    List<Term> nodes = Evaluator.inOrder(List.of(obligation.assumption(), obligation.claim()));
    boolean hasShifts =
        nodes.stream()
            .anyMatch(
                node -> node.primitive() == Primitive.SHIFT_LEFT && !node.argument(1).isConstant());
    boolean isHard = nodes.stream().anyMatch(SmtScript::isHard);
    Formulas f = new Formulas();
    Term assumption = obligation.assumption();
    Term products = f.withProducts(obligation.claim());
    if ((isHard && shows(true, assumption, obligation.claim(), CHECK))
        || ((isHard || hasShifts) && shows(false, assumption, products, EXPAND))
        || (isHard && hasShifts && shows(true, assumption, products, CHECK))) {
      return Outcome.PROVED;
    }
    SmtScript script = obligation.script();
    Map<Term, String> shown = new HashMap<>();
    Counterexample.nodes(obligation).forEach(node -> shown.put(node, script.bits(node)));
    try (Solver solver = new Solver()) {
      Solver.Answer answer = solver.check(script.text(), CHECK, FULL_STEPS);
      // The solver knows nothing about an approximation, so its model may be impossible.
      if (answer == Solver.Answer.SAT
          && nodes.stream().noneMatch(node -> Primitives.isApproximation(node.primitive()))) {
        return new Outcome(
            Verdict.REFUTED,
            Counterexample.describe(
                obligation, node -> solver.value(requireNonNull(shown.get(node)))));
      }
      return answer == Solver.Answer.UNSAT ? Outcome.PROVED : null;
    }
  }

  /** A short attempt, which can only prove. */
  private static boolean shows(boolean isCoarse, Term assumption, Term claim, String command) {
    try (Solver solver = new Solver()) {
      String script =
          new SmtScript(isCoarse).require(assumption, true).require(claim, false).text();
      return solver.check(script, command, SHORT_STEPS) == Solver.Answer.UNSAT;
    }
  }

  private Outcome test(Obligation obligation, Tester tester) {
    boolean exhausts = isExhaustive && tester.canExhaust();
    String counterexample = exhausts ? tester.exhaust() : tester.findCounterexample(FULL_WORK);
    if (counterexample != null) {
      return new Outcome(Verdict.REFUTED, counterexample);
    } else if (tester.accepted() < (exhausts ? 1 : LEAST_ACCEPTED)) {
      return new Outcome(
          Verdict.REFUTED,
          UNDECIDED + ", and only " + tester.accepted() + " test values meet its condition");
    }
    return new Outcome(
        obligation.isBound() ? Verdict.APPROXIMATE : Verdict.TESTED,
        (exhausts ? "holds for all %d values" : "holds for %d edge and random values")
            .formatted(tester.accepted()));
  }
}
