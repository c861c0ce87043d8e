package dev.wavesmith.generator.audit.prove;

import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.claim.Obligation;
import dev.wavesmith.generator.audit.formula.Evaluator;
import dev.wavesmith.generator.audit.formula.Sample;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks an obligation on values. */
final class Tester {
  /** The most input bits that are tried exhaustively. */
  private static final int MAX_EXHAUSTIVE_BITS = 32;

  private final Obligation obligation;
  private final Evaluator evaluator;
  private long accepted;

  Tester(Obligation obligation) {
    this.obligation = obligation;
    evaluator = new Evaluator(Counterexample.roots(obligation));
  }

  /** How many of the values so far have met the assumption. */
  long accepted() {
    return accepted;
  }

  /** Tries edge and random values until about so many nodes have been worked out. */
  @Nullable String findCounterexample(long work) {
    long samples = work / evaluator.nodes().size();
    accepted = 0;
    for (long number = 0; number < samples; number++) {
      if (fails(new Sample(number))) {
        return Counterexample.describe(obligation, evaluator::value);
      }
    }
    return null;
  }

  private List<Term> unknowns() {
    return evaluator.nodes().stream().filter(node -> node.primitive() == Primitive.INPUT).toList();
  }

  boolean canExhaust() {
    return unknowns().stream().allMatch(unknown -> unknown.arguments().isEmpty())
        && unknowns().stream().mapToInt(Term::width).sum() <= MAX_EXHAUSTIVE_BITS;
  }

  /** Tries all values; each approximation errs in a direction that is drawn for the value. */
  @Nullable String exhaust() {
    Map<Term, Integer> positions = new HashMap<>();
    int bits = 0;
    for (Term unknown : unknowns()) {
      positions.put(unknown, bits);
      bits += unknown.width();
    }
    accepted = 0;
    for (long number = 0; number < 1L << bits; number++) {
      if (fails(new Numbered(number, positions))) {
        return Counterexample.describe(obligation, evaluator::value);
      }
    }
    return null;
  }

  /** Unknowns that are fields of a number. */
  private record Numbered(long number, Map<Term, Integer> positions) implements Evaluator.Inputs {
    @Override
    public long value(Term unknown, long argument) {
      return number >>> positions.getOrDefault(unknown, 0);
    }

    @Override
    public int error(Term approximation, long argument) {
      return new Sample(number).error(approximation, argument);
    }
  }

  private boolean fails(Evaluator.Inputs inputs) {
    evaluator.run(inputs);
    long applies = evaluator.value(obligation.assumption());
    accepted += applies;
    return applies != 0 && evaluator.value(obligation.claim()) == 0;
  }
}
