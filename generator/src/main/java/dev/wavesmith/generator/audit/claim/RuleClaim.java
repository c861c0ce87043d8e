package dev.wavesmith.generator.audit.claim;

import dev.wavesmith.dsl.model.Contract;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.formula.Formulas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Works out the obligations of a rule. */
public final class RuleClaim {
  private final RuleCase instance;
  private final Rule rule;
  private final Wave wave;
  private final Formulas f;
  private final Match match;
  private final List<String> assumptions;
  private final Obligations obligations;

  private RuleClaim(Library library, RuleCase instance) {
    this.instance = instance;
    rule = instance.rule();
    wave = new Wave(library);
    f = wave.f;
    match = new Match(wave, instance);
    assumptions = instance.assumptions(library.enumerations);
    obligations = new Obligations(wave);
  }

  /**
   * What a rule claims in one case.
   *
   * @throws NoFormula if something that it matches or builds has no meaning
   */
  public static Claim of(Library library, RuleCase instance) {
    return new RuleClaim(library, instance).claim();
  }

  private Claim claim() {
    wave.assume(specified(rule.condition(), match.values));
    if (assumptions.contains("no_nan")) {
      match.floats.forEach(value -> wave.assume(f.not(obligations.isNan(value))));
    }
    Choices choices = new Choices();
    do {
      Execution code =
          instance.kind().isMachine()
              ? new MachineExecution(wave, choices, match.registers)
              : new NirExecution(wave, choices, match.values);
      Value result = code.run(rule.body());
      if (result != null && code instanceof MachineExecution machine) {
        if (instance.kind() == RuleCase.Kind.SCC) {
          machine.requireInScc(result, "its user");
        }
        result = machine.as(rule.root().width(), result);
      }
      if (result != null) {
        result(code.state, result);
      }
      obligations.sameEffects(match.state, code.state);
      obligations.needs(code.state);
    } while (choices.next());
    return obligations.claim();
  }

  private Term specified(Term formula, Map<String, Value> values) {
    return obligations.specified(formula, values, wave.own);
  }

  private void result(State state, Value value) {
    Term source = match.root.results().get(0).at(wave.own);
    Term result = value.at(wave.own);
    Map<String, Term> shown = new LinkedHashMap<>();
    shown.put("source", source);
    shown.put("result", result);
    Term isFree =
        f.or(
            match.root.reading().isUndefined(match.root.meaning().results().get(0)),
            wave.isUnused(rule.pattern().name()));
    Term where = f.and(state.path, f.not(isFree));
    Contract contract = rule.contract();
    Term ensures = contract.ensures();
    if (ensures != null) {
      Map<String, Value> values = new HashMap<>(match.values);
      values.put(Contract.EXACT, match.root.results().get(0));
      values.put(Contract.RESULT, value);
      Term domain = f.and(where, specified(contract.given(), values));
      obligations.ensures(contract, domain, specified(ensures, values), shown);
    } else if (instance.kind() == RuleCase.Kind.UPPER_BOUND
        || instance.kind() == RuleCase.Kind.POSSIBLE_BITS) {
      obligations.add(
          "the fact holds of the source",
          where,
          wave.fact(instance.kind() == RuleCase.Kind.UPPER_BOUND, source, result),
          shown,
          all -> List.of());
    } else {
      Term agrees = f.truth(false);
      for (Term allowed : allowedResults(source)) {
        agrees = f.or(agrees, same(allowed, result));
      }
      obligations.add(
          "the result equals the source",
          where,
          agrees,
          shown,
          all ->
              rule.root().has(Reduction.TRAIT)
                  ? Reduction.lemmas(match, state, result, all)
                  : obligations.sameLoads(match.state, state, all, source, result));
    }
  }

  /** Contraction lets a sum take a product that has not been rounded. */
  private List<Term> allowedResults(Term source) {
    List<Term> allowed = new ArrayList<>(List.of(source));
    for (int i = 0;
        i < 2 && assumptions.contains("contraction") && source.primitive() == Primitive.IEEE_ADD;
        i++) {
      Term addend = source.argument(i);
      boolean isNegated =
          addend.primitive() == Primitive.XOR && addend.argument(1) == signBit(addend);
      Term product = isNegated ? addend.argument(0) : addend;
      if (product.primitive() == Primitive.IEEE_MUL) {
        for (int factor = 0; factor < (isNegated ? 2 : 1); factor++) {
          Term first = product.argument(factor);
          allowed.add(
              f.of(
                  Primitive.IEEE_FMA,
                  source.width(),
                  List.of(
                      isNegated ? f.of(Primitive.XOR, first, signBit(first)) : first,
                      product.argument(1 - factor),
                      source.argument(1 - i))));
        }
      }
    }
    return allowed;
  }

  private Term same(Term source, Term result) {
    Term same = obligations.same(rule.root(), match.root.meaning(), source, result);
    if (assumptions.contains("no_signed_zero") && rule.root().results().get(0).isFloat()) {
      Term size = f.and(f.or(source, result), f.not(signBit(source)));
      return f.or(same, f.equal(size, f.constant(size.width(), 0)));
    }
    return same;
  }

  private Term signBit(Term value) {
    return f.constant(value.width(), 1L << (value.width() - 1));
  }
}
