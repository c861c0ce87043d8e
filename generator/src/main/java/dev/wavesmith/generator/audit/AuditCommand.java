package dev.wavesmith.generator.audit;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.generator.audit.claim.Claim;
import dev.wavesmith.generator.audit.claim.NoFormula;
import dev.wavesmith.generator.audit.claim.Obligation;
import dev.wavesmith.generator.audit.prove.VerdictStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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
      writeScripts(subjects, Files.createDirectories(smt));
    }
    AuditReport report =
        new Audit(VerdictStore.in(folder, !isFull), isExhaustive).report(model, subjects);
    if (!rules.isEmpty()) {
      report.findings().forEach(finding -> out.print(explained(finding, subjects)));
    }
    out.print(ReportText.summary(report));
    out.flush();
    if (json != null) {
      Files.writeString(json, json(report));
    }
    return report.passes();
  }

  private static Optional<Claim> claim(Subject subject) {
    try {
      return Optional.of(subject.claim().get());
    } catch (NoFormula reportedAsVerdict) {
      return Optional.empty();
    }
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
            .flatMap(AuditCommand::claim)
            .map(ReportText::claim)
            .orElse("")
        + "\n";
  }

  private static void writeScripts(List<Subject> subjects, Path folder) throws IOException {
    Map<String, Integer> counts = new HashMap<>();
    for (Subject subject : subjects) {
      for (Obligation whole : claim(subject).map(Claim::obligations).orElse(List.of())) {
        for (Obligation obligation :
            Stream.concat(Stream.of(whole), whole.lemmas().stream()).toList()) {
          String role =
              !obligation.equals(whole)
                  ? "lemma"
                  : whole.isBound()
                      ? "bound"
                      : whole.lemmas().isEmpty() ? "obligation" : "by-lemmas";
          String head =
              "; %s, %s\n; %s [%s]\n; unsat means that %s\n(set-logic ALL)\n"
                  .formatted(
                      subject.name(),
                      subject.span(),
                      subject.instance(),
                      String.join(" ", subject.targets()),
                      obligation.what());
          Path file =
              folder.resolve(
                  "%s.%d.%s.smt2"
                      .formatted(
                          subject.name(), counts.merge(subject.name(), 1, Integer::sum), role));
          Files.writeString(file, head + obligation.script().text() + "(check-sat)\n");
        }
      }
    }
  }

  private static String json(AuditReport report) {
    JsonArray rows = new JsonArray();
    for (Finding finding : report.findings()) {
      JsonObject row = new JsonObject();
      row.addProperty("rule", finding.rule());
      row.addProperty("instance", finding.instance());
      row.addProperty("verdict", finding.verdict().toString());
      row.addProperty("kind", finding.kind().name().toLowerCase(Locale.ROOT));
      JsonArray targets = new JsonArray();
      finding.targets().forEach(targets::add);
      row.add("targets", targets);
      row.addProperty("file", finding.span().file());
      row.addProperty("line", finding.span().line());
      row.addProperty("detail", finding.detail());
      row.addProperty("definitions", report.definitionsHash());
      rows.add(row);
    }
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(rows) + "\n";
  }
}
