package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Cases;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.generated.machine.Targets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TestCommandTest {
  private static final Path CASE = Environment.root().resolve("tests/cases/phi-swap.amber");

  @TempDir Path folder;

  static List<Path> scripts() {
    return Environment.files(Environment.root().resolve("tests"), ".amber");
  }

  static List<Path> vulkanScripts() {
    return scripts().stream()
        .filter(path -> !Cases.isOpenCl(path.getFileName().toString()))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("vulkanScripts")
  void givesTheKnownAnswers(Path script) {
    Devices.targetsFor(scripts().indexOf(script)).forEach(target -> check(script, target));
  }

  @ParameterizedTest
  @MethodSource("scripts")
  @Tag("conformance")
  void givesTheKnownAnswersOnEveryTarget(Path script) {
    Devices.targets().forEach(target -> check(script, target));
  }

  @Test
  void cyclesFollowAPassOnRequest() {
    assertThat(Invocation.of("test", CASE, "--target", "gfx900", "--cycles").succeeded().strip())
        .matches("PASS .*amber: [1-9]\\d* instructions, [1-9]\\d* cycles");
  }

  private static void check(Path script, ShaderCompiler target) {
    Invocation run =
        Invocation.of("test", script, "--target", target.target(), "--wave", target.waveSize());

    String name = script.getFileName().toString();
    boolean hasImages =
        Targets.load(target.target(), target.waveSize()).hardware().features().contains("images");
    if (!hasImages && Cases.needsImages(name)) {
      assertThat(run.out()).startsWith("UNSUPPORTED " + script + ": ");
      assertThat(run.status()).isEqualTo(1);
    } else {
      assertThat(run.succeeded().strip()).isEqualTo("PASS " + script);
    }
  }

  @Test
  void printsALineForEachScriptAndGoesOnAfterAFailure() throws IOException {
    String text = Files.readString(CASE);
    Path wrong =
        Files.writeString(folder.resolve("wrong.amber"), text.replace("EQ 2 1 1 2", "EQ 2 1 1 3"));
    Path broken =
        Files.writeString(
            folder.resolve("broken.amber"), text.replace("uint t = a;", "unit t = a;"));
    Path missing = folder.resolve("missing.amber");
    Path windows =
        Files.writeString(
            folder.resolve("windows.amber"), "\uFEFF" + text.strip().replace("\n", "\r\n"));

    Invocation run = Invocation.of("test", wrong, broken, missing, windows, "--target", "gfx1100");

    List<String> lines = run.out().lines().toList();
    assertThat(lines).hasSize(4);
    assertThat(lines.get(0))
        .isEqualTo("FAIL " + wrong + ": line 31: dst at byte 12 is 2, expected 3");
    assertThat(lines.get(1)).startsWith("FAIL " + broken + ": ");
    assertThat(lines.get(1)).contains("unit");
    assertThat(lines.get(2)).isEqualTo("FAIL " + missing + ": no such file or folder");
    assertThat(lines.get(3)).isEqualTo("PASS " + windows);
    assertThat(run.failed(1)).isEmpty();
  }

  @Test
  void theOptimiserNamesWhatItCannotTake() throws IOException {
    String text = Files.readString(Environment.root().resolve("tests/amber/optimization.amber"));
    Path flag = Files.writeString(folder.resolve("flag.amber"), text.replace(" -O", " --polish"));
    Path module =
        Files.writeString(
            folder.resolve("module.amber"),
            text.replaceFirst("(?s)GLSL.*?END", "SPIRV-ASM\nOpCapability Shader\nEND"));

    assertThat(Invocation.of("test", flag, "--target", "gfx1100").out())
        .contains("does not take the flag --polish");
    assertThat(Invocation.of("test", module, "--target", "gfx1100").out())
        .containsMatch("^FAIL .*the optimiser failed: .*OpMemoryModel");
  }

  @Test
  void aMissingBindingIsAFailure() throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("unbound.amber"),
            Files.readString(CASE).replaceFirst("  BIND BUFFER src.*\n", ""));

    assertThat(Invocation.of("test", script, "--target", "gfx1100").out())
        .startsWith("FAIL " + script + ": line 29: ");
  }
}
