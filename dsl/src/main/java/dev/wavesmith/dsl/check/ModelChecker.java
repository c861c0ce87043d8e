package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.RuleChecker.RuleSet;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Checks what all processors share, and then each target. */
public final class ModelChecker {
  private static final Set<String> TRAITS =
      Set.of(
          "commutative",
          "reads",
          "writes",
          "convergent",
          "divergent",
          "uniform",
          "costly",
          "any_order",
          "lowered",
          "by_pass");
  private static final List<String> MODIFIERS = List.of("neg", "abs", "high");
  private static final List<Integer> WAVE_SIZES = List.of(32, 64);

  private final Diagnostics diagnostics;
  private final Declarations top;
  private final Scope scope;
  private final RuleOrder order;
  private final List<Item.Rule> allRules = new ArrayList<>();
  private final Set<String> brokenRules = new HashSet<>();

  private ModelChecker(List<Item> items, Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
    top = new Declarations().with(items, diagnostics);
    List<Item> nested =
        top.all(Item.Generation.class).stream()
            .flatMap(generation -> generation.items().stream())
            .toList();
    scope =
        new Scope(
            top, 0, nested.stream().map(item -> item.name().text()).collect(Collectors.toSet()));
    order = new RuleOrder(diagnostics);
    List<Item> all = new ArrayList<>(items);
    all.addAll(nested);
    all.stream()
        .filter(Item.Rule.class::isInstance)
        .forEach(rule -> allRules.add((Item.Rule) rule));
    Set<String> ruleNames =
        allRules.stream().map(rule -> rule.name().text()).collect(Collectors.toSet());
    all.stream()
        .filter(Item.Preference.class::isInstance)
        .forEach(item -> order.prefer((Item.Preference) item, ruleNames));
    nested.forEach(this::checkMayBeNested);
  }

  /** The model, which is complete only if no error was reported. */
  public static Model check(List<Item> items, String hash, Diagnostics diagnostics) {
    return new ModelChecker(items, diagnostics).check(hash);
  }

  private void checkMayBeNested(Item item) {
    boolean isShared =
        item instanceof Item.Generation
            || item instanceof Item.Declared
            || item instanceof Item.Enumeration
            || item instanceof Item.Spirv
            || item instanceof Item.Modifier
            || (item instanceof Item.Callable callable
                && Set.of("op", "intrinsic").contains(callable.kind()))
            || (item instanceof Item.Rule rule && Set.of("rewrite", "fact").contains(rule.kind()));
    if (isShared) {
      diagnostics.report(
          item.name().span(),
          "all processors share this kind of definition",
          "move it out of the generation");
    }
  }

  private Model check(String hash) {
    Map<String, List<String>> enumerations = new TreeMap<>();
    top.all(Item.Enumeration.class)
        .forEach(
            item ->
                enumerations.put(
                    item.name().text(), item.members().stream().map(Name::text).toList()));
    List<Model.Operation> operations = new ArrayList<>();
    top.callables("op", "intrinsic")
        .forEach(item -> diagnostics.attempt(() -> operations.addAll(operations(item))));
    Map<String, List<Model.Routine>> functions = commonFunctions();
    RuleChecker rules = new RuleChecker(scope, Map.of());
    for (Item.Rule item : top.all(Item.Rule.class)) {
      if ((item.kind().equals("rewrite") || item.kind().equals("fact"))
          && !diagnostics.attempt(() -> rules.check(item))) {
        brokenRules.add(item.name().text());
      }
    }
    for (Rule rule : rules.rules(RuleSet.REWRITE)) {
      RoutineChecker.callees(rule.body())
          .forEach(
              callee ->
                  diagnostics.attempt(
                      () -> requireCommon(new Name(rule.span(), callee), functions)));
    }
    Model model =
        new Model(
            hash,
            enumerations,
            operations,
            functions.values().stream().flatMap(List::stream).toList(),
            order.sort(rules.rules(RuleSet.REWRITE), callee -> 1),
            order.sort(rules.rules(RuleSet.UPPER_BOUND), callee -> 1),
            order.sort(rules.rules(RuleSet.POSSIBLE_BITS), callee -> 1),
            spirv(functions),
            modifiers(),
            top.declared("param"),
            top.declared("class"),
            targets(functions.keySet()));
    reportUnreachableRules();
    return model;
  }

  private List<Model.Operation> operations(Item.Callable item) {
    for (Name trait : item.traits()) {
      if (!TRAITS.contains(trait.text())) {
        throw Declarations.unknown(trait, "trait", TRAITS);
      }
    }
    boolean isOp = item.kind().equals("op");
    if (item.results().size() > 1 || (isOp && (item.body() == null || item.results().isEmpty()))) {
      throw new CheckFailure(
          item.name().span(),
          "an op has one result and a formula; an intrinsic has at most one result",
          "write '-> type = formula'");
    }
    List<Model.Operation> operations = new ArrayList<>();
    for (Signature instance : scope.instances(item)) {
      List<Signature.Parameter> parameters = instance.parameters();
      if (instance.has("commutative")
          && (parameters.size() < 2 || parameters.get(0).width() != parameters.get(1).width())) {
        throw new CheckFailure(
            item.name().span(),
            "only two first operands of one width can be exchanged",
            "remove 'commutative'");
      }
      Meaning meaning = isOp ? MeaningChecker.check(item, instance, scope) : null;
      operations.add(
          new Model.Operation(
              instance, MeaningChecker.precondition(item, instance, scope), meaning));
    }
    return operations;
  }

