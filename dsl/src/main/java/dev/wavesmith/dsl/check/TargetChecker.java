package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.RuleChecker.RuleSet;
import dev.wavesmith.dsl.diagnostic.Absence;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Contract;
import dev.wavesmith.dsl.model.Instruction;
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
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks all that depends on a processor and its wave size. */
final class TargetChecker {
  private static final long COUNTED_IN_ORDER = 2;
  private static final String INLINE_FLOATS = "inline_floats";

  private final Name processor;
  private final Scope scope;
  private final Declarations declarations;
  private final RuleOrder order;
  private final Diagnostics diagnostics;
  private final Map<String, Map<String, Long>> tables = new TreeMap<>();
  private InstructionSet instructionSet = InstructionSet.NONE;
  private Map<String, Instruction> instructions = Map.of();

  TargetChecker(Name processor, Scope scope, RuleOrder order, Diagnostics diagnostics) {
    this.processor = processor;
    this.scope = scope;
    this.order = order;
    this.diagnostics = diagnostics;
    declarations = scope.declarations;
  }

  /**
   * Checks the target.
   *
   * @param parameters the names of the numbers that it must give
   * @param commonFunctions those already checked, which are the same for all targets
   * @param broken gets the rules with errors, by name
   */
  Target check(List<Name> parameters, Set<String> commonFunctions, Map<String, Item.Rule> broken) {
    Map<String, Long> numbers = new LinkedHashMap<>();
    parameters.forEach(
        name -> diagnostics.attempt(() -> numbers.put(name.text(), parameter(name))));
    Map<Integer, Double> inlineFloats = new TreeMap<>();
    declarations.tables("table").forEach(table -> table(table, inlineFloats));
    Requirements.check(processor, declarations, diagnostics);
    OperandKinds kinds =
        new OperandKinds(
            scope,
            numbers,
            tables.getOrDefault("constants", Map.of()),
            inlineFloats.keySet(),
            diagnostics);
    instructionSet =
        new InstructionChecker(
                scope, tables.getOrDefault("registers", Map.of()).keySet(), kinds, diagnostics)
            .check();
    instructions = instructionSet.byName();

    List<Model.Routine> functions = new ArrayList<>();
    for (Item.Callable item : declarations.callables("function")) {
      if (!commonFunctions.contains(item.name().text())) {
        diagnostics.attempt(() -> functions.addAll(RoutineChecker.function(item, scope)));
      }
    }
    RuleChecker rules = new RuleChecker(scope, instructionSet);
    for (Item.Rule item : declarations.all(Item.Rule.class)) {
      if ((item.kind().equals("lower") || item.kind().equals("rule"))
          && !diagnostics.attempt(() -> rules.check(item))) {
        broken.put(item.name().text(), item);
      }
    }
    List<Rule> lowerings = order.sort(rules.rules(RuleSet.LOWERING), callee -> 1);
    Target.Selection selection = selection(rules);
    if (diagnostics.isAllRead()) {
      checkCoverage(
          lowerings,
          selection,
          Stream.concat(broken.values().stream(), declarations.rejected.stream()));
    }
    return new Target(
        processor.text(),
        scope.waveSize(processor),
        declarations.features,
        numbers,
        tables,
        inlineFloats,
        each(declarations.all(Item.Descriptor.class), this::descriptor),
        List.copyOf(instructions.values()),
        each(declarations.tables("counter"), this::counter),
        new HazardChecker(scope, instructionSet, tables).check(diagnostics),
        meanings("intrinsic"),
        meanings("pseudo"),
        contracts(),
        functions,
        each(declarations.callables("role"), this::role),
        lowerings,
        selection);
  }

  /** Whether no error has taken instructions away. */
  boolean hasAllInstructions() {
    return instructionSet.isComplete();
  }

  private long parameter(Name name) {
    if (!(scope.lookUp(name) instanceof Item.Constant constant)) {
      throw new Absence(
          name.span(),
          name.text(),
          processor.text() + " gives '" + name.text() + "' no value",
          "add 'const " + name.text() + " = ...' to its generation");
    }
    return intValue(constant.value());
  }

  private int intValue(Expr expr) {
    long value = scope.number(expr);
    if (value != (int) value) {
      throw new CheckFailure(
          expr.span(), "this number does not fit in 31 bits and a sign", "use a smaller one");
    }
    return (int) value;
  }

  private <I, T> List<T> each(List<I> items, Function<I, T> check) {
    List<T> checked = new ArrayList<>();
    items.forEach(item -> diagnostics.attempt(() -> checked.add(check.apply(item))));
    return checked;
  }

