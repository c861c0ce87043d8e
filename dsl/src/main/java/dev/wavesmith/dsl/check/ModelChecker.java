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
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks what all processors share, and then each target. */
public final class ModelChecker {
  private static final int MAX_CLASSES = Integer.SIZE;
  private static final int MAX_ASSUMPTIONS = Byte.SIZE;
  private static final int MAX_PARAMETERS = 200;
  private static final List<String> MODIFIERS = List.of("neg", "abs", "high");

  private final Diagnostics diagnostics;
  private final Declarations top;
  private final SharedChecks checks;
  private final Scope scope;
  private final RuleOrder order;
  private final List<Item.Rule> allRules = new ArrayList<>();
  private final Map<String, Item.Rule> brokenRules = new HashMap<>();
  private final List<Scope> targetScopes = new ArrayList<>();

  /** Whether no error has taken away a processor or an instruction on which a rule would fire. */
  private boolean hasAllTargets = true;

  private ModelChecker(List<Item> items, Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
    top = new Declarations().with(items, diagnostics);
    List<Item> nested =
        top.all(Item.Generation.class).stream()
            .flatMap(generation -> generation.items().stream())
            .toList();
    checks =
        new SharedChecks(
            nested.stream()
                .filter(Declarations::isValue)
                .filter(item -> !Declarations.isShared(item))
                .map(item -> item.name().text())
                .collect(Collectors.toSet()));
    scope = new Scope(top, 0, checks);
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
    nested.stream()
        .filter(Declarations::isShared)
        .forEach(
            item ->
                diagnostics.report(
                    item.name().span(),
                    "all processors share this kind of definition",
                    "move it out of the generation"));
    all.stream()
        .filter(Item.Callable.class::isInstance)
        .forEach(
            item -> diagnostics.attempt(() -> CallableChecker.checkHead((Item.Callable) item)));
  }

  /** The model, which is complete only if no error was reported. */
  public static Model check(List<Item> items, String hash, Diagnostics diagnostics) {
    return new ModelChecker(items, diagnostics).check(hash);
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
    CommonFunctions functions = new CommonFunctions(scope, diagnostics);
    RuleChecker rules = new RuleChecker(scope);
    for (Item.Rule item : top.all(Item.Rule.class)) {
      if ((item.kind().equals("rewrite") || item.kind().equals("fact"))
          && !diagnostics.attempt(() -> rules.check(item))) {
        brokenRules.put(item.name().text(), item);
      }
    }
    for (Rule rule : rules.rules(RuleSet.REWRITE)) {
      RoutineChecker.callees(rule.body())
          .forEach(
              callee ->
                  diagnostics.attempt(() -> functions.require(new Name(rule.span(), callee))));
    }
    Model model =
        new Model(
            hash,
            enumerations,
            operations,
            functions.instances(),
            order.sort(rules.rules(RuleSet.REWRITE), callee -> 1),
            order.sort(rules.rules(RuleSet.UPPER_BOUND), callee -> 1),
            order.sort(rules.rules(RuleSet.POSSIBLE_BITS), callee -> 1),
            SpirvChecker.check(scope, functions, diagnostics),
            modifiers(),
            top.declared("param"),
            top.declared("class"),
            targets(functions.names()));
    Recursion.check(model.functions(), model.rewrites(), diagnostics);
    Set<String> seenCodes = new HashSet<>();
    for (Target target : model.targets()) {
      if (!seenCodes.add(target.codeId())) {
        continue;
      }
      Recursion.check(
          Stream.concat(model.functions().stream(), target.functions().stream()).toList(),
          Stream.concat(target.lowerings().stream(), target.selection().pseudo().stream()).toList(),
          diagnostics);
    }
    checkCounts();
    JavaNames names = new JavaNames(diagnostics);
    names.checkCallables(scope);
    names.checkShared(top);
    targetScopes.forEach(names::checkCallables);
    checkUnused();
    reportUnreachableRules();
    return model;
  }

