package dev.wavesmith.generator.audit;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.audit.prove.Solver;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

final class AuditCommandTest {
  private static Model model;

  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @BeforeAll
  static void readDefinitions() throws IOException {
    model = new RealDefinitions().model();
  }

  private boolean audit(Model audited, String... options) throws IOException {
    String[] all =
        Stream.concat(Stream.of("--store", folder.resolve("store").toString()), Stream.of(options))
            .toArray(String[]::new);
    return CommandLine.populateCommand(new AuditCommand(), all)
        .run(audited, new PrintWriter(out), new PrintWriter(err));
  }

  @Test
  void oneRuleIsShownWithItsObligationsAndMeanings() throws IOException {
    assertThat(audit(model, "--rule", "sample_count")).isTrue();
    assertThat(out.toString())
        .containsMatch("rules/lower/memory.isa:\\d+: proved sample_count: image_samples");
    assertThat(out.toString()).contains("obligation: the result equals the source");
    assertThat(out.toString()).containsMatch("meaning: texture_samples\\(descriptor\\), nir/");
    assertThat(out.toString()).endsWith("definitions " + model.hash() + "\n");
  }

  @Test
  void anUnknownRuleIsNamed() throws IOException {
    assertThat(audit(model, "--rule", "absent")).isFalse();
    assertThat(err.toString()).contains("there is no rule 'absent'");
  }

  @Test
  void jsonHasEachInstanceAndScriptsStandAlone() throws IOException {
    Path json = folder.resolve("audit.json");
    Path smt = folder.resolve("smt");
    assertThat(
            audit(
                model,
                "--rule",
                "add_zero",
                "--rule",
                "barrier",
                "--json",
                json.toString(),
                "--smt",
                smt.toString()))
        .isTrue();
    List<JsonObject> rows =
        JsonParser.parseString(Files.readString(json)).getAsJsonArray().asList().stream()
            .map(JsonElement::getAsJsonObject)
            .toList();
    assertThat(
            rows.stream()
                .map(row -> row.get("rule").getAsString() + " " + row.get("verdict").getAsString())
                .toList())
        .containsExactly(
            "add_zero proved",
            "add_zero proved",
            "add_zero proved",
            "add_zero proved",
            "barrier trusted");
    assertThat(rows.get(0).get("instance").getAsString()).isEqualTo("iadd<8>(x, 0), rewrite");
    assertThat(rows.get(0).get("definitions").getAsString()).isEqualTo(model.hash());
    try (Solver solver = new Solver()) {
      assertThat(
              solver.check(
                  Files.readString(smt.resolve("add_zero.4.obligation.smt2")), "", 100_000))
          .isEqualTo(Solver.Answer.UNSAT);
    }
  }

  @Test
  void storedVerdictsServeNeitherAnEditedRuleNorAFullAudit() throws IOException {
    assertThat(audit(model, "--rule", "subtract_addend")).isTrue();
    Model edited = new RealDefinitions().edit("rewrite subtract_addend", "=> x", "=> y").model();
    assertThat(edited.hash()).isNotEqualTo(model.hash());
    assertThat(audit(edited, "--rule", "subtract_addend")).isFalse();

    Path stored = folder.resolve("store/verdicts.tsv");
    Files.writeString(stored, Files.readString(stored).replace("\trefuted\t", "\tproved\t"));
    assertThat(audit(edited, "--rule", "subtract_addend")).isTrue();
    assertThat(audit(edited, "--rule", "subtract_addend", "--full")).isFalse();
  }

  @Test
  void theHashIgnoresHowAFileWasSaved() {
    assertThat(Definitions.check(Map.of("a.isa", "\uFEFFconst a = 1\r\nconst b = 2")).hash())
        .isEqualTo(Definitions.check(Map.of("a.isa", "const a = 1\nconst b = 2\n")).hash());
  }

  @Test
  @Tag("conformance")
  void nearlyEveryRuleIsProved() throws IOException {
    AuditReport report = Audit.run(model, Audit.defaultStore());
    assertWithMessage(ReportText.summary(report)).that(report.passes()).isTrue();
    Map<String, Verdict> verdicts = report.verdicts(Finding.Kind.RULE);
    for (Target target : model.targets()) {
      Subject.rules(model, target)
          .values()
          .forEach(
              rules ->
                  assertThat(verdicts.keySet())
                      .containsAtLeastElementsIn(
                          rules.stream().map(Rule::name).distinct().toList()));
    }
    int proved = Collections.frequency(verdicts.values(), Verdict.PROVED);
    assertThat(19 * Collections.frequency(verdicts.values(), Verdict.TESTED)).isAtMost(proved);
    assertThat(20 * Collections.frequency(verdicts.values(), Verdict.TRUSTED))
        .isAtMost(verdicts.size());
  }
}
