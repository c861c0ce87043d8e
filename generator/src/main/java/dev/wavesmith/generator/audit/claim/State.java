package dev.wavesmith.generator.audit.claim;

import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.formula.Formulas;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What a pattern, or the code that replaces it, has done so far. */
final class State {
  /** Something that must hold in the claim's lane. */
  record Need(String what, Term claim) {}

  /** A use of a definition whose meaning has been applied. */
  record Applied(List<Value> results, Reading reading, Meaning meaning) {}

  final Wave wave;
  final Formulas f;
  final List<Memory.Access> accesses = new ArrayList<>();
  final List<Need> needs = new ArrayList<>();

  /** Where each effect other than a store has happened. */
  final Map<Meaning.Action, Term> actions = new EnumMap<>(Meaning.Action.class);

  /** The two operands that each result of a binary operation was made from. */
  final Map<Term, List<Term>> operands = new HashMap<>();

  Value active;
  Memory memory = Memory.UNTOUCHED;

  /** The choices that have led here. */
  Term path;

  private final Reading.Side side;

  State(Wave wave, Reading.Side side) {
    this.wave = wave;
    this.side = side;
    f = wave.f;
    active = wave.active;
    path = f.truth(true);
  }

  static Map<String, Value> named(Signature callee, List<Value> arguments) {
    Map<String, Value> operands = new LinkedHashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      operands.put(callee.parameters().get(i).name(), arguments.get(i));
    }
    return operands;
  }

  Reading.Use use(String stem, Map<String, Value> operands) {
    return new Reading.Use(wave.newName(stem), side, operands, active, memory);
  }

  /** The source may count on a requirement, and the result must meet it. */
  void require(String what, Term claim) {
    if (side == Reading.Side.SOURCE) {
      wave.assume(claim);
    } else if (!claim.is(1)) {
      needs.add(new Need(what, f.implies(f.and(path, active.at(wave.own)), claim)));
    }
  }

  /** Performs a meaning. Its results are defined in every lane. */
  Applied apply(Signature callee, List<Value> arguments) {
    Meaning meaning = wave.library.meaning(callee);
    wave.meanings.put(callee, meaning);
    Reading.Use use = use(callee.name(), named(callee, arguments));
    Map<Term, Reading> readings = new HashMap<>();
    Function<Term, Reading> in =
        lane -> readings.computeIfAbsent(lane, unused -> new Reading(wave, use, lane));
    Reading own = in.apply(wave.own);
    requireOperands(callee, arguments, own);
    List<Value> results = new ArrayList<>();
    for (Term result : meaning.results()) {
      own.read(result);
      results.add(
          new Value(
              result.width(), false, lane -> noted(in.apply(lane).read(result), arguments, lane)));
    }
    meaning.effects().forEach(effect -> perform(effect, own, callee));
    own.loads.forEach(load -> accesses.add(made(load, callee)));
    Term activates = wave.library.contract(callee).activates();
    if (activates != null) {
      active = new Value(1, false, lane -> in.apply(lane).read(activates));
    }
    return new Applied(results, own, meaning);
  }

  private Term noted(Term result, List<Value> arguments, Term lane) {
    if (arguments.size() == 2) {
      List<Term> pair = List.of(arguments.get(0).at(lane), arguments.get(1).at(lane));
      if (!pair.contains(result)) {
        operands.putIfAbsent(result, pair);
      }
    }
    return result;
  }

  void requireOperands(Signature callee, List<Value> arguments, Reading own) {
    Term allowed = own.read(wave.library.contract(callee).given());
    for (int i = 0; i < arguments.size(); i++) {
      Signature.Parameter parameter = callee.parameters().get(i);
      Value argument = arguments.get(i);
      if (!parameter.members().isEmpty()) {
        allowed =
            f.and(
                allowed,
                f.less(
                    argument.at(wave.own), f.constant(argument.width, parameter.members().size())));
      } else if (parameter.place() == Signature.Place.UNIFORM && !argument.isUniform) {
        Term same = f.equal(argument.at(wave.other), argument.at(wave.own));
        allowed = f.and(allowed, f.implies(active.at(wave.other), same));
      }
    }
    require("the operands of " + callee.name() + " are allowed", allowed);
  }

  private void perform(Meaning.Effect effect, Reading own, Signature callee) {
    if (effect.action() == Meaning.Action.STORE) {
      Memory.Access store = made(own.store(effect), callee);
      memory = memory.with(store);
      accesses.add(store);
    } else {
      actions.merge(effect.action(), own.read(effect.guard()), f::or);
    }
  }

  /** Only an instruction has to be aligned as the hardware wants. */
  private Memory.Access made(Memory.Access access, Signature callee) {
    return new Memory.Access(
        f.and(active.at(wave.own), access.guard()),
        access.space(),
        access.address(),
        access.value(),
        callee.kind() == Signature.Kind.INSTR ? access.wholeBytes() : 0);
  }

  /** A result that only the lanes of a mask have written; the others hold junk. */
  Value writtenIn(Value lanes, Value result, boolean isUniform) {
    Value junk = wave.unknown(wave.newName("junk"), result.width);
    return new Value(
        result.width,
        isUniform,
        lane ->
            lane == wave.own || lanes.at(lane).is(1)
                ? result.at(lane)
                : f.select(lanes.at(lane), result.at(lane), junk.at(lane)));
  }
}
