package dev.wavesmith.cli;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What differs between two runs of {@code stats}.
 *
 * @param kernels how many both have, on each target; the totals and changes are of those
 */
record StatsComparison(
    int kernels,
    List<Total> totals,
    List<Change> helped,
    List<Change> hurt,
    List<String> onlyBefore,
    List<String> onlyAfter) {
  /** A figure's sums, and in how many kernels it became better or worse. */
  record Total(Figure figure, long before, long after, long helped, long hurt) {}

  /** A figure of one kernel. */
  record Change(String kernel, Figure figure, long before, long after) {
    boolean helps() {
      return figure.isBetter(after, before);
    }

    double size() {
      return Math.abs(after - before) / (double) Math.max(1, before);
    }
  }

  /** Two runs of one target each are compared even if it is not the same one. */
  static StatsComparison of(List<StatsRow> beforeRows, List<StatsRow> afterRows) {
    boolean byTarget = hasSeveralTargets(beforeRows) || hasSeveralTargets(afterRows);
    Map<String, StatsRow> before = byName(beforeRows, byTarget);
    Map<String, StatsRow> after = byName(afterRows, byTarget);
    List<String> common = after.keySet().stream().filter(before::containsKey).toList();
    List<Total> totals = new ArrayList<>();
    List<Change> changes = new ArrayList<>();
    for (Figure figure : Figure.values()) {
      List<Change> all =
          common.stream()
              .map(
                  name ->
                      new Change(name, figure, get(before, name, figure), get(after, name, figure)))
              .toList();
      List<Change> changed = all.stream().filter(each -> each.before() != each.after()).toList();
      long helped = changed.stream().filter(Change::helps).count();
      totals.add(
          new Total(
              figure,
              all.stream().mapToLong(Change::before).sum(),
              all.stream().mapToLong(Change::after).sum(),
              helped,
              changed.size() - helped));
      if (!figure.isKind) {
        changed.stream()
            .sorted(Comparator.comparingDouble(each -> -each.size()))
            .forEach(changes::add);
      }
    }
    return new StatsComparison(
        common.size(),
        totals,
        changes.stream().filter(Change::helps).toList(),
        changes.stream().filter(change -> !change.helps()).toList(),
        before.keySet().stream().filter(name -> !after.containsKey(name)).toList(),
        after.keySet().stream().filter(name -> !before.containsKey(name)).toList());
  }

  private static boolean hasSeveralTargets(List<StatsRow> rows) {
    return rows.stream().map(StatsRow::target).distinct().count() > 1;
  }

  private static Map<String, StatsRow> byName(List<StatsRow> rows, boolean byTarget) {
    Map<String, StatsRow> named = new LinkedHashMap<>();
    rows.forEach(row -> named.put(row.name() + (byTarget ? " on " + row.target() : ""), row));
    return named;
  }

  private static long get(Map<String, StatsRow> rows, String name, Figure figure) {
    return Objects.requireNonNull(rows.get(name)).get(figure);
  }

  String table() {
    Table sums = new Table();
    sums.add("kernels: " + kernels, Stream.of("before", "after", "change", "helped", "hurt"));
    for (Total total : totals) {
      String change = percent(total.before(), total.after());
      sums.add(
          total.figure().label(),
          Stream.of(total.before(), total.after(), change, total.helped(), total.hurt()));
    }
    return table("helped", helped)
        + table("hurt", hurt)
        + list("only before", onlyBefore)
        + list("only after", onlyAfter)
        + sums;
  }

  private static String table(String title, List<Change> changes) {
    Table table = new Table();
    table.add(title, Stream.of("figure", "before", "after", "change"));
    for (Change change : changes) {
      String percent = percent(change.before(), change.after());
      table.add(
          "  " + change.kernel(),
          Stream.of(change.figure().label(), change.before(), change.after(), percent));
    }
    return changes.isEmpty() ? "" : table + "\n";
  }

  private static String list(String title, List<String> names) {
    return names.isEmpty()
        ? ""
        : Streams.printable(title + "\n  " + String.join("\n  ", names)) + "\n\n";
  }

  private static String percent(long before, long after) {
    if (before == after || before == 0) {
      return before == after ? "" : "new";
    }
    return String.format(Locale.ROOT, "%+.2f%%", 100.0 * (after - before) / before);
  }
}
