package dev.wavesmith.generator.audit.claim;

import dev.wavesmith.dsl.model.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Leads one run after another through each way in which the compile-time choices of some code can
 * go.
 */
final class Choices {
  private static final int MAX_RUNS = 256;
  private static final int MAX_CHOICES = 64;

  private final List<Boolean> answers = new ArrayList<>();
  private final Map<Term, Boolean> decided = new HashMap<>();
  private int runs = 1;

  boolean decide(Term condition, State state) {
    if (condition.isConstant()) {
      return condition.is(1);
    }
    Boolean answer = decided.get(condition);
    if (answer == null) {
      if (decided.size() == MAX_CHOICES) {
        throw new NoFormula("it makes more than " + MAX_CHOICES + " choices in a row");
      } else if (decided.size() == answers.size()) {
        answers.add(true);
      }
      answer = answers.get(decided.size());
      decided.put(condition, answer);
      state.path = state.f.and(state.path, answer ? condition : state.f.not(condition));
    }
    return answer;
  }

  /** Prepares the next run, if there is one. */
  boolean next() {
    decided.clear();
    int last = answers.lastIndexOf(true);
    if (last < 0) {
      return false;
    } else if (++runs > MAX_RUNS) {
      throw new NoFormula("its choices can go more than " + MAX_RUNS + " ways");
    }
    answers.subList(last, answers.size()).clear();
    answers.add(false);
    return true;
  }
}
