package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;

/** Orders competing rules: the more specific first, then the cheaper, then the preferred. */
final class RuleOrder {
  private record Ranked(Rule rule, int specificity, int cost) {}

  private final Diagnostics diagnostics;

  /** For each rule, all that are preferred over it, directly or not. */
  private final Map<String, Set<String>> preferredOver = new HashMap<>();

  /** The rules that can fire somewhere. */
  final Set<String> reachable = new HashSet<>();

  /** For a rule that never gets its turn, one that always fires before it. */
  final Map<String, Rule> shadows = new HashMap<>();

  RuleOrder(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
  }

  /** An order with the same preferences and no findings, for {@link #addAll} to take back. */
  RuleOrder branch(Diagnostics own) {
    RuleOrder branch = new RuleOrder(own);
    branch.preferredOver.putAll(preferredOver);
    return branch;
  }

  void addAll(RuleOrder branch) {
    reachable.addAll(branch.reachable);
    shadows.putAll(branch.shadows);
  }

  void prefer(Item.Preference preference, Set<String> ruleNames) {
    Set<String> earlier = new HashSet<>();
    for (List<Name> rank : preference.ranks()) {
      for (Name name : rank) {
        diagnostics.attempt(
            () -> {
              if (!ruleNames.contains(name.text())) {
                throw Declarations.unknown(name, "rule", ruleNames);
              }
            });
        if (earlier.contains(name.text())
            || earlier.stream().anyMatch(other -> above(other).contains(name.text()))) {
          diagnostics.report(
              name.span(),
              "'" + name.text() + "' ends up preferred over itself",
              "remove one preference of the circle");
        } else {
          putBelow(name.text(), earlier);
        }
      }
      rank.forEach(name -> earlier.add(name.text()));
    }
  }

  private void putBelow(String name, Set<String> better) {
    Set<String> all = new HashSet<>(better);
    better.forEach(other -> all.addAll(above(other)));
    preferredOver.computeIfAbsent(name, unused -> new HashSet<>()).addAll(all);
    preferredOver.values().stream()
        .filter(others -> others.contains(name))
        .forEach(others -> others.addAll(all));
  }

  private Set<String> above(String name) {
    return preferredOver.getOrDefault(name, Set.of());
  }

  /** The rules that can fire, grouped by their operation and in order; ties are reported. */
  List<Rule> sort(List<Rule> rules, ToIntFunction<Signature> costOfCall) {
    Map<Signature, List<Ranked>> byRoot = new LinkedHashMap<>();
    for (Rule rule : rules) {
      int[] cost = {0};
      Step.forEachCode(
          rule.body(),
          code ->
              cost[0] += code instanceof Code.Call call ? costOfCall.applyAsInt(call.callee()) : 0);
      int specificity = Patterns.specificity(rule.pattern()) + (isUnconditional(rule) ? 0 : 1);
      byRoot
          .computeIfAbsent(rule.root(), root -> new ArrayList<>())
          .add(new Ranked(rule, specificity, cost[0]));
    }
    List<Rule> sorted = new ArrayList<>();
    for (List<Ranked> group : byRoot.values()) {
      group.sort(
          Comparator.comparingInt((Ranked ranked) -> -ranked.specificity())
              .thenComparingInt(Ranked::cost)
              .thenComparingInt(ranked -> above(ranked.rule().name()).size())
              .thenComparing(ranked -> ranked.rule().name()));
      for (int i = 0; i < group.size(); i++) {
        if (getsItsTurn(group.get(i), group.subList(0, i))) {
          sorted.add(group.get(i).rule());
          reachable.add(group.get(i).rule().name());
        }
      }
    }
    return sorted;
  }

  static boolean isUnconditional(Rule rule) {
    return rule.condition().is(1) && rule.assumptions() == 0;
  }

  private boolean getsItsTurn(Ranked ranked, List<Ranked> earlier) {
    Rule rule = ranked.rule();
    for (Ranked rival : earlier) {
      Rule other = rival.rule();
      if (diagnostics.isAllRead()
          && rival.specificity() == ranked.specificity()
          && rival.cost() == ranked.cost()
          && !other.name().equals(rule.name())
          && !above(rule.name()).contains(other.name())
          && overlap(rule, other)) {
        diagnostics.report(
            rule.span(),
            "'%s' and '%s' (%s) both match some %s, and neither is more specific or cheaper"
                .formatted(rule.name(), other.name(), other.span(), rule.root()),
            "add 'prefer " + other.name() + " over " + rule.name() + "', or the reverse");
      }
      if (isUnconditional(other)
          && rule.orders().stream().allMatch(order -> isSubsumed(order, other))) {
        shadows.put(rule.name(), other);
        return false;
      }
    }
    return true;
  }

  private static boolean isSubsumed(Pattern pattern, Rule by) {
    return by.orders().stream().anyMatch(general -> Patterns.subsumes(general, pattern));
  }

  private static boolean overlap(Rule a, Rule b) {
    return a.orders().stream()
        .anyMatch(left -> b.orders().stream().anyMatch(right -> Patterns.overlap(left, right)));
  }
}
