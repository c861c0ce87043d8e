package dev.wavesmith.generator.book;

import dev.wavesmith.generator.audit.AuditReport;
import dev.wavesmith.generator.audit.Finding;
import dev.wavesmith.generator.audit.Verdict;
import dev.wavesmith.generator.book.View.Row;
import dev.wavesmith.generator.book.View.Table;
import dev.wavesmith.generator.book.View.Word;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the audit says about topics. */
final class Verdicts {
  private final Map<String, List<Finding>> byName;
  private final Processors processors;

  Verdicts(AuditReport report, Processors processors) {
    byName = report.findings().stream().collect(Collectors.groupingBy(Finding::rule));
    this.processors = processors;
  }

  static Word badge(Verdict verdict) {
    return new Word(verdict.toString(), "index.html#" + verdict, "verdict " + verdict);
  }

  /** The findings on a topic's instances, worst first. */
  List<Finding> findings(Topic topic) {
    Finding.Kind kind =
        switch (topic.chapter) {
          case RULE -> Finding.Kind.RULE;
          case FUNCTION -> Finding.Kind.FUNCTION;
          case ROLE -> Finding.Kind.ROLE;
          default -> null;
        };
    return byName.getOrDefault(topic.name, List.of()).stream()
        .filter(finding -> finding.kind() == kind)
        .sorted(Comparator.comparing(Finding::verdict).reversed())
        .toList();
  }

  @Nullable Verdict worst(Topic topic) {
    return findings(topic).stream().findFirst().map(Finding::verdict).orElse(null);
  }

  /** A rule without findings must not look like one that needs none. */
  @Nullable Word badge(Topic topic) {
    Verdict worst = worst(topic);
    return worst != null
        ? badge(worst)
        : topic.chapter == Topic.Chapter.RULE
            ? new Word("not audited", null, "verdict refuted")
            : null;
  }

  Table instances(Topic topic) {
    List<Row> rows =
        findings(topic).stream()
            .map(
                finding ->
                    new Row(
                        List.of(
                            List.of(badge(finding.verdict())),
                            List.of(
                                new Word(finding.instance(), null, "code"),
                                new Word(finding.detail(), null, "detail"))),
                        processors.where(finding.targets())))
            .toList();
    return new Table("Audited instances", List.of("Verdict", "Instance"), rows, true);
  }
}
