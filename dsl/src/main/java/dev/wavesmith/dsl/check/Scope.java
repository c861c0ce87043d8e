package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.SharedChecks.Question;
import dev.wavesmith.dsl.check.SharedChecks.Topic;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.syntax.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Resolves names, types and signatures, at the top level or for one target. */
final class Scope {

  private static final Pattern HOLE = Pattern.compile("\\$\\{(\\w+)}");

  /** A width, and whether it was written as a float's. */
  record ValueType(int width, boolean isFloat) {}

  /** A name that only a generation gives a value was used at the top level. */
  static final class NeedsGeneration extends CheckFailure {
    private static final long serialVersionUID = 1L;

    NeedsGeneration(Name name) {
      super(
          name.span(),
          "'" + name.text() + "' depends on the processor, and this definition must not",
          "use it in an intrinsic, a 'lower' or a 'rule'");
    }
  }

  final Declarations declarations;

  /** Those of the names that have been looked up which some generation defines. */
  final Set<String> lookedUp;

  /** The helpers and constants that some definition has used. */
  final Set<String> used;

  private final Set<String> generationNames;
  private final SharedChecks.View checks;
  private final int waveSize;
  private InstructionSet instructions = InstructionSet.NONE;
  private final Map<String, Object> operandKinds = new HashMap<>();
  private int nesting;
  private int steps;

  /**
   * Makes a scope.
   *
   * @param waveSize 0 at the top level
   */
  Scope(Declarations declarations, int waveSize, SharedChecks all) {
    this.declarations = declarations;
    this.waveSize = waveSize;
    generationNames = all.generationNames;
    used = all.used;
    checks = all.new View(this::answer);
    lookedUp = checks.definitionsRead;
  }

  /** Runs a check of some subject, unless it has run for a target that does not differ in it. */
  <T> T shared(String kind, Object subject, Supplier<T> check) {
    return checks.run(kind, subject, check);
  }

  private @Nullable Object answer(Question question) {
    return switch (question.topic()) {
      case IS_TARGET -> waveSize != 0;
      case WAVE_SIZE -> waveSize;
      case FEATURE -> declarations.features.contains(question.name());
      case DEFINITION -> declarations.values.get(question.name());
      case INSTRUCTION -> operandKinds.computeIfAbsent(question.name(), instructions::operandKinds);
    };
  }

  void setInstructions(InstructionSet checked) {
    instructions = checked;
    operandKinds.clear();
  }

  /** The instruction that some code uses. A check may only depend on its operands' kinds. */
  Instruction instruction(String name, Span use) {
    checks.ask(Topic.INSTRUCTION, name);
    return instructions.require(name, use);
  }

  /** The definition of an instruction, whether or not the target has an opcode for it. */
  Item.Callable instructionNamed(Name name) {
    if (lookUp(name) instanceof Item.Callable item && item.kind().equals("instr")) {
      return item;
    }
    throw Declarations.unknown(
        name,
        "instruction",
        declarations.callables("instr").stream().map(i -> i.name().text()).toList());
  }

