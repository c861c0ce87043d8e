package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The functions that need nothing from a generation, by themselves or through their callees. */
final class CommonFunctions {
  /** One with an error has no instances. */
  private final Map<String, List<Model.Routine>> common = new LinkedHashMap<>();

  CommonFunctions(Scope scope, Diagnostics diagnostics) {
    for (Item.Callable item : scope.declarations.callables("function")) {
      boolean checked =
          diagnostics.attempt(
              () -> {
                try {
                  // A function that some generation overrides is not common.
                  scope.lookUp(item.name());
                  common.put(item.name().text(), RoutineChecker.function(item, scope));
                } catch (Scope.NeedsGeneration expected) {
                  // Each target checks it instead.
                }
              });
      if (!checked) {
        common.put(item.name().text(), List.of());
      }
    }
    for (boolean changed = true; changed; ) {
      Set<String> names = Set.copyOf(common.keySet());
      changed =
          common
              .values()
              .removeIf(
                  instances ->
                      instances.stream()
                          .anyMatch(f -> !names.containsAll(RoutineChecker.callees(f.body()))));
    }
  }

  Set<String> names() {
    return common.keySet();
  }

  List<Model.Routine> instances() {
    return common.values().stream().flatMap(List::stream).toList();
  }

  void require(Name function) {
    if (!common.containsKey(function.text())) {
      throw new Scope.NeedsGeneration(function);
    }
  }
}
