package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.RuleChecker.RuleSet;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Contract;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Llvm;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Checks the instructions, meanings, roles and rules of a target. Sibling processors differ in none
 * of these, so they share one check and its results.
 */
final class TargetCode {
  private static final Set<String> RULE_KINDS = Set.of("lower", "rule", "llvm");

  InstructionSet instructionSet = InstructionSet.NONE;
  List<Instruction> instructionList = List.of();
  Map<Signature, Meaning> intrinsics = Map.of();
  Map<Signature, Meaning> pseudos = Map.of();
  Map<Signature, Contract> contracts = Map.of();
  final List<Model.Routine> functions = new ArrayList<>();
  final List<RepertoireChecker> repertoires = new ArrayList<>();
  List<Model.Routine> roles = List.of();
  List<Rule> lowerings = List.of();
  Llvm llvm = Llvm.NONE;
  Target.Selection selection =
      new Target.Selection(List.of(), List.of(), List.of(), List.of(), Map.of());

  private final Name processor;
  private final Scope scope;
  private final Declarations declarations;
  private final Map<String, Map<String, Long>> tables;
  private final RuleOrder order;
  private final Diagnostics diagnostics;
  private Map<String, Instruction> instructions = Map.of();
  private Set<String> namesRead = Set.of();

  TargetCode(
      Name processor,
      Scope scope,
      Map<String, Map<String, Long>> tables,
      RuleOrder order,
      Diagnostics diagnostics) {
    this.processor = processor;
    this.scope = scope;
    this.tables = tables;
    this.order = order;
    this.diagnostics = diagnostics;
    declarations = scope.declarations;
  }

  String id() {
    return processor.text() + "w" + scope.waveSize(processor);
  }

  boolean appliesTo(Scope other, Name otherProcessor) {
    return scope.waveSize(processor) == other.waveSize(otherProcessor)
        && other.declarations.haveSameCode(declarations, namesRead);
  }

  void check(OperandKinds kinds, Set<String> commonFunctions, Map<String, Item.Rule> broken) {
    scope.lookedUp.clear();
    instructionSet =
        new InstructionChecker(
                scope, tables.getOrDefault("registers", Map.of()).keySet(), kinds, diagnostics)
            .check();
    instructions = instructionSet.byName();
    scope.setInstructions(instructionSet);

    for (Item.Callable item : declarations.callables("function")) {
      if (!commonFunctions.contains(item.name().text())) {
        diagnostics.attempt(() -> functions.addAll(RoutineChecker.function(item, scope)));
      }
    }
    RuleChecker rules = new RuleChecker(scope);
    for (Item.Rule item : declarations.all(Item.Rule.class)) {
      if (RULE_KINDS.contains(item.kind()) && !diagnostics.attempt(() -> rules.check(item))) {
        broken.put(item.name().text(), item);
      }
    }
    lowerings = order.sort(rules.rules(RuleSet.LOWERING), callee -> 1);
    selection = selection(rules);
    llvm =
        new Llvm(order.sort(rules.rules(RuleSet.LLVM), callee -> 1), meanings("llvm"), llvmTexts());
    contracts = contracts();
    if (diagnostics.isAllRead()) {
      checkCoverage(
          lowerings,
          selection,
          Stream.concat(broken.values().stream(), declarations.rejected.stream()));
    }
    instructionList = List.copyOf(instructions.values());
    intrinsics = meanings("intrinsic");
    pseudos = meanings("pseudo");
    roles = TargetChecker.each(declarations.callables("role"), this::role, diagnostics);
    namesRead = Set.copyOf(scope.lookedUp);
  }

  private Model.Routine role(Item.Callable item) {

    return RoutineChecker.check(
        item,
        scope.instances(item).get(0),
        new MachineCodeChecker(scope, Map.of(), scope.waveSize(processor)));
  }

  private Map<Signature, Contract> contracts() {
    Map<Signature, Contract> contracts = new LinkedHashMap<>();
    for (Item.Callable item : declarations.all(Item.Callable.class)) {
      if (!item.clauses().isEmpty() || item.where() != null) {
        diagnostics.attempt(
            () ->
                scope
                    .instances(item)
                    .forEach(
                        instance ->
                            contracts.put(
                                instance, ContractChecker.ofCallable(item, instance, scope))));
      }
    }
    return contracts;
  }

  private Map<Signature, Meaning> meanings(String kind) {
    Map<Signature, Meaning> meanings = new LinkedHashMap<>();
    for (Item.Callable item : declarations.callables(kind)) {
      diagnostics.attempt(
          () -> {
            for (Signature instance : scope.instances(item)) {
              Meaning meaning = MeaningChecker.check(item, instance, scope);
              if (meaning != null) {
                meanings.put(instance, meaning);
              }
            }
          });
    }
    return meanings;
  }

  private Map<Signature, List<String>> llvmTexts() {
    Map<Signature, List<String>> texts = new LinkedHashMap<>();
    for (Item.Callable item : declarations.callables("llvm")) {
      diagnostics.attempt(
          () -> {
            for (Signature instance : scope.instances(item)) {
              texts.put(
                  instance,
                  scope.shared(
                      "text",
                      instance,
                      () ->
                          item.text().stream()
                              .map(line -> LlvmText.check(line, instance))
                              .toList()));
            }
          });
    }
    return texts;
  }