  private List<Name> declared(String kind) {
    return top.all(Item.Declared.class).stream()
        .filter(item -> item.kind().equals(kind))
        .map(Item::name)
        .toList();
  }

  private void checkCounts() {
    limit(declared("class"), MAX_CLASSES, "classes");
    limit(declared("param"), MAX_PARAMETERS, "params");
    if (top.values.get(RuleChecker.ASSUMPTIONS) instanceof Item.Enumeration assumptions) {
      limit(assumptions.members(), MAX_ASSUMPTIONS, "assumptions");
    }
  }

  private void limit(List<Name> names, int most, String what) {
    if (names.size() > most) {
      diagnostics.report(
          names.get(most).span(),
          "there are more than " + most + " " + what,
          "merge or remove some");
    }
  }

  /** Helpers, constants and widths are checked where they are used; these are the rest. */
  private void checkUnused() {
    Set<String> used = new HashSet<>(checks.used);
    for (Scope own : targetScopes.isEmpty() ? List.of(scope) : targetScopes) {
      for (Item item : own.declarations.values.values()) {
        if (!used.contains(item.name().text())) {
          diagnostics.attempt(
              () -> {
                if (item instanceof Item.Callable helper && helper.kind().equals("fn")) {
                  MeaningChecker.checkUnused(helper, own);
                } else if (item instanceof Item.Constant constant) {
                  new TermChecker(own, Map.of()).term(constant.value(), 64);
                } else if (item instanceof Item.Widths family) {
                  own.choices(family.members());
                }
              });
        }
      }
    }
  }

  private List<Model.Operation> operations(Item.Callable item) {
    boolean isOp = item.kind().equals("op");
    List<Model.Operation> operations = new ArrayList<>();
    for (Signature instance : scope.instances(item)) {

      Meaning meaning = isOp ? MeaningChecker.check(item, instance, scope) : null;
      operations.add(
          new Model.Operation(
              instance, MeaningChecker.precondition(item, instance, scope), meaning));
    }
    return operations;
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
    List<Family> families = families();
    List<Name> parameters = declared("param");
    families.parallelStream().forEach(family -> family.check(checks, parameters, commonFunctions));
    List<Family.Member> members = new ArrayList<>();
    for (Family family : families) {
      diagnostics.addAll(family.diagnostics);
      order.addAll(family.order);
      brokenRules.putAll(family.brokenRules);
      hasAllTargets &= family.isComplete;
      members.addAll(family.members);
    }
    List<Name> written = top.all(Item.Generation.class).stream().map(Item::name).toList();
    members.sort(Comparator.comparingInt(member -> written.indexOf(member.processor())));
    Map<Name, Scope> processors = new LinkedHashMap<>();
    for (Family.Member member : members) {
      targetScopes.add(member.scope());
      processors.put(member.processor(), member.scope());
    }
    Requirements.checkRoles(processors, diagnostics);
    return members.stream().map(Family.Member::target).toList();
  }

  private List<Family> families() {
    Inheritance inheritance = new Inheritance(top, diagnostics);
    Map<String, Family> families = new LinkedHashMap<>();
    for (Item.Generation generation : top.all(Item.Generation.class)) {
      hasAllTargets &=
          diagnostics.attempt(
              () -> {
                Declarations own = inheritance.of(generation);
                if (generation.isProcessor()) {
                  families
                      .computeIfAbsent(
                          inheritance.familyOf(generation),
                          name -> new Family(diagnostics, order, brokenRules))
                      .add(generation.name(), own);
                }
              });
    }
    return List.copyOf(families.values());
  }

  private void reportUnreachableRules() {
    if (!diagnostics.isAllRead()) {
      return;
    }
    for (Item.Rule rule : allRules) {
      String name = rule.name().text();
      Rule shadow = order.shadows.get(name);
      if (order.reachable.contains(name) || brokenRules.containsKey(name)) {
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
      } else if (hasAllTargets) {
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
