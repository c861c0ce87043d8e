package dev.wavesmith.generator.audit.claim;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.core.tools.Form.Aspect;
import dev.wavesmith.dsl.model.Contract;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.formula.Formulas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Works out the obligations of what is not a rule, but is counted on like one. */
public final class OtherClaims {
  private final Wave wave;
  private final Formulas f;
  private final Obligations obligations;
  private final Signature signature;
  private final List<Value> operands = new ArrayList<>();

  private OtherClaims(Library library, Signature signature) {
    this.signature = signature;
    wave = new Wave(library);
    f = wave.f;
    obligations = new Obligations(wave);
    for (Signature.Parameter parameter : signature.parameters()) {
      operands.add(
          Match.unknown(
              wave,
              parameter.name(),
              parameter.width(),
              parameter.place(),
              signature.kind() == Signature.Kind.ROLE));
    }
  }

  /** That a function or role meets its clauses; a role must do so in every lane, on or off. */
  public static Claim routine(Library library, Model.Routine routine) {
    return new OtherClaims(library, routine.signature()).routine(routine.body());
  }

  /** That the first two operands can change places. */
  public static Claim commutative(Library library, Signature signature) {
    return new OtherClaims(library, signature).commutative();
  }

  /** That an operation does what the modifier bit of an operand does. */
  public static Claim modifier(Library library, String modifier, Signature op) {
    return new OtherClaims(library, op).modifier(Aspect.valueOf(modifier.toUpperCase(Locale.ROOT)));
  }

  private Claim routine(List<Step> body) {
    Contract contract = wave.library.contract(signature);
    boolean isRole = signature.kind() == Signature.Kind.ROLE;
    Term lane = isRole ? wave.other : wave.own;
    Map<String, Value> values = State.named(signature, operands);
    wave.assume(obligations.specified(contract.given(), values, wave.own));
    Choices choices = new Choices();
    do {
      Execution code =
          isRole
              ? new MachineExecution(wave, choices, values)
              : new NirExecution(wave, choices, values);
      Value result = code.run(body);
      Term ensures = contract.ensures();
      if (ensures != null) {
        result =
            result != null
                ? result
                : requireNonNull(code.variables.get(signature.parameters().get(0).name()));
        result =
            signature.width() == 1 && code instanceof MachineExecution machine
                ? machine.as(1, result)
                : result;
        Map<String, Value> all = new HashMap<>(values);
        all.put(Contract.RESULT, result);
        obligations.ensures(
            contract,
            code.state.path,
            obligations.specified(ensures, all, lane),
            Map.of("result", result.at(lane)));
      }
      Term activates = contract.activates();
      Term wanted =
          activates == null
              ? wave.active.at(wave.other)
              : obligations.specified(activates, values, wave.other);
      if (activates != null || code.state.active != wave.active) {
        obligations.add(
            "the right lanes are on afterwards",
            code.state.path,
            f.equal(wanted, code.state.active.at(wave.other)));
      }
      obligations.needs(code.state);
    } while (choices.next());
    return obligations.claim();
  }

  private Claim commutative() {
    State state = new State(wave, Reading.Side.SOURCE);
    State.Applied written = state.apply(signature, operands);
    Collections.swap(operands, 0, 1);
    State.Applied swapped = state.apply(signature, operands);
    for (int i = 0; i < written.results().size(); i++) {
      compare(
          "the order of the operands changes nothing",
          written,
          i,
          swapped.results().get(i).at(wave.own));
    }
    return obligations.claim();
  }

  private Claim modifier(Aspect modifier) {
    Term operand = operands.get(0).at(wave.own);
    Term sign = f.constant(operand.width(), 1L << (operand.width() - 1));
    Term modified =
        switch (modifier) {
          case NEG -> f.of(Primitive.XOR, operand, sign);
          case ABS -> f.and(operand, f.not(sign));
          default -> f.of(Primitive.SHIFT_RIGHT, operand, f.constant(Integer.SIZE, Short.SIZE));
        };
    State.Applied op = new State(wave, Reading.Side.SOURCE).apply(signature, operands);
    compare("the modifier performs the operation", op, 0, f.resize(modified, signature.width()));
    return obligations.claim();
  }

  private void compare(String what, State.Applied applied, int index, Term result) {
    Term source = applied.results().get(index).at(wave.own);
    Map<String, Term> shown = new LinkedHashMap<>();
    shown.put("source", source);
    shown.put("result", result);
    obligations.add(
        what,
        f.truth(true),
        obligations.same(signature, applied.meaning(), source, result),
        shown,
        assumption -> List.of());
  }
}
