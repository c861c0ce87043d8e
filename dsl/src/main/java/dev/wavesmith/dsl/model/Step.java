package dev.wavesmith.dsl.model;

import java.util.List;
import java.util.function.Consumer;

/** A statement in a rule, function or role. */
public sealed interface Step {
  /** Names a value, or the first results of an instruction. */
  record Let(List<Code.Variable> variables, Code value) implements Step {}

  /** Gives a NIR local a new value. */
  record Assign(Code.Variable variable, Code value) implements Step {}

  /** Makes an instruction write its first result to a register that already exists. */
  record Write(Code destination, Code.Call instruction) implements Step {}

  /** A choice made while the shader is compiled. */
  record Decide(Term condition, List<Step> then, List<Step> otherwise) implements Step {}

  /** A NIR if; {@code assigned} are the outer locals that it changes. */
  record Branch(Code condition, List<Step> then, List<Step> otherwise, List<Code.Variable> assigned)
      implements Step {}

  /** A NIR loop; {@code assigned} are the outer locals that it changes. */
  record Loop(Code condition, List<Step> body, List<Code.Variable> assigned) implements Step {}

  /** Gives the result. */
  record Return(Code value) implements Step {}

  /** A call made for its effect. */
  record Perform(Code.Call call) implements Step {}

  /** Visits every expression of some steps, inner ones first. */
  static void forEachCode(List<Step> steps, Consumer<Code> visitor) {
    for (Step step : steps) {
      if (step instanceof Let let) {
        forEachCode(let.value(), visitor);
      } else if (step instanceof Assign assign) {
        forEachCode(assign.value(), visitor);
      } else if (step instanceof Write write) {
        forEachCode(write.instruction(), visitor);
      } else if (step instanceof Decide decide) {
        forEachCode(decide.then(), visitor);
        forEachCode(decide.otherwise(), visitor);
      } else if (step instanceof Branch branch) {
        forEachCode(branch.condition(), visitor);
        forEachCode(branch.then(), visitor);
        forEachCode(branch.otherwise(), visitor);
      } else if (step instanceof Loop loop) {
        forEachCode(loop.condition(), visitor);
        forEachCode(loop.body(), visitor);
      } else if (step instanceof Return result) {
        forEachCode(result.value(), visitor);
      } else if (step instanceof Perform perform) {
        forEachCode(perform.call(), visitor);
      }
    }
  }

  private static void forEachCode(Code code, Consumer<Code> visitor) {
    if (code instanceof Code.Call call) {
      call.arguments().forEach(argument -> forEachCode(argument, visitor));
    } else if (code instanceof Code.Part part) {
      forEachCode(part.whole(), visitor);
    } else if (code instanceof Code.Choice choice) {
      forEachCode(choice.ifTrue(), visitor);
      forEachCode(choice.ifFalse(), visitor);
    } else if (code instanceof Code.Tuple tuple) {
      tuple.parts().forEach(part -> forEachCode(part, visitor));
    }
    visitor.accept(code);
  }
}
