package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.Absence;
import dev.wavesmith.dsl.diagnostic.Consequence;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.text.SpellingChecker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks the processors of one generation, which share most of what comes of that. It changes only
 * its own findings, so families are checked side by side and still report in one order.
 */
final class Family {
  private static final List<Integer> WAVE_SIZES = List.of(32, 64);

  /** A processor at one wave size. */
  record Member(Name processor, Scope scope, Target target) {}

  final Diagnostics diagnostics;
  final RuleOrder order;

  /** By name, the rules with errors. */
  final Map<String, Item.Rule> brokenRules;

  final List<TargetCode> codes = new ArrayList<>();

  /** The assembly languages, by the definitions that they were made from. */
  final Map<List<Object>, SpellingChecker> languages = new HashMap<>();

  final List<Member> members = new ArrayList<>();

  /** Whether no error has taken away a processor or an instruction. */
  boolean isComplete = true;

  private final Map<Name, Declarations> processors = new LinkedHashMap<>();

  /** It starts from copies of the findings so far. */
  Family(Diagnostics earlier, RuleOrder preferences, Map<String, Item.Rule> broken) {
    diagnostics = earlier.branch();
    order = preferences.branch(diagnostics);
    brokenRules = new HashMap<>(broken);
  }

  void add(Name processor, Declarations own) {
    processors.put(processor, own);
  }

  /**
   * Checks each processor at its wave sizes.
   *
   * @param parameters the names of the numbers that each must give
   * @param commonFunctions those already checked, which are the same for all targets
   */
  void check(SharedChecks checks, List<Name> parameters, Set<String> commonFunctions) {
    processors.forEach(
        (processor, own) ->
            isComplete &=
                diagnostics.attempt(
                    () -> {
                      for (int size : waveSizes(processor, own)) {
                        Scope scope = new Scope(own, size, checks);
                        TargetChecker checker = new TargetChecker(processor, scope, this);
                        members.add(
                            new Member(
                                processor, scope, checker.check(parameters, commonFunctions)));
                        if (!checker.hasAllInstructions()) {
                          throw new Consequence(processor.span());
                        }
                      }
                    }));
  }

  private static List<Integer> waveSizes(Name processor, Declarations own) {
    List<Integer> sizes =
        WAVE_SIZES.stream().filter(size -> own.features.contains("wave" + size)).toList();
    if (sizes.isEmpty()) {
      throw new Absence(
          processor.span(),
          "",
          "this processor has no wave size",
          "add the feature wave32 or wave64");
    }
    return sizes;
  }
}
