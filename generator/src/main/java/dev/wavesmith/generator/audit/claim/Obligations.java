package dev.wavesmith.generator.audit.claim;

import dev.wavesmith.dsl.model.Contract;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.formula.Evaluator;
import dev.wavesmith.generator.audit.formula.Formulas;
import dev.wavesmith.generator.audit.formula.Primitives;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Collects the obligations of a claim. What they may assume is only known when all are there. */
final class Obligations {
  private final Wave wave;
  private final Formulas f;
  private final List<Function<Term, Obligation>> pending = new ArrayList<>();

  Obligations(Wave wave) {
    this.wave = wave;
    f = wave.f;
  }

  Claim claim() {
    Term assumed = wave.assumptions();
    return new Claim(
        assumed,
        pending.stream().map(obligation -> obligation.apply(assumed)).toList(),
        wave.meanings);
  }

  /** Adds an obligation; {@code lemmas} gets all that it may assume. */
  void add(
      String what,
      Term where,
      Term claim,
      Map<String, Term> shown,
      Function<Term, List<Obligation>> lemmas) {
    pending.add(
        assumed -> {
          Term assumption = f.and(assumed, where);
          return new Obligation(what, assumption, claim, shown, false, lemmas.apply(assumption));
        });
  }

  void add(String what, Term where, Term claim) {
    add(what, where, claim, Map.of(), assumption -> List.of());
  }

  void ensures(Contract contract, Term where, Term claim, Map<String, Term> shown) {
    String what =
        contract.isApproximate()
            ? "the error is within its bound"
            : "the result meets its specification";
    pending.add(
        assumed ->
            new Obligation(
                what, f.and(assumed, where), claim, shown, contract.isApproximate(), List.of()));
  }

  /** A clause or condition, in a lane at the start. */
  Term specified(Term formula, Map<String, Value> values, Term lane) {
    Reading.Use use =
        new Reading.Use(
            wave.newName("clause"),
            Reading.Side.SPECIFICATION,
            values,
            wave.active,
            Memory.UNTOUCHED);
    return new Reading(wave, use, lane).read(formula);
  }

  /**
   * Equal bits; or two NaNs, where the operation computes with floats and does not just move bits.
   */
  Term same(Signature op, Meaning meaning, Term source, Term result) {
    // Even an equation of a term with itself goes to the solver.
    Term equal =
        source.width() > Long.SIZE
            ? f.equal(source, result)
            : f.verbatim(Primitive.EQUAL, 1, List.of(source, result), 0, "");
    boolean mayBeAnyNan =
        op.results().get(0).isFloat()
            && Evaluator.inOrder(meaning.results()).stream()
                .map(Term::primitive)
                .anyMatch(p -> Primitives.isIeee(p) || Primitives.isApproximation(p));
    return mayBeAnyNan ? f.or(equal, f.and(isNan(source), isNan(result))) : equal;
  }

  Term isNan(Term value) {
    return f.not(f.of(Primitive.IEEE_EQUAL, 1, List.of(value, value)));
  }

  /** A lemma that spares the solver from comparing each byte that is read with each other one. */
  List<Obligation> sameLoads(State source, State result, Term assumption, Term a, Term b) {
    boolean loadsAlike =
        source.accesses.size() == result.accesses.size() && source.accesses.size() > 1 && a != b;
    return loadsAlike
        ? List.of(
            new Obligation("both put the same bytes of memory together", assumption, alike(a, b)))
        : List.of();
  }

  /** Implies that two terms are equal, by comparing their parts down to the addresses. */
  private Term alike(Term a, Term b) {
    boolean hasSameTop =
        a.primitive() == b.primitive()
            && a.name().equals(b.name())
            && a.value() == b.value()
            && widths(a).equals(widths(b));
    if (a == b
        || !hasSameTop
        || Evaluator.inOrder(List.of(a)).stream()
            .noneMatch(
                node -> node.primitive() == Primitive.INPUT && !node.arguments().isEmpty())) {
      return f.equal(a, b);
    }
    Term all = f.truth(true);
    for (int i = 0; i < a.arguments().size(); i++) {
      all = f.and(all, alike(a.argument(i), b.argument(i)));
    }
    return all;
  }

  private static List<Integer> widths(Term node) {
    return node.arguments().stream().map(Term::width).toList();
  }

  /** What the code's own steps have required. */
  void needs(State state) {
    state.needs.forEach(need -> add(need.what(), f.truth(true), need.claim()));
  }

  void sameEffects(State source, State result) {
    Term path = result.path;
    if (source.active != result.active) {
      add(
          "the same lanes are on afterwards",
          path,
          f.equal(source.active.at(wave.other), result.active.at(wave.other)));
    }
    for (Meaning.Action action : Meaning.Action.values()) {
      if (source.actions.containsKey(action) || result.actions.containsKey(action)) {
        Term never = f.truth(false);
        add(
            "both " + action.name().toLowerCase(Locale.ROOT) + " or neither does",
            path,
            f.equal(
                source.actions.getOrDefault(action, never),
                result.actions.getOrDefault(action, never)));
      }
    }
    for (String space : source.memory.changedSpaces(result.memory)) {
      sameMemory(space, source.memory, result.memory, path);
    }
    allowedAccesses(source, result);
  }

  private void sameMemory(String space, Memory source, Memory result, Term path) {
    Term address = f.unknown("any address", Long.SIZE);
    Map<String, Term> shown = new LinkedHashMap<>();
    shown.put("source leaves there", source.load(f, space, address, Byte.SIZE));
    shown.put("result leaves there", result.load(f, space, address, Byte.SIZE));
    List<Term> bytes = List.copyOf(shown.values());
    Term sameStores = source.hasSameStores(f, result);
    add(
        space + " ends up the same",
        path,
        f.verbatim(Primitive.EQUAL, 1, bytes, 0, ""),
        shown,
        assumption ->
            sameStores.isConstant()
                ? List.of()
                : List.of(new Obligation("both make the same stores", assumption, sameStores)));
  }

  /** An access that nothing checks may fault, so it must be one that the source makes too. */
  private void allowedAccesses(State source, State result) {
    Term inside = f.truth(true);
    Term aligned = f.truth(true);
    for (Memory.Access access : result.accesses) {
      Term shared = f.not(f.truth(access.guard().is(1)));
      for (Memory.Access other : source.accesses) {
        if (other.space().equals(access.space()) && other.bytes() >= access.bytes()) {
          Term distance = f.of(Primitive.SUBTRACT, access.address(), other.address());
          Term within =
              other.bytes() == access.bytes()
                  ? f.equal(access.address(), other.address())
                  : f.less(distance, f.constant(Long.SIZE, other.bytes() - access.bytes() + 1L));
          shared = f.or(shared, f.and(other.guard(), within));
        }
      }
      inside = f.and(inside, shared);
      Long most = wave.library.alignments.get(access.space());
      if (most != null && access.wholeBytes() != 0) {
        long low = Math.min(Integer.highestOneBit(2 * access.wholeBytes() - 1), most) - 1;
        aligned =
            f.and(
                aligned,
                f.implies(
                    access.guard(),
                    f.equal(
                        f.and(access.address(), f.constant(Long.SIZE, low)),
                        f.constant(Long.SIZE, 0))));
      }
    }
    if (!inside.is(1)) {
      add("the result touches no memory that the source does not", result.path, inside);
    }
    if (!aligned.is(1)) {
      add("each access is aligned", result.path, aligned);
    }
  }
}
