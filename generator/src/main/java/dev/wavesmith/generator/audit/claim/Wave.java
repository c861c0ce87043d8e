package dev.wavesmith.generator.audit.claim;

import static dev.wavesmith.dsl.model.Primitive.SHIFT_LEFT;

import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.formula.Formulas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The unknowns of one claim, and what is assumed of them. A claim is about one lane, which is any
 * active one; so what reads no other lane comes out the same for every wave size.
 */
final class Wave {
  final Formulas f = new Formulas();
  final Library library;
  final int size;

  /** The lane that the claim is about. */
  final Term own;

  /** Any lane, active or not. */
  final Term other;

  /** The lanes that are on at the start. */
  final Value active;

  final Map<Signature, Meaning> meanings = new LinkedHashMap<>();

  private final Map<Value, Term> words = new HashMap<>();
  private final Set<Term> lanesRead = new LinkedHashSet<>();
  private final List<UnaryOperator<Term>> facts = new ArrayList<>();
  private final Map<String, Term> queries = new HashMap<>();
  private Term assumed = f.truth(true);
  private int names;

  Wave(Library library) {
    this.library = library;
    size = library.waveSize;
    own = f.unknown("lane_id", Integer.numberOfTrailingZeros(size));
    other = f.unknown("other_lane", own.width());
    Term exec = f.or(f.unknown("exec", size), f.of(SHIFT_LEFT, f.constant(size, 1), own));
    active = new Value(1, false, lane -> lane == own ? f.truth(true) : f.bit(exec, lane));
    words.put(active, exec);
    lanesRead.add(own);
  }

  Term lane(int number) {
    return f.constant(own.width(), number);
  }

  /** A name that no other unknown has. */
  String newName(String stem) {
    return stem + "#" + names++;
  }

  /** A value about which nothing is known, in any lane. */
  Value unknown(String name, int width) {
    Term mine = f.unknown(name, width);
    return new Value(
        width,
        false,
        lane -> {
          lanesRead.add(lane);
          return lane == own
              ? mine
              : f.select(f.equal(lane, own), mine, f.unknown(name, width, lane));
        });
  }

  /** An unknown that is the same in all active lanes. */
  Value uniform(String name, int width) {
    Term mine = f.unknown(name, width);
    return new Value(
        width, true, lane -> f.select(active.at(lane), mine, f.unknown(name, width, lane)));
  }

  /** A lane mask as a number. */
  Term word(Value mask) {
    Term word = words.get(mask);
    if (word == null) {
      word = f.constant(size, 0);
      for (int i = 0; i < size; i++) {
        word = f.or(word, f.of(SHIFT_LEFT, f.resize(mask.at(lane(i)), size), lane(i)));
      }
      words.put(mask, word);
    }
    return word;
  }

  /** A number as a lane mask. */
  Value mask(Term word) {
    Value mask = new Value(1, false, lane -> f.bit(word, lane));
    words.put(mask, word);
    return mask;
  }

  void assume(Term hypothesis) {
    assumed = f.and(assumed, hypothesis);
  }

  /** What the compiler answers when a rule asks about a value, or with no value about the wave. */
  Term query(Term query, @Nullable Value about) {
    String name = query.name() + (about == null ? "" : "(" + query.argument(0).name() + ")");
    Term answer = queries.get(name);
    if (answer == null) {
      answer = f.unknown(name, query.width());
      queries.put(name, answer);
      describe(query.name(), answer, about);
    }
    return answer;
  }

  private void describe(String question, Term answer, @Nullable Value about) {
    if (about == null) {
      assume(f.implies(answer, f.equal(word(active), f.constant(size, -1))));
    } else if ((question.equals("at_most") || question.equals("may_set"))
        && about.width <= Long.SIZE) {
      facts.add(
          lane ->
              fact(question.equals("at_most"), f.resize(about.at(lane), answer.width()), answer));
    }
  }

  /** That a value is at most a bound, or else that it has no bit outside a mask. */
  Term fact(boolean isBound, Term value, Term known) {
    return isBound ? f.not(f.less(known, value)) : f.equal(f.and(value, known), value);
  }

  /** Whether the compiler has said that nothing uses a value; false if it was not asked. */
  Term isUnused(String variable) {
    return queries.getOrDefault("is_unused(" + variable + ")", f.truth(false));
  }

  /** All that is assumed. Facts are stated for the lanes that have been read so far. */
  Term assumptions() {
    Term all = assumed;
    for (Term lane : List.copyOf(lanesRead)) {
      for (UnaryOperator<Term> fact : facts) {
        all = f.and(all, f.implies(active.at(lane), fact.apply(lane)));
      }
    }
    return all;
  }
}