  /** The functions that need nothing from a generation, by themselves or through their callees. */
  private Map<String, List<Model.Routine>> commonFunctions() {
    Map<String, List<Model.Routine>> common = new LinkedHashMap<>();
    for (Item.Callable item : top.callables("function")) {
      boolean checked =
          diagnostics.attempt(
              () -> {
                try {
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
    return common;
  }

  private static void requireCommon(Name function, Map<String, List<Model.Routine>> common) {
    if (!common.containsKey(function.text())) {
      throw new Scope.NeedsGeneration(function);
    }
  }

  private Map<String, List<Model.SpirvRow>> spirv(Map<String, List<Model.Routine>> functions) {
    Map<String, List<Model.SpirvRow>> tables = new TreeMap<>();
    for (Item.Spirv table : top.spirv) {
      List<Model.SpirvRow> rows =
          tables.computeIfAbsent(table.name().text(), name -> new ArrayList<>());
      table
          .rows()
          .forEach(row -> diagnostics.attempt(() -> rows.add(spirvRow(row, rows, functions))));
    }
    return tables;
  }

  private Model.SpirvRow spirvRow(
      Item.SpirvRow row, List<Model.SpirvRow> earlier, Map<String, List<Model.Routine>> functions) {
    for (Model.SpirvRow other : earlier) {
      if (other.number() == row.number() || other.name().equals(row.name().text())) {
        throw new CheckFailure(
            row.name().span(),
            "this repeats the name or number of " + other.name() + " (" + other.span() + ")",
            "remove one of the two");
      }
    }
    Name target = row.target();
    List<Signature> instances = List.of();
    int value = -1;
    if (target != null) {
      if (scope.require(target, Set.of()) instanceof Item.Callable callee
          && Set.of("op", "intrinsic", "function").contains(callee.kind())) {
        if (callee.kind().equals("function")) {
          requireCommon(target, functions);
        }
        instances = scope.instances(callee);
      } else {
        value = (int) scope.number(target);
      }
    }
    return new Model.SpirvRow(row.name().text(), row.number(), instances, value, row.name().span());
  }

  private Map<String, String> modifiers() {
    Map<String, String> modifiers = new TreeMap<>();
    for (Item.Modifier item : top.all(Item.Modifier.class)) {
      diagnostics.attempt(
          () -> {
            if (!MODIFIERS.contains(item.name().text())) {
              throw Declarations.unknown(item.name(), "modifier", MODIFIERS);
            }
            if (!(scope.require(item.operation(), Set.of()) instanceof Item.Callable op
                && op.kind().equals("op")
                && op.parameters().size() == 1)) {
              throw new CheckFailure(
                  item.operation().span(),
                  "a modifier performs an op with one operand",
                  "name such an op");
            }
            modifiers.put(item.name().text(), item.operation().text());
          });
    }
    return modifiers;
  }

  private List<Target> targets(Set<String> commonFunctions) {
    List<Target> targets = new ArrayList<>();
    for (Item.Generation generation : top.all(Item.Generation.class)) {
      diagnostics.attempt(
          () -> {
            Declarations own = inherit(generation, 0);
            List<Integer> sizes =
                WAVE_SIZES.stream().filter(size -> own.features.contains("wave" + size)).toList();
            if (generation.isProcessor() && sizes.isEmpty()) {
              throw new CheckFailure(
                  generation.name().span(),
                  "this processor has no wave size",
                  "add the feature wave32 or wave64");
            }
            for (int size : generation.isProcessor() ? sizes : List.<Integer>of()) {
              TargetChecker checker =
                  new TargetChecker(
                      generation.name(), new Scope(own, size, Set.of()), order, diagnostics);
              targets.add(checker.check(top.declared("param"), commonFunctions, brokenRules));
            }
          });
    }
    return targets;
  }

  private Declarations inherit(Item.Generation generation, int depth) {
    Name parent = generation.parent();
    if (parent != null && depth > TermChecker.MAX_CALL_DEPTH) {
      throw new CheckFailure(
          parent.span(), "this generation extends itself", "remove one 'extends' of the circle");
    }
    Declarations inherited =
        parent == null
            ? top
            : inherit(top.find(Item.Generation.class, parent, "generation"), depth + 1);
    return inherited.with(generation.items(), diagnostics);
  }

  private void reportUnreachableRules() {
    // Other errors can take away the processors and instructions on which a rule would fire.
    boolean isComplete = diagnostics.isEmpty();
    for (Item.Rule rule : allRules) {
      String name = rule.name().text();
      Rule shadow = order.shadows.get(name);
      if (order.reachable.contains(name) || brokenRules.contains(name)) {
        continue;
      }
      if (shadow != null) {
        diagnostics.report(
            rule.name().span(),
            "'"
                + name
                + "' can never fire: '"
                + shadow.name()
                + "' ("
                + shadow.span()
                + ") matches all that it does, and comes first",
            "remove it, or make it more specific");
      } else if (isComplete) {
        diagnostics.report(
            rule.name().span(),
            "'"
                + name
                + "' can never fire: no processor has its instructions and meets its condition",
            "remove it, or check its condition and the opcode tables");
      }
    }
  }
}
