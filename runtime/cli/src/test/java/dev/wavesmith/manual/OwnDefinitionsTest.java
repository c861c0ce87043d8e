package dev.wavesmith.manual;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.conformance.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** {@code wavesmith-build} with one more rule. Each case takes minutes, so no slice has them. */
@Tag("conformance")
@DisabledIfSystemProperty(named = "wavesmith.slice", matches = ".+")
class OwnDefinitionsTest {
  private static final String RULE = "rewrite my_rule: imul<i32>(x, 77) => %s\n";

  @TempDir Path folder;

  private Programs.Result build(String replacement) throws IOException {
    Path root = Environment.root().toAbsolutePath();
    Programs.run(folder, List.of("cp", "-R", root.resolve("isa-defs").toString(), "my defs"));
    Files.writeString(folder.resolve("my defs/mine.isa"), RULE.formatted(replacement));
    return Programs.run(
        folder, List.of(root.resolve("bin/wavesmith-build").toString(), "my defs", "out/my.jar"));
  }

  private String run(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(Programs.JAVA, "-jar", "out/my.jar"));
    command.addAll(List.of(arguments));
    return Programs.run(folder, command).out();
  }

  @Test
  void aProvedRuleIsInTheJar() throws IOException {
    Programs.Result result = build("iadd(imul(x, 76), x)");
    Files.writeString(
        folder.resolve("a.comp"),
        "#version 450\nlayout(binding = 0) buffer B { uint v; };\nvoid main() { v *= 77; }\n");

    assertWithMessage(result.out() + result.errors()).that(result.status()).isEqualTo(0);
    assertThat(run("--version")).doesNotContain(ShaderCompiler.definitionsHash());
    assertThat(run("compile", "a.comp", "--target", "gfx1100", "--emit", "nir")).contains(", 76)");
  }

  @Test
  void aRefutedRuleGivesNoJar() throws IOException {
    Programs.Result result = build("imul(x, 76)");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out()).contains("refuted my_rule");
    assertThat(Files.exists(folder.resolve("out/my.jar"))).isFalse();
  }
}
