package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.ShaderCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoverageCommandTest {
  private static final String HASH = ShaderCompiler.definitionsHash();

  @TempDir Path folder;
  private Path loop;

  @BeforeEach
  void writeShader() throws IOException {
    loop = Files.writeString(folder.resolve("loop.comp"), ExplainTest.LOOP);
  }

  private static String finding(String hash, String rule, String verdict) {
    return "{\"definitions\": \"%s\", \"kind\": \"rule\", \"rule\": \"%s\", \"verdict\": \"%s\"}"
        .formatted(hash, rule, verdict);
  }

  /** Every rule is proved, but one instance of the multiplication is only tested. */
  private static String audit(String hash) {
    return ShaderCompiler.forTarget("gfx1100").rules().stream()
        .map(rule -> finding(hash, rule.name(), "proved"))
        .collect(
            Collectors.joining(",\r\n", "[" + finding(hash, "vector_imul", "tested") + ",", "]"));
  }

  private Invocation withAudit(String json) throws IOException {
    Path file = Files.writeString(folder.resolve("audit.json"), json);
    return Invocation.of("coverage", loop, "--target", "gfx1100", "--audit", file);
  }

  @Test
  void listsTheRulesOfEachKindThatNoShaderFires() throws IOException {
    String one = Invocation.of("coverage", loop, "--target", "gfx1100").succeeded();
    String[] more = {
      "rewrite +remainder_by_power_of_two ",
      "fact +bit_count_bound ",
      "lower +divide_32 ",
      "select +vector_bit_count ",
      "pseudo +extract_vector_low "
    };
    Path other =
        Files.writeString(
            folder.resolve("other.comp"),
            ExplainTest.LOOP.replace("x * 77u", "x % 65536u / v[0] * bitCount(x) * v[1]"));
    String both = Invocation.of("coverage", loop, other, "--target", "gfx1100").succeeded();
    for (String rule : more) {
      assertThat(one).containsMatch(rule + " *rules/\\S+:\\d+");
      assertThat(both).doesNotContainMatch(rule);
    }
    assertThat(one).doesNotContain(" vector_imul ");
    assertThat(both).contains("Shaders: 2");
  }

  @Test
  void countsInstructionsByTheWorstVerdictOfTheirRule() throws IOException {
    String assembly =
        Invocation.of("compile", loop, "--target", "gfx1100", "--explain").succeeded();
    long all =
        assembly.lines().filter(line -> line.contains(";") && !line.contains("pad_code")).count();
    long fromRules =
        assembly.lines().filter(line -> line.matches(".*; (select|pseudo) .*")).count();
    String report = withAudit("\uFEFF" + audit(HASH)).succeeded();
    assertThat(report).contains("Instructions: " + all);
    assertThat(report)
        .containsMatch(
            " "
                + (fromRules - 1)
                + " +"
                + (int) (100.0 * (fromRules - 1) / all + 0.05)
                + "\\.\\d%  from proved");
    assertThat(report).containsMatch(" 1 +\\S+  from tested");
  }

  @Test
  void refusesTheAuditOfOtherDefinitions() throws IOException {
    assertThat(withAudit(audit("0123")).failed(1))
        .contains("0123, and this compiler was made from " + HASH);
  }

  @Test
  void refusesTheAuditOfSomeRules() throws IOException {
    assertThat(withAudit("[" + finding(HASH, "add_zero", "proved") + "]").failed(1))
        .contains("no verdict on");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "{}", "[null]", "[{}]", "[1", "[{\"rule\": \"a\", \"verdict\": \"fine\"}]"})
  void refusesWhatIsNoAudit(String json) throws IOException {
    assertThat(withAudit(json).failed(1)).contains("audit.json: it is not what");
  }

  @Test
  void namesABadShaderAndCountsTheOthers() {
    Invocation run =
        Invocation.of("coverage", folder.resolve("none.spv"), loop, "--target", "gfx1100");
    assertThat(run.failed(1)).contains("none.spv");
    assertThat(run.out()).contains("Shaders: 1");
  }
}