  /** The rows of a table whose keys are names; any name will do if {@code allowed} is null. */
  static Map<String, Long> byName(
      List<Item.Row> rows, Scope scope, @Nullable Collection<String> allowed, String what) {
    Map<String, Long> values = new LinkedHashMap<>();
    for (Item.Row row : rows) {
      if (!(row.key() instanceof Name key)) {
        throw new CheckFailure(
            row.key().span(), "a row of this table starts with a name", "write name = number");
      }
      if (allowed != null && !allowed.contains(key.text())) {
        throw Declarations.unknown(key, what, allowed);
      }
      values.put(key.text(), scope.number(row.value()));
    }
    return values;
  }

  private Map<String, Long> byClass(List<Item.Row> rows) {
    return byName(rows, scope, declarations.declared("class"), "class");
  }

  private void table(Item.Table table, Map<Integer, Double> inlineFloats) {
    String name = table.name().text();
    if (name.equals(INLINE_FLOATS)) {
      table
          .rows()
          .forEach(
              row ->
                  diagnostics.attempt(
                      () -> inlineFloats.put(intValue(row.key()), floatValue(row.value()))));
      return;
    }
    Map<String, Long> rows = new LinkedHashMap<>();
    tables.put(name, rows);
    for (Item.Row row : table.rows()) {
      if (!diagnostics.attempt(
              () ->
                  rows.putAll(
                      name.equals("cost")
                          ? byClass(List.of(row))
                          : byName(List.of(row), scope, null, "")))
          && row.key() instanceof Name key) {
        // What names the row is not at fault.
        rows.put(key.text(), 0L);
      }
    }
  }

  private double floatValue(Expr expr) {
    if (!((expr instanceof Expr.Unary unary && unary.operator().equals("-")
            ? unary.operand()
            : expr)
        instanceof Expr.Real)) {
      throw new CheckFailure(
          expr.span(), "an inline float is a float literal", "write it with a point, such as 1.0");
    }
    return Double.longBitsToDouble(scope.number(expr));
  }

  private Target.Descriptor descriptor(Item.Descriptor item) {
    Declarations.requireDistinct(
        item.rows().stream().map(Item.DescriptorRow::name).toList(), "fields");
    BitSet used = new BitSet();
    List<Target.DescriptorField> fields = new ArrayList<>();
    for (Item.DescriptorRow row : item.rows()) {
      Item.Range bits = row.bits();

      FormatChecker.claim(used, bits, diagnostics);
      Expr fallback = row.fallback();
      long value =
          fallback == null
              ? 0
              : FormatChecker.requireFit(scope.number(fallback), bits, fallback.span());
      fields.add(new Target.DescriptorField(row.name().text(), bits.low(), bits.count(), value));
    }
    return new Target.Descriptor(item.name().text(), item.bits(), fields);
  }

  private Target.Counter counter(Item.Table table) {
    Set<String> inOrder = new TreeSet<>();
    Set<String> anyOrder = new TreeSet<>();
    Map<String, Long> orders = byClass(table.rows());
    orders.forEach((name, order) -> (order != 0 ? inOrder : anyOrder).add(name));
    String name = table.name().text();
    if (instructionSet.isComplete()
        && instructions.values().stream()
            .flatMap(i -> i.operands().stream())
            .noneMatch(operand -> operand.name().equals(name))) {
      throw new CheckFailure(
          table.name().span(),
          "no instruction waits for '" + name + "'",
          "give one an immediate operand of that name");
    }
    return new Target.Counter(name, inOrder, anyOrder, !orders.containsValue(COUNTED_IN_ORDER));
  }

  private Model.Routine role(Item.Callable item) {

    return RoutineChecker.check(
        item,
        scope.instances(item).get(0),
        new MachineCodeChecker(scope, Map.of(), instructionSet, scope.waveSize(processor)));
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
                        ? (rule.kind().equals("lower") || rule.kind().equals("rule")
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
    for (Item.Callable item : items) {
      if (excused.contains(item.name().text())) {
        continue;
      }
      diagnostics.attempt(
          () ->
              scope
                  .instances(item)
                  .forEach(op -> checkCoverage(op, rules.getOrDefault(op, List.of()), selection)));
    }
  }

  private void checkCoverage(Signature op, List<Rule> rules, Target.Selection selection) {
    // A result that is always uniform needs no vector rule when a scalar one takes any operands.
    boolean isAlwaysScalar =
        selection.scalarOperands().getOrDefault(op, -1) == 0
            && (op.has("uniform")
                || op.parameters().stream().allMatch(Signature.Parameter::isConstant));
    if (op.has("by_pass") || isAlwaysScalar) {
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
