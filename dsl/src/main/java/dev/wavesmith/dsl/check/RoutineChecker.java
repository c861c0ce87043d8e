package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.syntax.Statement;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Checks NIR functions and roles. */
final class RoutineChecker {
  private RoutineChecker() {}

  static List<Model.Routine> function(Item.Callable item, Scope scope) {
    return scope.shared("function", item, () -> instances(item, scope));
  }

  private static List<Model.Routine> instances(Item.Callable item, Scope scope) {
    return scope.instances(item).stream()
        .map(
            instance -> {
              CodeChecker code = new NirCodeChecker(scope, scope.genericsOf(item, instance));
              code.terms.queries.addAll(BuiltIns.FACTS);
              code.terms.queries.add(BuiltIns.ALL_LANES_ACTIVE);
              return check(item, instance, code);
            })
        .toList();
  }

  static Model.Routine check(Item.Callable item, Signature instance, CodeChecker code) {
    List<Statement> body = item.body();
    if (body == null) {
      throw new CheckFailure(
          item.name().span(),
          "'" + item.name().text() + "' has no body",
          "add '= value' or a block");
    }
    instance
        .parameters()
        .forEach(
            parameter -> code.declareInput(parameter.name(), parameter.width(), parameter.place()));
    return new Model.Routine(
        instance, StepChecker.check(body, code, item.name(), instance.width()));
  }

  /** The names of the functions that some steps call. */
  static Set<String> callees(List<Step> steps) {
    Set<String> names = new TreeSet<>();
    Step.forEachCode(
        steps,
        code -> {
          if (code instanceof Code.Call call && call.callee().kind() == Signature.Kind.FUNCTION) {
            names.add(call.callee().name());
          }
        });
    return names;
  }
}
