package dev.wavesmith.generator.audit.claim;

import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs code that builds NIR or LLVM IR, whose values are only their bits. */
final class NirExecution extends Execution {
  private static final int MAX_ROUNDS = 128;
  private static final int MAX_CALL_DEPTH = 64;

  private int depth;

  NirExecution(Wave wave, Choices choices, Map<String, Value> variables) {
    super(wave, choices, variables);
  }

  @Override
  Value special(Code code) {
    return Value.everywhere(known(((Code.Static) code).term()));
  }

  @Override
  List<Value> call(Code.Call call) {
    Signature callee = call.callee();
    List<Value> arguments = call.arguments().stream().map(this::value).toList();
    if (callee.kind() == Signature.Kind.FUNCTION) {
      return function(callee, arguments);
    }
    boolean isUniform =
        callee.has("uniform")
            || (callee.kind() == Signature.Kind.OP
                && arguments.stream().allMatch(a -> a.isUniform));
    // A result is written once the operation has switched lanes on.
    return state.apply(callee, arguments).results().stream()
        .map(result -> state.writtenIn(state.active, result, isUniform))
        .toList();
  }

  private List<Value> function(Signature callee, List<Value> arguments) {
    if (++depth > MAX_CALL_DEPTH) {
      throw new NoFormula(callee.name() + " is called more than " + MAX_CALL_DEPTH + " deep");
    }
    Map<String, Value> outer = variables;
    variables = State.named(callee, arguments);
    Value result = run(wave.library.function(callee));
    variables = outer;
    depth--;
    return result == null ? List.of() : List.of(result);
  }

  @Override
  void special(Step step) {
    if (step instanceof Step.Branch branch) {
      Value condition = value(branch.condition());
      runWhere(condition, branch.then(), branch.assigned());
      runWhere(condition.map(1, f::not), branch.otherwise(), branch.assigned());
    } else {
      Step.Loop loop = (Step.Loop) step;
      if (writesMemory(loop)) {
        retry(loop);
      } else {
        unroll(loop);
      }
    }
  }

  private void runWhere(Value condition, List<Step> steps, List<Code.Variable> assigned) {
    if (condition.isUniform && condition.at(wave.own).is(1)) {
      // No lane parts from the others, so what was uniform stays so.
      run(steps);
      return;
    }
    Value outer = state.active;
    List<Value> before = assigned.stream().map(this::value).toList();
    state.active = new Value(1, false, lane -> f.and(outer.at(lane), condition.at(lane)));
    run(steps);
    state.active = outer;
    for (int i = 0; i < assigned.size(); i++) {
      Value old = before.get(i);
      Value now = value(assigned.get(i));
      Value merged =
          new Value(
              old.width, false, lane -> f.select(condition.at(lane), now.at(lane), old.at(lane)));
      variables.put(assigned.get(i).name(), merged);
    }
  }

  private void unroll(Step.Loop loop) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Value condition = value(loop.condition());
      if (condition.at(wave.own).is(0)) {
        return;
      }
      runWhere(condition, loop.body(), loop.assigned());
    }
    state.require(
        "the loop ends within " + MAX_ROUNDS + " rounds",
        f.not(value(loop.condition()).at(wave.own)));
  }

  private static boolean writesMemory(Step.Loop loop) {
    List<Code> codes = new ArrayList<>();
    Step.forEachCode(loop.body(), codes::add);
    return codes.stream()
        .anyMatch(code -> code instanceof Code.Call call && call.callee().has("writes"));
  }

  /**
   * Others may change memory between the rounds of such a loop, so its locals may hold anything. If
   * only the last round changes memory, that round is the whole effect.
   */
  private void retry(Step.Loop loop) {
    state.require("the loop is entered", value(loop.condition()).at(wave.own));
    for (Code.Variable local : loop.assigned()) {
      variables.put(local.name(), wave.unknown(wave.newName(local.name()), local.width()));
    }
    state.path = f.and(state.path, value(loop.condition()).at(wave.own));
    Memory before = state.memory;
    run(loop.body());
    Term again = value(loop.condition()).at(wave.own);
    Term address = f.unknown("any address", Long.SIZE);
    for (String space : state.memory.changedSpaces(before)) {
      Term same =
          f.equal(
              before.load(f, space, address, Byte.SIZE),
              state.memory.load(f, space, address, Byte.SIZE));
      state.require("a round that fails leaves " + space + " alone", f.implies(again, same));
    }
    state.path = f.and(state.path, f.not(again));
  }
}
