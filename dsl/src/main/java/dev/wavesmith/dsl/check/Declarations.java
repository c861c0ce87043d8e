package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.Absence;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The items that hold at the top level or in one generation, by name. */
final class Declarations {
  /** The tables that encodings and the order of rules depend on. */
  private static final Set<String> CODE_TABLES =
      Set.of("registers", "constants", "inline_floats", "cost");

  /** Constants, features, classes, widths, enumerations, descriptors and all that can be called. */
  final Map<String, Item> values = new LinkedHashMap<>();

  /** All other named items, by their kind and name. */
  private final Map<String, Item> others = new LinkedHashMap<>();

  private final Map<Class<?>, List<Item>> byKind = new HashMap<>();
  private final Map<List<String>, List<Item.Callable>> callablesByKinds = new HashMap<>();
  private @Nullable List<Object> code;

  /** By format, then by instruction. */
  final Map<String, Map<String, Item.OpcodeRow>> opcodes = new LinkedHashMap<>();

  final Map<String, Name> opcodeTables = new LinkedHashMap<>();
  MnemonicTable mnemonics = new MnemonicTable();
  final List<Item.Spirv> spirv = new ArrayList<>();
  final Set<String> features = new TreeSet<>();

  /** The items that lost their name to an earlier one. */
  final List<Item> rejected = new ArrayList<>();

  /** These declarations, changed by the items of one more level. */
  Declarations with(List<Item> items, Diagnostics diagnostics) {
    Declarations next = new Declarations();
    next.values.putAll(values);
    next.others.putAll(others);
    opcodes.forEach((format, rows) -> next.opcodes.put(format, new LinkedHashMap<>(rows)));
    next.opcodeTables.putAll(opcodeTables);
    next.mnemonics = new MnemonicTable(mnemonics);
    next.spirv.addAll(spirv);
    next.features.addAll(features);
    next.rejected.addAll(rejected);
    Map<String, Name> onThisLevel = new HashMap<>();
    // Drops come first, so that a level can drop a name and define it anew.
    for (Item item : items) {
      if (item instanceof Item.Change change) {
        diagnostics.attempt(() -> next.change(change));
      }
    }
    for (Item item : items) {
      if (item instanceof Item.DroppedMnemonics dropped) {
        diagnostics.attempt(() -> next.drop(dropped));
      }
    }
    for (Item item : items) {
      if (!diagnostics.attempt(() -> next.add(item, onThisLevel, diagnostics))) {
        next.rejected.add(item);
      }
    }
    next.values.values().forEach(next::index);
    next.others.values().forEach(next::index);
    return next;
  }

  private void index(Item item) {
    byKind.computeIfAbsent(item.getClass(), kind -> new ArrayList<>()).add(item);
  }

  /**
   * Whether instructions and rules mean the same here as in other declarations.
   *
   * @param read the constants that they read there
   */
  boolean haveSameCode(Declarations other, Set<String> read) {
    return features.equals(other.features)
        && read.stream().allMatch(name -> Objects.equals(values.get(name), other.values.get(name)))
        && opcodes.equals(other.opcodes)
        && code().equals(other.code());
  }

  /** What instructions and rules are made from, but for constants and opcode rows. */
  private List<Object> code() {
    if (code == null) {
      code = List.of(numbersLeftToMnemonics(), codeItems());
    }
    return code;
  }

  /** A row that takes its number from a mnemonic goes when that is dropped by name. */
  private void drop(Item.DroppedMnemonics dropped) {
    mnemonics.drop(dropped);
    Set<String> names = dropped.names().stream().map(Name::text).collect(Collectors.toSet());
    for (Map<String, Item.OpcodeRow> rows : opcodes.values()) {
      rows.values().removeIf(row -> !row.hasNumber() && names.contains(row.spelling().text()));
    }
  }

  private List<List<Integer>> numbersLeftToMnemonics() {
    return opcodes.values().stream()
        .flatMap(rows -> rows.values().stream())
        .filter(row -> !row.hasNumber())
        .map(row -> mnemonics.rows(row.spelling().text()))
        .map(rows -> rows.stream().map(Item.MnemonicRow::opcode).distinct().toList())
        .toList();
  }

