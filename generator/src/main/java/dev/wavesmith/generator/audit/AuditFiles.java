package dev.wavesmith.generator.audit;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.wavesmith.generator.audit.claim.Claim;
import dev.wavesmith.generator.audit.claim.Obligation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What an audit writes for other programs: obligations as SMT-LIB, and findings as JSON. */
final class AuditFiles {
  private AuditFiles() {}

  static void writeScripts(List<Subject> subjects, Path folder) throws IOException {
    Map<String, Integer> counts = new HashMap<>();
    for (Subject subject : subjects) {
      for (Obligation whole : subject.claimIfAny().map(Claim::obligations).orElse(List.of())) {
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

  static String json(AuditReport report) {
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
