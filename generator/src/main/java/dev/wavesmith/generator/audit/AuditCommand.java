package dev.wavesmith.generator.audit;

import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.generator.audit.prove.VerdictStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code wavesmith-gen audit}, and what it does. */
public final class AuditCommand {
  @Option(
      names = "--json",
      paramLabel = "FILE",
      description = "Writes the verdict on each instance.")
  private @Nullable Path json;

  @Option(
      names = "--rule",
      paramLabel = "NAME",
      description = "Audits only this rule, and shows its obligations and meanings.")
  private List<String> rules = new ArrayList<>();

  @Option(names = "--smt", paramLabel = "DIR", description = "Writes each obligation as SMT-LIB.")
  private @Nullable Path smt;

  @Option(names = "--full", description = "Reuses no verdict of an earlier audit.")
  private boolean isFull;

  @Option(
      names = "--store",
      paramLabel = "DIR",
      description = "Where verdicts are kept; by default wavesmith/ in the user's cache folder.")
  private Path folder = Audit.defaultStore();

  @Option(
      names = "--exhaustive",
      description = "Tests what is not proved on all inputs, where they have at most 32 bits.")
  private boolean isExhaustive;

  /** Audits a model, and returns whether nothing is refuted. */
  public boolean run(Model model, PrintWriter out, PrintWriter err) throws IOException {
    List<Subject> subjects =
        Subject.all(model).stream()
            .filter(s -> rules.isEmpty() || rules.contains(s.name()))
            .toList();
    for (String rule : rules) {
      if (subjects.stream().noneMatch(subject -> subject.name().equals(rule))) {
        err.println("wavesmith-gen: there is no rule '" + rule + "'");
        return false;
      }
    }
    if (subjects.isEmpty()) {
      err.println("wavesmith-gen: there is nothing to audit; the definitions need a processor");
      return false;
    }
    if (smt != null) {
      AuditFiles.writeScripts(subjects, Files.createDirectories(smt));
    }
    AuditReport report =
        new Audit(VerdictStore.in(folder, !isFull), isExhaustive).report(model, subjects);
    if (!rules.isEmpty()) {
      report.findings().forEach(finding -> out.print(explained(finding, subjects)));
    }
    out.print(ReportText.summary(report));
    out.flush();
    if (json != null) {
      Files.writeString(json, AuditFiles.json(report));
    }
    return report.passes();
  }

  private static String explained(Finding finding, List<Subject> subjects) {
    return ReportText.finding(finding)
        + subjects.stream()
            .filter(
                s ->
                    s.name().equals(finding.rule())
                        && s.instance().equals(finding.instance())
                        && s.targets().contains(finding.targets().get(0)))
            .findFirst()
            .flatMap(Subject::claimIfAny)
            .map(ReportText::claim)
            .orElse("")
        + "\n";
  }
}