  private List<Item> codeItems() {
    return Stream.concat(values.values().stream(), others.values().stream())
        .filter(item -> !(item instanceof Item.Constant || item instanceof Item.Hazard))
        .filter(
            item ->
                !(item instanceof Item.Table table)
                    || table.kind().equals("operand")
                    || CODE_TABLES.contains(table.name().text()))
        .toList();
  }

  /** The items of one kind, in the order of their definition. */
  <T extends Item> List<T> all(Class<T> kind) {
    @SuppressWarnings("unchecked") // The key is the class of the items.
    List<T> items = (List<T>) byKind.getOrDefault(kind, List.of());
    return items;
  }

  List<String> declared(String kind) {
    return values.values().stream()
        .filter(item -> item instanceof Item.Declared declared && declared.kind().equals(kind))
        .map(item -> item.name().text())
        .toList();
  }

  List<Item.Table> tables(String kind) {
    return all(Item.Table.class).stream().filter(table -> table.kind().equals(kind)).toList();
  }

  List<Item.Callable> callables(String... kinds) {
    return callablesByKinds.computeIfAbsent(
        List.of(kinds),
        wanted ->
            all(Item.Callable.class).stream().filter(own -> wanted.contains(own.kind())).toList());
  }

  /** The item of a kind that has a name, or an error that offers the other names of that kind. */
  <T extends Item> T find(Class<T> kind, Name name, String what) {
    List<T> candidates = all(kind);
    return candidates.stream()
        .filter(item -> item.name().text().equals(name.text()))
        .findFirst()
        .orElseThrow(
            () ->
                unknown(name, what, candidates.stream().map(item -> item.name().text()).toList()));
  }

  static CheckFailure unknown(Name name, String what, Collection<String> known) {
    return Absence.of(name.span(), name.text(), what, known);
  }

  static void requireDistinct(List<Name> names, String what) {
    Set<String> seen = new HashSet<>();
    for (Name name : names) {
      if (!seen.add(name.text())) {
        throw new CheckFailure(
            name.span(),
            "two " + what + " are named '" + name.text() + "'",
            "rename or remove one");
      }
    }
  }

  /** Checks that a name is a declared {@code feature} or {@code class}. */
  String require(String kind, Name name) {
    if (!(values.get(name.text()) instanceof Item.Declared item && item.kind().equals(kind))) {
      throw unknown(name, kind, declared(kind));
    }
    return name.text();
  }

  private void add(Item item, Map<String, Name> onThisLevel, Diagnostics diagnostics) {
    Name name = item.name();
    if (item instanceof Item.Spirv table) {
      spirv.add(table);
    } else if (item instanceof Item.Mnemonics table) {
      mnemonics.add(table);
    } else if (item instanceof Item.Opcodes table) {
      opcodeTables.putIfAbsent(name.text(), name);
      for (Item.OpcodeRow row : table.rows()) {
        diagnostics.attempt(
            () -> {
              claim(
                  "opcode " + name.text() + " " + row.instruction().text(),
                  row.instruction(),
                  onThisLevel);
              opcodes
                  .computeIfAbsent(name.text(), format -> new LinkedHashMap<>())
                  .put(row.instruction().text(), row);
            });
      }
    } else if (isValue(item)) {
      claim(name.text(), name, onThisLevel);
      checkName(item);
      values.put(name.text(), item);
      if (item instanceof Item.Enumeration enumeration) {
        for (int i = 0; i < enumeration.members().size(); i++) {
          Name member = enumeration.members().get(i);
          Item constant = new Item.Constant(member, new Expr.Int(member.span(), i));
          diagnostics.attempt(() -> add(constant, onThisLevel, diagnostics));
        }
      }
    } else if (!(item instanceof Item.Change
        || item instanceof Item.DroppedMnemonics
        || item instanceof Item.Preference)) {
      String kind =
          item instanceof Item.Table table
              ? table.kind()
              : item instanceof Item.Variant variant
                  ? "variant of " + variant.of().text()
                  : item.getClass().getSimpleName();
      if (item instanceof Item.Table table) {
        diagnostics.attempt(
            () ->
                requireDistinct(
                    table.rows().stream()
                        .map(Item.Row::key)
                        .filter(Name.class::isInstance)
                        .map(Name.class::cast)
                        .toList(),
                    "rows"));
      }
      if (!(item instanceof Item.Generation)) {
        claim(kind + " " + name.text(), name, onThisLevel);
      }
      others.merge(kind + " " + name.text(), item, Declarations::overridden);
    }
  }

