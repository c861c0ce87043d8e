package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.FormatChecker.Layout;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.text.Assembly;
import dev.wavesmith.dsl.text.SpellingChecker;
import dev.wavesmith.dsl.text.TextLanguage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Checks a target's assembly language, once for the targets of a family that have the same
 * definitions.
 */
final class AssemblyChecker {
  private static final List<String> PARAMETERS =
      List.of("vgpr_count", "vgpr_alignment", "sgpr_alignment", "scalar_sources");
  private static final Set<String> TABLES =
      Set.of(
          "assembly",
          "constants",
          "registers",
          "other_registers",
          "register_dwords",
          "symbols",
          "only_decoded");

  private AssemblyChecker() {}

  static Assembly check(
      Declarations declarations,
      InstructionSet instructions,
      Map<String, Map<String, Long>> tables,
      Map<Integer, Double> inlineFloats,
      Map<String, Long> numbers,
      OperandKinds kinds,
      Family family) {
    List<Item> items = new ArrayList<>(declarations.all(Item.Syntax.class));
    items.addAll(declarations.all(Item.Notation.class));
    items.addAll(declarations.all(Item.Extent.class));
    items.addAll(declarations.all(Item.Variant.class));
    Map<String, Long> parameters = new LinkedHashMap<>();
    PARAMETERS.forEach(name -> parameters.put(name, numbers.getOrDefault(name, 1L)));
    String templates = templates(items);
    Map<String, Map<String, Long>> used = new TreeMap<>(tables);
    used.keySet().removeIf(name -> !TABLES.contains(name) && !templates.contains(":" + name + "}"));
    List<Item.MnemonicRow> rows = declarations.mnemonics.rows();
    Collection<Layout> layouts = instructions.layouts();
    List<Object> definitions =
        List.of(
            layouts.stream().map(layout -> List.of(layout.span(), layout.rows())).toList(),
            items.stream().map(Item::name).toList(),
            rows.stream().map(Item.MnemonicRow::name).toList(),
            used,
            inlineFloats,
            parameters,
            kinds.all());
    return family
        .languages
        .computeIfAbsent(
            definitions,
            unused ->
                new SpellingChecker(
                    new TextLanguage(
                        layouts.stream().map(AssemblyChecker::forText).toList(),
                        items,
                        used,
                        parameters,
                        kinds::named),
                    instructions.isComplete() ? rows : List.of(),
                    family.diagnostics))
        .assembly(
            instructions.isComplete()
                ? List.copyOf(instructions.byName().values())
                : List.<Instruction>of(),
            inlineFloats);
  }

  private static String templates(List<Item> items) {
    StringBuilder all = new StringBuilder();
    for (Item item : items) {
      if (item instanceof Item.Syntax syntax) {
        syntax.template().forEach(text -> all.append(text.text()));
      } else if (item instanceof Item.Notation notation) {
        notation.rows().forEach(row -> row.template().forEach(text -> all.append(text.text())));
      }
    }
    return all.toString();
  }

  private static TextLanguage.Layout forText(Layout layout) {
    return new TextLanguage.Layout(
        layout.lineage(), layout.bits(), layout.rows(), layout.classes().contains("vector_alu"));
  }
}
