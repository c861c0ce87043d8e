package dev.wavesmith.generator.probe;

import dev.wavesmith.dsl.text.Mnemonic;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints what a probe found and the inherited rows lack, as definitions. */
public final class ProbeReport {
  private static final int WIDTH = 130;

  private final Probe probe;
  private final Map<String, List<Mnemonic>> inherited;
  private final Map<String, List<Mnemonic>> found;
  private final StringBuilder text = new StringBuilder();

  public ProbeReport(Probe probe, List<Mnemonic> inherited) {
    this.probe = probe;
    this.inherited = byName(inherited);
    found = byName(probe.rows());
  }

  private static Map<String, List<Mnemonic>> byName(List<Mnemonic> rows) {
    return rows.stream()
        .collect(Collectors.groupingBy(Mnemonic::name, LinkedHashMap::new, Collectors.toList()));
  }

  /** It is empty if the inherited rows say all that LLVM does. */
  public String text() {
    text.setLength(0);
    List<String> dropped =
        inherited.keySet().stream().filter(name -> !found.containsKey(name)).toList();
    if (!dropped.isEmpty()) {
      text.append("  // Dropped: ").append(dropped.size()).append("\n\n");
      block("drops mnemonics", dropped, ",");
    }
    for (String change : List.of("Added", "Renumbered", "Reshaped")) {
      section(
          change, probe.rows().stream().filter(row -> change(row.name()).equals(change)).toList());
    }
    notes("No format and syntax explain these", probe.unexplained());
    notes("LLVM decodes these, and no row has their mnemonics", probe.unassembled());
    return text.toString();
  }

  private String change(String name) {
    if (!inherited.containsKey(name)) {
      return "Added";
    }
    return differ(name, Mnemonic::opcode)
        ? "Renumbered"
        : differ(name, row -> List.of(head(row), row.opcode())) ? "Reshaped" : "";
  }

  private boolean differ(String name, Function<Mnemonic, Object> aspect) {
    return !aspects(inherited, name, aspect).equals(aspects(found, name, aspect));
  }

  private static Set<Object> aspects(
      Map<String, List<Mnemonic>> rows, String name, Function<Mnemonic, Object> aspect) {
    return rows.getOrDefault(name, List.of()).stream().map(aspect).collect(Collectors.toSet());
  }

  private static String head(Mnemonic row) {
    return "mnemonics " + row.format() + row.shape();
  }

  private void section(String change, List<Mnemonic> rows) {
    if (rows.isEmpty()) {
      return;
    }
    startParagraph();
    text.append("  // ").append(change).append(": ").append(byName(rows).size()).append('\n');
    Map<String, List<Mnemonic>> groups =
        rows.stream()
            .collect(
                Collectors.groupingBy(ProbeReport::head, LinkedHashMap::new, Collectors.toList()));
    String format = "";
    for (Map.Entry<String, List<Mnemonic>> group : groups.entrySet()) {
      text.append(group.getValue().get(0).format().equals(format) ? "" : "\n");
      format = group.getValue().get(0).format();
      block(
          group.getKey(),
          group.getValue().stream().map(row -> row.name() + " = " + row.opcode()).toList(),
          "");
    }
  }

  private void startParagraph() {
    text.append(text.isEmpty() ? "" : "\n");
  }

  private void block(String head, List<String> items, String lineEnd) {
    String oneLine = "  " + head + " { " + String.join(", ", items) + " }";
    if (oneLine.length() <= WIDTH) {
      text.append(oneLine).append('\n');
      return;
    }
    List<String> lines = new ArrayList<>();
    for (String item : items) {
      int last = lines.size() - 1;
      if (last < 0 || lines.get(last).length() + item.length() + ", ,".length() > WIDTH) {
        lines.add("    " + item);
      } else {
        lines.set(last, lines.get(last) + ", " + item);
      }
    }
    text.append("  ")
        .append(head)
        .append(" {\n")
        .append(String.join(lineEnd + "\n", lines))
        .append("\n  }\n");
  }

  private void notes(String heading, List<String> lines) {
    if (!lines.isEmpty()) {
      startParagraph();
      text.append("  // ").append(heading).append(":\n");
      lines.forEach(line -> text.append("  //   ").append(line).append('\n'));
    }
  }
}