  private void checkName(Item item) {
    String name = item.name().text();
    if (Scope.spelledType(name) != null
        || (BuiltIns.NAMES.contains(name) && !keyword(item).equals("class"))) {
      throw new CheckFailure(
          item.name().span(), "'" + name + "' is part of the language", "choose another name");
    }
    Item old = values.get(name);
    if (old != null && !keyword(old).equals(keyword(item))) {
      throw new CheckFailure(
          item.name().span(),
          "this overrides another kind of definition, at " + old.name().span(),
          "rename it, or use the same keyword");
    }
  }

  /** A constant gives a param its value, so the two count as one kind. */
  private static String keyword(Item item) {
    if (item instanceof Item.Callable callable) {
      return callable.kind();
    }
    if (item instanceof Item.Declared declared) {
      return declared.kind();
    }
    return item instanceof Item.Constant ? "param" : item.getClass().getSimpleName();
  }

  /** Whether all processors have the same items of its kind. */
  static boolean isShared(Item item) {
    return item instanceof Item.Generation
        || item instanceof Item.Declared
        || item instanceof Item.Enumeration
        || item instanceof Item.Spirv
        || item instanceof Item.Modifier
        || (item instanceof Item.Callable callable
            && Set.of("op", "intrinsic").contains(callable.kind()))
        || (item instanceof Item.Rule rule && Set.of("rewrite", "fact").contains(rule.kind()));
  }

  static boolean isValue(Item item) {
    return item instanceof Item.Constant
        || item instanceof Item.Declared
        || item instanceof Item.Widths
        || item instanceof Item.Enumeration
        || item instanceof Item.Callable
        || item instanceof Item.Descriptor;
  }

  /**
   * The parts of a generation add up, a table keeps the rows that it does not restate, and any
   * other item is replaced whole.
   */
  private static Item overridden(Item inherited, Item item) {
    if (inherited instanceof Item.Generation old && item instanceof Item.Generation part) {
      if (old.isProcessor() != part.isProcessor()
          || (old.parent() != null && part.parent() != null)) {
        throw new CheckFailure(
            part.name().span(),
            "this conflicts with the part at " + old.name().span(),
            "use one keyword for all parts, and 'extends' in only one");
      }
      List<Item> items = new ArrayList<>(old.items());
      items.addAll(part.items());
      return new Item.Generation(
          old.name(),
          old.isProcessor(),
          old.parent() != null ? old.parent() : part.parent(),
          items);
    }
    if (inherited instanceof Item.Table old
        && item instanceof Item.Table table
        && table.kind().equals("table")) {
      List<Item.Row> rows = new ArrayList<>(old.rows());
      rows.addAll(table.rows());
      return new Item.Table(table.kind(), table.name(), rows);
    }
    return item;
  }

  private static void claim(String key, Name name, Map<String, Name> onThisLevel) {
    Name earlier = onThisLevel.putIfAbsent(key, name);
    if (earlier != null) {
      throw new CheckFailure(
          name.span(),
          "'" + name.text() + "' is already defined at " + earlier.span(),
          "rename or remove one of the two");
    }
  }

  private void change(Item.Change change) {
    String name = change.name().text();
    if (change.adds()) {
      features.add(require("feature", change.name()));
      return;
    }
    if (others.get("Rule " + name) instanceof Item.Rule rule
        && (rule.kind().equals("rewrite") || rule.kind().equals("fact"))) {
      throw new CheckFailure(
          change.name().span(), "all processors share '" + name + "'", "make it a 'lower' rule");
    }
    boolean dropped = features.remove(name);
    dropped |=
        others
            .values()
            .removeIf(
                item ->
                    item.name().text().equals(name)
                        || (item instanceof Item.Variant variant
                            && variant.of().text().equals(name)));
    dropped |= opcodes.remove(name) != null;
    opcodeTables.remove(name);
    for (Map<String, Item.OpcodeRow> rows : opcodes.values()) {
      dropped |= rows.remove(name) != null;
    }
    if (!dropped) {
      throw unknown(
          change.name(), "inherited feature, instruction, format, hazard or rule", values.keySet());
    }
  }
}
