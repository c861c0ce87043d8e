package dev.wavesmith.generator.audit.claim;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.formula.Formulas;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of a rule, function or role on formulas, as generated code runs them on values.
 */
abstract class Execution {
  final State state;
  final Wave wave;
  final Formulas f;
  Map<String, Value> variables;

  private final Choices choices;

  Execution(Wave wave, Choices choices, Map<String, Value> variables) {
    this.wave = wave;
    this.choices = choices;
    this.variables = new HashMap<>(variables);
    state = new State(wave, Reading.Side.RESULT);
    f = wave.f;
  }

  /** The results of a call. */
  abstract List<Value> call(Code.Call call);

  /** The value of what is neither a variable, a choice nor a call. */
  abstract Value special(Code code);

  /** Runs a step that only one kind of code has. */
  abstract void special(Step step);

  /** What the steps return, or null if they reach their end. */
  final @Nullable Value run(List<Step> steps) {
    for (Step step : steps) {
      if (step instanceof Step.Return result) {
        return value(result.value());
      } else if (step instanceof Step.Let let) {
        List<Value> values =
            let.value() instanceof Code.Call call ? call(call) : List.of(value(let.value()));
        for (int i = 0; i < let.variables().size(); i++) {
          variables.put(let.variables().get(i).name(), values.get(i));
        }
      } else if (step instanceof Step.Assign assign) {
        variables.put(assign.variable().name(), value(assign.value()));
      } else if (step instanceof Step.Perform perform) {
        call(perform.call());
      } else if (step instanceof Step.Decide decide) {
        Value result = run(decide(decide.condition()) ? decide.then() : decide.otherwise());
        if (result != null) {
          return result;
        }
      } else {
        special(step);
      }
    }
    return null;
  }

  final Value value(Code code) {
    if (code instanceof Code.Variable variable) {
      return requireNonNull(variables.get(variable.name()), variable.name());
    } else if (code instanceof Code.Choice choice) {
      return value(decide(choice.condition()) ? choice.ifTrue() : choice.ifFalse());
    }
    return code instanceof Code.Call call ? call(call).get(0) : special(code);
  }

  /** A formula that the compiler works out. */
  final Term known(Term term) {
    return new Reading(wave, state.use("known", variables), wave.own).read(term);
  }

  private boolean decide(Term condition) {
    return choices.decide(known(condition), state);
  }
}
