package dev.wavesmith.generator.book;

import dev.wavesmith.dsl.model.Model;
import java.util.List;

/** What a SPIR-V module may declare, as the book and the manual list it. */
final class SpirvSupport {
  static final String TITLE = "Capabilities and extensions";

  /** Names in alphabetical order; what is in no list of accepted ones is refused. */
  record Section(String title, List<String> names) {}

  private SpirvSupport() {}

  static List<Section> sections(Model model) {
    List<String> extensions = model.enumerations().getOrDefault("SpirvExtension", List.of());
    return List.of(
        new Section("Capabilities", rows(model, "Capability", true)),
        new Section("Extensions", extensions.stream().sorted().toList()),
        new Section("Execution modes", rows(model, "ExecutionMode", true)),
        new Section("Decorations", rows(model, "Decoration", true)),
        new Section("Some capabilities that are refused", rows(model, "Capability", false)));
  }

  private static List<String> rows(Model model, String table, boolean accepted) {
    return model.spirv().getOrDefault(table, List.of()).stream()
        .filter(row -> (row.value() >= 0) == accepted)
        .map(Model.SpirvRow::name)
        .sorted()
        .toList();
  }

  /** The text of docs/capabilities.md. */
  static String markdown(Model model) {
    StringBuilder text = new StringBuilder("# " + TITLE + "\n\n");
    text.append(
        """
        A [SPIR-V module](spirv.md) may declare these. Anything else is refused, and the error gives its name, or its
        number if the definitions have no name for it.

        `bin/wavesmith-gen capabilities > docs/capabilities.md` writes this page from `isa-defs/spirv/`.
        """);
    for (Section section : sections(model)) {
      text.append("\n## ").append(section.title()).append("\n\n");
      section.names().forEach(name -> text.append("- `").append(name).append("`\n"));
    }
    return text.toString();
  }
}
