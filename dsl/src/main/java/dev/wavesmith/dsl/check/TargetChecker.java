package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.Absence;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.text.Assembly;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks all that depends on a processor and its wave size. */
final class TargetChecker {
  private static final String DUAL_PAIR = "dual_pair";

  private static final long COUNTED_IN_ORDER = 2;
  private static final String INLINE_FLOATS = "inline_floats";

  private final Name processor;
  private final Scope scope;
  private final Declarations declarations;
  private final Family family;
  private final Diagnostics diagnostics;
  private final Map<String, Map<String, Long>> tables = new TreeMap<>();
  private InstructionSet instructionSet = InstructionSet.NONE;
  private Map<String, Instruction> instructions = Map.of();

  TargetChecker(Name processor, Scope scope, Family family) {
    this.processor = processor;
    this.scope = scope;
    this.family = family;
    diagnostics = family.diagnostics;
    declarations = scope.declarations;
  }

  Target check(List<Name> parameters, Set<String> commonFunctions) {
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
    TargetCode code =
        family.codes.stream()
            .filter(other -> other.appliesTo(scope, processor))
            .findFirst()
            .orElseGet(() -> new TargetCode(processor, scope, tables, family.order, diagnostics));
    if (!family.codes.contains(code)) {
      family.codes.add(code);
      code.check(kinds, commonFunctions, family.brokenRules);
    }
    instructionSet = code.instructionSet;
    instructions = instructionSet.byName();
    Assembly assembly =
        AssemblyChecker.check(
            declarations, instructionSet, tables, inlineFloats, numbers, kinds, family);
    RepertoireChecker repertoire = repertoire(code, assembly);
    return new Target(
        processor.text(),
        scope.waveSize(processor),
        code.id(),
        declarations.features,
        numbers,
        tables,
        inlineFloats,
        Stream.concat(
                each(declarations.all(Item.Descriptor.class), this::descriptor).stream(),
                instructionSet.layouts().stream()
                    .filter(layout -> layout.classes().contains(DUAL_PAIR))
                    .map(TargetChecker::pairLayout))
            .toList(),
        code.instructionList,
        assembly,
        repertoire.repertoire,
        each(declarations.tables("counter"), this::counter),
        repertoire.compiledHazards,
        code.intrinsics,
        code.pseudos,
        code.contracts,
        code.functions,
        code.roles,
        code.lowerings,
        code.selection,
        code.llvm);
  }

  private RepertoireChecker repertoire(TargetCode code, Assembly assembly) {
    for (RepertoireChecker known : code.repertoires) {
      if (known.appliesTo(declarations, assembly)) {
        return known;
      }
    }
    RepertoireChecker checker =
        new RepertoireChecker(scope, assembly, instructionSet, tables, diagnostics);
    code.repertoires.add(checker);
    return checker;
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
    return each(items, check, diagnostics);
  }

  /** The checked form of each item that has no error. */
  static <I, T> List<T> each(List<I> items, Function<I, T> check, Diagnostics diagnostics) {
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

  /** The pipeline packs a pair itself, so it gets that format as it gets a descriptor. */
  private static Target.Descriptor pairLayout(FormatChecker.Layout format) {
    List<Target.DescriptorField> fields = new ArrayList<>();
    for (Item.FormatRow row : format.rows()) {
      if (row instanceof Item.Field field) {
        Item.Range bits = field.bits();
        fields.add(
            new Target.DescriptorField(
                field.name().text(), bits.low(), bits.count(), field.fallback()));
      } else if (row instanceof Item.Fixed fixed) {
        Item.Range bits = fixed.bits();
        fields.add(
            new Target.DescriptorField(
                "bit" + bits.low(), bits.low(), bits.count(), fixed.value()));
      }
    }
    return new Target.Descriptor(DUAL_PAIR, format.bits(), fields);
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
}
