package dev.wavesmith.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows statistics to a person. */
final class StatsTable {
  private StatsTable() {}

  /** Several kernels on one target get a row each. Otherwise each gets a column for each target. */
  static String of(List<StatsRow> rows) {
    if (rows.size() > 1 && rows.stream().map(StatsTable::target).distinct().count() == 1) {
      return list(rows);
    }
    Map<String, List<StatsRow>> byKernel = new LinkedHashMap<>();
    rows.forEach(row -> byKernel.computeIfAbsent(row.name(), first -> new ArrayList<>()).add(row));
    return byKernel.values().stream().map(StatsTable::sideBySide).collect(Collectors.joining("\n"));
  }

  private static String target(StatsRow row) {
    return row.target() + " wave" + row.waveSize();
  }

  private static String list(List<StatsRow> rows) {
    Table table = new Table();
    table.add(target(rows.get(0)), Stream.of(Figure.values()).map(figure -> figure.heading));
    rows.forEach(row -> table.add(row.name(), Stream.of(Figure.values()).map(row::get)));
    table.add(
        "total",
        Stream.of(Figure.values())
            .takeWhile(figure -> figure != Figure.SGPRS)
            .map(figure -> rows.stream().mapToLong(row -> row.get(figure)).sum()));
    return table.toString();
  }

  private static String sideBySide(List<StatsRow> targets) {
    Table table = new Table();
    table.add(targets.get(0).name(), targets.stream().map(StatsRow::target));
    table.add("wave size", targets.stream().map(StatsRow::waveSize));
    for (Figure figure : Figure.values()) {
      table.add(figure.label(), targets.stream().map(row -> row.get(figure)));
    }
    return table.toString();
  }
}