  /** Those that an instruction states itself. */
  Set<String> classesOf(Item.Callable instruction) {
    return instruction.traits().stream()
        .filter(trait -> !trait.text().equals("commutative"))
        .map(trait -> declarations.require("class", trait))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  boolean hasFeature(String name) {
    checks.ask(Topic.FEATURE, name);
    return declarations.features.contains(name);
  }

  /** Runs one step of a recursive check, and ends a check that goes too deep or takes too long. */
  <T> T step(Span place, Supplier<T> check) {
    steps = nesting == 0 ? 0 : steps + 1;
    if (nesting == Limits.NESTING || steps > Limits.STEPS) {
      throw new CheckFailure(
          place,
          "this uses itself without end, or grows too large",
          "end the recursion with a condition on a width, or simplify it");
    }
    nesting++;
    try {
      return check.get();
    } finally {
      nesting--;
    }
  }

  /** Every way to pick one entry from each list. */
  static <T> List<List<T>> product(List<List<T>> choices, Span place) {
    List<List<T>> rows = List.of(List.of());
    for (List<T> column : choices) {
      if ((long) rows.size() * column.size() > Limits.INSTANCES) {
        throw new CheckFailure(
            place,
            "this has more than " + Limits.INSTANCES + " variants",
            "fix some of its widths or operands");
      }
      List<List<T>> longer = new ArrayList<>();
      for (List<T> row : rows) {
        for (T choice : column) {
          List<T> extended = new ArrayList<>(row);
          extended.add(choice);
          longer.add(extended);
        }
      }
      rows = longer;
    }
    return rows;
  }

  int waveSize(Name user) {
    requireGeneration(user);
    checks.ask(Topic.WAVE_SIZE, "");
    return waveSize;
  }

  void requireGeneration(Name user) {
    checks.ask(Topic.IS_TARGET, "");
    if (waveSize == 0) {
      throw new NeedsGeneration(user);
    }
  }

  /** The item with a name. A hole that no "each" filled takes the value of a constant. */
  @Nullable Item lookUp(Name name) {
    String text = filled(name);
    if (generationNames.contains(text)) {
      requireGeneration(name);
      checks.ask(Topic.DEFINITION, text);
    }
    return declarations.values.get(text);
  }

  private String filled(Name name) {
    return !name.text().contains("${")
        ? name.text()
        : step(
            name.span(),
            () ->
                HOLE.matcher(name.text())
                    .replaceAll(
                        hole ->
                            Long.toUnsignedString(number(new Name(name.span(), hole.group(1))))));
  }

  Item require(Name name, Set<String> locals) {
    Item item = lookUp(name);
    if (item == null) {
      List<String> known = new ArrayList<>(declarations.values.keySet());
      known.addAll(locals);
      known.addAll(BuiltIns.NAMES);
      throw Declarations.unknown(new Name(name.span(), filled(name)), "definition of", known);
    }
    return item;
  }

  /** The value of an expression that has no variables. */
  long number(Expr expr) {
    return new TermChecker(this, Map.of()).number(expr);
  }

  /** The type that a name such as {@code i32} spells, or null. */
  static @Nullable ValueType spelledType(String name) {
    if (name.length() > "i1024".length() || (name.charAt(0) != 'i' && name.charAt(0) != 'f')) {
      return name.equals("bool") ? new ValueType(1, false) : null;
    }
    for (int i = 1; i < name.length(); i++) {
      if (name.charAt(i) < (i == 1 ? '1' : '0') || name.charAt(i) > '9') {
        return null;
      }
    }
    return name.length() == 1
        ? null
        : new ValueType(Integer.parseInt(name, 1, name.length(), 10), name.charAt(0) == 'f');
  }

  ValueType type(Expr expr, Map<String, ValueType> generics) {
    ValueType named = null;
    if (expr instanceof Name name) {
      named = generics.getOrDefault(name.text(), spelledType(name.text()));
      if (named == null && lookUp(name) instanceof Item.Enumeration) {
        named = new ValueType(32, false);
      }
    }
    long width = named != null ? named.width() : new TermChecker(this, generics).number(expr);
    if (width < 1 || width > Limits.WIDTH || (width > 64 && width % 32 != 0)) {
      throw new CheckFailure(
          expr.span(),
          "no value has " + width + " bits",
          "use 1 to 64 bits, or a multiple of 32 up to " + Limits.WIDTH);
    }
    return named != null ? named : new ValueType((int) width, false);
  }

  /** The widths that a generic may have. */
  List<ValueType> choices(Item.Generic generic) {
    return shared("choices", generic, () -> choices(generic.choices()));
  }

  /** The widths in a list of types and families, each once. */
  List<ValueType> choices(List<Expr> written) {
    Map<Integer, ValueType> types = new LinkedHashMap<>();
    for (Expr choice : written) {
      List<ValueType> members =
          choice instanceof Name name && lookUp(name) instanceof Item.Widths family
              ? step(name.span(), () -> choices(family.members()))
              : List.of(type(choice, Map.of()));
      members.forEach(type -> types.putIfAbsent(type.width(), type));
    }
    return List.copyOf(types.values());
  }

  /** Every choice of widths for some generics. */
  List<Map<String, ValueType>> assignments(List<Item.Generic> generics) {
    if (generics.isEmpty()) {
      return List.of(Map.of());
    }
    List<Name> names = generics.stream().map(Item.Generic::name).toList();
    Declarations.requireDistinct(names, "widths");
    List<Map<String, ValueType>> assignments = new ArrayList<>();
    for (List<ValueType> row :
        product(generics.stream().map(this::choices).toList(), names.get(0).span())) {
      Map<String, ValueType> assignment = new LinkedHashMap<>();
      for (int i = 0; i < row.size(); i++) {
        assignment.put(names.get(i).text(), row.get(i));
      }
      assignments.add(assignment);
    }
    return assignments;
  }

  /** A signature for each choice of widths, in the order of {@link #assignments}. */
  List<Signature> instances(Item.Callable item) {
    return shared(
        "instances",
        item,
        () -> {
          CallableChecker.checkHead(item);
          List<Signature> all =
              assignments(item.generics()).stream()
                  .map(own -> Signatures.of(this, item, own))
                  .toList();
          all.forEach(instance -> CallableChecker.check(item, instance));
          return all;
        });
  }

  /** The generics under which an instance was made. */
  Map<String, ValueType> genericsOf(Item.Callable item, Signature instance) {
    return shared("assignments", item, () -> assignments(item.generics()))
        .get(instances(item).indexOf(instance));
  }
}
