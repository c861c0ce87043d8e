package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.Statistics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatsCommandTest {
  private static final String GLSL =
      """
      #version 450
      layout(binding = 0) buffer Data { uint data[]; };
      void main() { uint i = gl_GlobalInvocationID.x; data[i] = data[i] %s; }
      """;
  private static final String CHEAP = GLSL.formatted("+ 1");
  private static final String COSTLY = GLSL.formatted("/ data[i + 9]");

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void theJsonHasARowForEachKernelAndTarget() throws IOException {
    Path source = write("a.comp", COSTLY);
    JsonArray rows =
        JsonParser.parseString(
                Invocation.of(
                        "stats", source, "--target=gfx900,gfx1100", "--target=gfx1200", "--json")
                    .succeeded())
            .getAsJsonArray();
    assertThat(rows.asList().stream().map(row -> row.getAsJsonObject().get("target").getAsString()))
        .containsExactly("gfx900", "gfx1100", "gfx1200")
        .inOrder();
    byte[] module =
        Invocation.of("compile", source, "--target=gfx900", "--emit=spirv", "-o", "-")
            .bytes()
            .array();
    Statistics expected = ShaderCompiler.forTarget("gfx900").statistics(module).get(0);
    assertThat(rows.get(0).getAsJsonObject().get("instructions").getAsInt())
        .isEqualTo(expected.instructions());
    assertThat(rows.get(0).getAsJsonObject().get("vgprs").getAsInt()).isEqualTo(expected.vgprs());
  }

  @Test
  void aTargetThatRefusesAShaderLeavesTheOthers() throws IOException {
    Path source =
        write(
            "a.comp",
            "#version 450\nlayout(binding = 0, r32f) uniform image1D i; void main() { imageStore(i, 0, vec4(1)); }");
    Invocation run = Invocation.of("stats", source, "--target=gfx900,gfx942,gfx1100");
    assertThat(run.failed(1)).contains("gfx942 has no images");
    assertThat(run.out()).containsMatch("a.comp +gfx900 +gfx1100\n");
  }

  @Test
  void aComparisonSaysWhatWasHelpedAndHurt() throws IOException {
    write("better.comp", COSTLY);
    write("worse.comp", CHEAP);
    write("same.comp", CHEAP);
    Path gone = write("gone.comp", CHEAP);
    Object[] measure = {"stats", folder, "--target=gfx1100", "--json"};
    Path before =
        write("before.json", "\uFEFF" + Invocation.of(measure).succeeded().replace("\n", "\r\n"));
    write("better.comp", CHEAP);
    write("worse.comp", COSTLY);
    Files.delete(gone);
    String report =
        Invocation.of("stats", folder, "--target=gfx1100", "--compare", before).succeeded();
    assertThat(report).containsMatch("helped .*\n.*better.comp +instructions +\\d+ +\\d+ +-");
    assertThat(report).containsMatch("\nhurt .*\n.*worse.comp +instructions +\\d+ +\\d+ +\\+");
    assertThat(report).contains("only before\n  " + gone);
    assertThat(report).containsMatch("\ninstructions +(\\d+) +\\1 +1 +1\n");
    assertThat(report).doesNotContain("same.comp");
    Path after = write("after.json", Invocation.of(measure).succeeded());
    assertThat(Invocation.of("stats", after, "--compare", before).succeeded()).isEqualTo(report);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{}", "[null]", "[{}]", "[1]", "[{\"file\": 1}]", "[", "[]"})
  void aFileThatIsNoRunIsNamed(String text) throws IOException {
    Path before = write("before.json", text);
    assertThat(
            Invocation.of("stats", write("a.comp", CHEAP), "--target=gfx900", "--compare", before)
                .failed(1))
        .startsWith(before + ": it ");
  }
}