  private int cost(Signature callee) {
    Instruction instruction = instructions.get(callee.name());
    Map<String, Long> costs = tables.getOrDefault("cost", Map.of());
    return instruction == null
        ? 1
        : instruction.classes().stream()
            .mapToInt(name -> costs.getOrDefault(name, 1L).intValue())
            .max()
            .orElse(1);
  }

  private Target.Selection selection(RuleChecker rules) {
    List<Rule> scalar = order.sort(rules.rules(RuleSet.SCALAR), this::cost);
    List<Rule> scc = order.sort(rules.rules(RuleSet.SCC), this::cost);
    Map<Signature, Integer> scalarOperands = new LinkedHashMap<>();
    byRoot(Stream.concat(scalar.stream(), scc.stream()))
        .forEach(
            (op, own) ->
                diagnostics.attempt(
                    () -> scalarOperands.put(op, Coverage.scalarOperands(op, own))));
    scalarOperands.values().removeIf(operands -> operands < 0);
    return new Target.Selection(
        scalar,
        order.sort(rules.rules(RuleSet.VECTOR), this::cost),
        scc,
        order.sort(rules.rules(RuleSet.PSEUDO), this::cost),
        scalarOperands);
  }

  private static Map<Signature, List<Rule>> byRoot(Stream<Rule> rules) {
    return rules.collect(
        Collectors.groupingBy(Rule::root, LinkedHashMap::new, Collectors.toList()));
  }

  /** The names of the operations that a pattern may have as its root. */
  private static Stream<Name> roots(Expr pattern) {
    if (pattern instanceof Expr.Binary either) {
      return Stream.concat(roots(either.left()), roots(either.right()));
    }
    if (pattern instanceof Expr.Call call && call.name().text().equals("named")) {
      return call.arguments().stream().flatMap(argument -> roots(argument.value()));
    }
    return Stream.of(
        pattern instanceof Expr.Call call ? call.name() : new Name(pattern.span(), ""));
  }

  /**
   * An operation with a rule among {@code faulty} is left out: its gap is most likely that rule.
   */
  private void checkCoverage(
      List<Rule> lowerings, Target.Selection selection, Stream<Item> faulty) {
    Set<String> excused =
        faulty
            .flatMap(
                item ->
                    item instanceof Item.Rule rule
                        ? (RULE_KINDS.contains(rule.kind())
                            ? roots(rule.pattern())
                            : Stream.empty())
                        : Stream.of(item.name()))
            .map(Name::text)
            .collect(Collectors.toSet());
    List<Item.Callable> items = declarations.callables("op", "intrinsic", "pseudo");
    if (!excused.stream().allMatch(name -> declarations.values.containsKey(name))) {
      // A rule names no known operation, so it may be meant for any.
      return;
    }
    Map<Signature, List<Rule>> rules =
        byRoot(Stream.of(lowerings, selection.vector(), selection.pseudo()).flatMap(List::stream));
    Map<Signature, List<Rule>> llvmRules =
        byRoot(Stream.concat(lowerings.stream(), llvm.rules().stream()));
    for (Item.Callable item : items) {
      if (excused.contains(item.name().text())) {
        continue;
      }
      diagnostics.attempt(
          () -> {
            for (Signature op : scope.instances(item)) {
              checkCoverage(op, rules.getOrDefault(op, List.of()), selection);
              checkLlvmCoverage(op, llvmRules.getOrDefault(op, List.of()));
            }
          });
    }
  }

  private boolean needsRules(Signature op) {
    return !op.has("by_pass") && !(contracts.containsKey(op) && contracts.get(op).given().is(0));
  }

  /** Definitions with no rule for LLVM have no such back end. */
  private void checkLlvmCoverage(Signature op, List<Rule> rules) {
    if (!llvm.rules().isEmpty() && op.kind().isOpcode() && needsRules(op)) {
      String gap = Coverage.gap(op, rules, Place.ANY);
      if (gap != null) {
        throw new CheckFailure(
            op.span(),
            processor.text() + " cannot hand " + gap + " to LLVM",
            "add an 'llvm rule' or a 'lower' for it that has no condition");
      }
    }
  }

  private void checkCoverage(Signature op, List<Rule> rules, Target.Selection selection) {
    // A result that is always uniform needs no vector rule when a scalar one takes any operands.
    boolean isAlwaysScalar =
        selection.scalarOperands().getOrDefault(op, -1) == 0
            && (op.has("uniform")
                || op.parameters().stream().allMatch(Signature.Parameter::isConstant));
    if (!needsRules(op) || isAlwaysScalar) {
      return;
    }
    for (Place place :
        op.kind() == Signature.Kind.PSEUDO ? List.of(Place.SGPR, Place.VGPR) : List.of(Place.ANY)) {
      String gap = Coverage.gap(op, rules, place);
      if (gap != null) {
        throw new CheckFailure(
            op.span(),
            processor.text() + " cannot select " + gap,
            "add a 'rule' or 'lower' for it that has no condition");
      }
    }
  }
}
