package dev.wavesmith.dsl.check;

import dev.wavesmith.core.hazard.Hazard;
import dev.wavesmith.core.tools.MnemonicMeanings;
import dev.wavesmith.dsl.check.FormatChecker.Layout;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Repertoire;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.text.Assembly;
import dev.wavesmith.dsl.text.Mnemonic;
import dev.wavesmith.dsl.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Gives each mnemonic the instructions that its {@code meanings} rows name, or that of its name.
 */
final class RepertoireChecker {
  private static final String MODIFIERS = "modifiers";
  private static final String FLUSHING = "flushing";
  private static final String SECOND_HALVES = "second_halves";

  private static final Set<String> INSTRUCTION_LISTS =
      Set.of(MODIFIERS, FLUSHING, "keeping_denormals");
  private static final Set<String> NAME_LISTS = Set.of("operand_names", "inert_fields");

  private final Scope scope;
  private final Assembly assembly;
  private final InstructionSet compiled;
  private final Diagnostics diagnostics;
  private final List<Instruction> meanings = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<Repertoire.Entry> entries = new ArrayList<>();
  private final Map<String, List<Repertoire.Row>> lists = new TreeMap<>();
  private final Map<String, List<Item.OpcodeRow>> rowsByMnemonic = new HashMap<>();
  private final Set<String> namesRead;
  final Repertoire repertoire;

  /** Those of the compiler's instructions alone, which the same targets share. */
  final List<Hazard> compiledHazards;

  RepertoireChecker(
      Scope scope,
      Assembly assembly,
      InstructionSet compiled,
      Map<String, Map<String, Long>> tables,
      Diagnostics diagnostics) {
    this.scope = scope;
    this.assembly = assembly;
    this.compiled = compiled;
    this.diagnostics = diagnostics;
    for (Item.Meanings item : scope.declarations.all(Item.Meanings.class)) {
      item.rows().forEach(row -> diagnostics.attempt(() -> addRow(item.name().text(), row)));
    }
    classesByMnemonic().forEach(this::addEntries);
    List<Instruction> further = entries.stream().map(this::asInstruction).toList();
    List<Hazard> hazards = new HazardChecker(scope, compiled, further, tables).check(diagnostics);
    repertoire = new Repertoire(meanings, entries, lists, hazards);
    compiledHazards = new HazardChecker(scope, compiled, List.of(), tables).check(diagnostics);
    namesRead = Set.copyOf(scope.lookedUp);
  }

  /** Whether a target with the same code has the same repertoire. */
  boolean appliesTo(Declarations other, Assembly otherAssembly) {
    return isSame(assembly, otherAssembly)
        && other.all(Item.Hazard.class).equals(scope.declarations.all(Item.Hazard.class))
        && other.haveSameCode(scope.declarations, namesRead);
  }

  @SuppressWarnings("ReferenceEquality") // Targets with one language share its object.
  private static boolean isSame(Assembly a, Assembly b) {
    return a == b;
  }

  private void addRow(String list, Item.OpcodeRow row) {
    if (row.hasNumber()) {
      throw new CheckFailure(
          row.number().span(), "a row of 'meanings' has no number", "leave it to the mnemonic");
    }
    if (!NAME_LISTS.contains(list)) {
      Item.Callable item = scope.instructionNamed(row.instruction());
      if (list.equals(MODIFIERS) || list.equals(FLUSHING)) {
        number(item);
      } else if (list.equals(SECOND_HALVES)) {
        addEntries(
            row.spelling().text(),
            Map.of(MnemonicMeanings.SECOND_SUFFIX, Set.of()),
            item,
            Map.of());
        return;
      }
    }
    if (NAME_LISTS.contains(list) || INSTRUCTION_LISTS.contains(list)) {
      lists
          .computeIfAbsent(list, unused -> new ArrayList<>())
          .add(new Repertoire.Row(row.instruction().text(), row.spelling().text()));
    } else {
      rowsByMnemonic.computeIfAbsent(row.spelling().text(), unused -> new ArrayList<>()).add(row);
    }
  }

  /** By mnemonic and then by suffix, the classes of its formats. */
  private Map<String, Map<String, Set<String>>> classesByMnemonic() {
    Map<String, Layout> layouts =
        compiled.layouts().stream().collect(Collectors.toMap(Layout::name, layout -> layout));
    Set<String> stated =
        assembly.mnemonics().stream().map(Mnemonic::name).collect(Collectors.toSet());
    Map<String, Map<String, Set<String>>> classes = new LinkedHashMap<>();
    for (Spelling spelling : assembly.spellings()) {
      Layout layout = layouts.get(spelling.body().format().name());
      if (layout != null && stated.contains(spelling.name())) {
        classes
            .computeIfAbsent(spelling.name(), unused -> new TreeMap<>())
            .computeIfAbsent(spelling.body().format().suffix(), unused -> new TreeSet<>())
            .addAll(layout.classes());
      }
    }
    return classes;
  }

  private void addEntries(String mnemonic, Map<String, Set<String>> formatClasses) {
    List<Item.OpcodeRow> rows = rowsByMnemonic.getOrDefault(mnemonic, List.of());
    for (Item.OpcodeRow row : rows) {
      diagnostics.attempt(
          () ->
              addEntries(
                  mnemonic,
                  formatClasses,
                  scope.instructionNamed(row.instruction()),
                  TargetChecker.byName(row.fixed(), scope, null, "")));
    }
    if (rows.isEmpty()
        && scope.declarations.values.get(mnemonic) instanceof Item.Callable item
        && item.kind().equals("instr")) {
      diagnostics.attempt(() -> addEntries(mnemonic, formatClasses, item, Map.of()));
    }
  }

  private void addEntries(
      String mnemonic,
      Map<String, Set<String>> formatClasses,
      Item.Callable item,
      Map<String, Long> fields) {
    if (item.body() == null) {
      return;
    }
    int number = number(item);
    formatClasses.forEach(
        (suffix, inherited) -> {
          Set<String> classes = new TreeSet<>(inherited);
          classes.addAll(meanings.get(number).classes());
          entries.add(new Repertoire.Entry(mnemonic, suffix, number, classes, fields));
        });
  }

  private int number(Item.Callable item) {
    Integer known = numbers.get(item.name().text());
    if (known != null) {
      return known;
    }
    Signature signature = scope.instances(item).get(0);
    Instruction encoded = compiled.byName().get(item.name().text());
    Meaning meaning =
        encoded != null ? encoded.meaning() : MeaningChecker.check(item, signature, scope);
    Set<String> classes = scope.classesOf(item);
    numbers.put(item.name().text(), meanings.size());
    meanings.add(new Instruction(signature, classes, List.of(), meaning));
    return meanings.size() - 1;
  }

  /** All that a hazard asks of an encoding is its spelling. */
  private Instruction asInstruction(Repertoire.Entry entry) {
    Signature signature = meanings.get(entry.meaning()).signature();
    Instruction.Encoding spelled =
        new Instruction.Encoding(
            "",
            entry.mnemonic(),
            entry.suffix(),
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            Map.of(),
            signature.span());
    return new Instruction(signature, entry.classes(), List.of(spelled), null);
  }
}
