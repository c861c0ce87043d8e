package dev.wavesmith.generator.audit.claim;

import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.formula.Evaluator;
import dev.wavesmith.generator.audit.formula.Formulas;
import dev.wavesmith.generator.audit.formula.Primitives;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lemmas which show that a tree of operations gives the total of a fold over lanes. A solver cannot
 * reorder 32 sums or minima itself, but it can count how often each lane's value is in the tree.
 */
final class Reduction {
  /** Says that an operation's fold may join its values, and its first total, in any order. */
  static final String TRAIT = "any_order";

  /** Whether a tree has the value of {@link Wave#other} once, twice, and whether it has a stray. */
  private record Count(Term once, Term twice, Term stray) {}

  private final Wave wave;
  private final Formulas f;
  private final Reading reading;
  private final Term fold;
  private final Term step;
  private final Term element;
  private final Term identity;
  private final String variable;
  private final Map<Term, List<Term>> operands;
  private final Map<Term, Count> counts = new HashMap<>();

  private Reduction(Match match, Term element, State result) {
    this.element = element;
    wave = result.wave;
    f = wave.f;
    operands = result.operands;
    reading = match.root.reading();
    fold = match.root.meaning().results().get(0);
    step = fold.argument(3);
    variable = reading.read(element.argument(0)).name();
    identity = reading.read(fold.argument(2));
  }

  /** The fold must be {@code fold j, total = first: (test ? join(total, lane(x, j)) : total)}. */
  static List<Obligation> lemmas(Match match, State state, Term result, Term assumption) {
    Term fold = match.root.meaning().results().get(0);
    List<Term> elements = new ArrayList<>();
    if (fold.primitive() == Primitive.FOLD
        && fold.argument(3).primitive() == Primitive.SELECT
        && fold.argument(3).argument(2) == fold.argument(1)) {
      Evaluator.inOrder(List.of(fold.argument(3).argument(1))).stream()
          .filter(node -> node.primitive() == Primitive.LANE)
          .forEach(elements::add);
    }
    return elements.size() == 1 && elements.get(0).argument(1) == fold.argument(0)
        ? new Reduction(match, elements.get(0), state).lemmas(result, assumption)
        : List.of();
  }

  private List<Obligation> lemmas(Term result, Term assumption) {
    Term wanted =
        reading
            .with(Map.of(fold.argument(0), f.resize(wave.other, Integer.SIZE)))
            .read(step.argument(0));
    Count count = count(result);
    Term exact = f.and(f.equal(count.once(), wanted), f.not(f.or(count.twice(), count.stray())));
    List<Obligation> lemmas = new ArrayList<>();
    lemmas.add(
        new Obligation(
            "the result joins the value of each lane that counts once, and nothing else",
            assumption,
            exact));
    Term a = f.unknown("a", fold.width());
    Term b = f.unknown("b", fold.width());
    Term c = f.unknown("c", fold.width());
    // For floats the order changes the result, and the operation allows any.
    if (Evaluator.inOrder(List.of(join(a, b))).stream()
        .noneMatch(node -> Primitives.isIeee(node.primitive()))) {
      Term laws =
          f.and(f.equal(join(a, b), join(b, a)), f.equal(join(join(a, b), c), join(a, join(b, c))));
      lemmas.add(
          new Obligation(
              "the order of joining, and the first total, change nothing",
              f.truth(true),
              f.and(laws, f.equal(join(identity, a), a))));
    }
    return lemmas;
  }

  private Term join(Term a, Term b) {
    return reading.with(Map.of(fold.argument(1), a, element, b)).read(step.argument(1));
  }

  private Count count(Term tree) {
    Count count = counts.get(tree);
    if (count == null) {
      count = countAnew(tree);
      counts.put(tree, count);
    }
    return count;
  }

  private Count countAnew(Term tree) {
    Term no = f.truth(false);
    List<Term> pair = operands.get(tree);
    if (tree == identity) {
      return new Count(no, no, no);
    } else if (pair != null
        && pair.get(1).width() == tree.width()
        && pair.get(0).width() == tree.width()
        && join(pair.get(0), pair.get(1)) == tree) {
      Count a = count(pair.get(0));
      Count b = count(pair.get(1));
      return new Count(
          f.or(a.once(), b.once()),
          f.or(f.and(a.once(), b.once()), f.or(a.twice(), b.twice())),
          f.or(a.stray(), b.stray()));
    }
    if (tree.primitive() == Primitive.INPUT && tree.name().equals(variable)) {
      Term lane = tree.arguments().isEmpty() ? wave.own : tree.argument(0);
      return new Count(f.equal(lane, wave.other), no, no);
    }
    return tree.primitive() == Primitive.SELECT ? chosen(tree) : new Count(no, no, f.truth(true));
  }

  private Count chosen(Term select) {
    Term condition = select.argument(0);
    Count a = count(select.argument(1));
    Count b = count(select.argument(2));
    return new Count(
        f.select(condition, a.once(), b.once()),
        f.select(condition, a.twice(), b.twice()),
        f.select(condition, a.stray(), b.stray()));
  }
}
