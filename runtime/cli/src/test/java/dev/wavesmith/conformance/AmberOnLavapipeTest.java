package dev.wavesmith.conformance;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.emulator.amber.AmberRunner;
import dev.wavesmith.emulator.amber.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the AmberScript runner, and the answers in our scripts, against another Vulkan device. */
@Tag("conformance")
class AmberOnLavapipeTest {
  static Stream<Path> scripts() {
    return Environment.files(Environment.root().resolve("tests"), ".amber").stream()
        .filter(path -> !Cases.isOpenCl(path.getFileName().toString()))
        .filter(path -> !Cases.BEYOND_LAVAPIPE.contains(path.getFileName().toString()));
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void passes(Path script) throws IOException {
    LavapipeDevice device = new LavapipeDevice();
    AmberRunner runner =
        new AmberRunner(
            device, List.of(device.subgroupSize()), ShadercTranslator.forScript(script));

    assertThat(runner.run(script, Files.readString(script)))
        .isEqualTo(new Outcome(Outcome.Verdict.PASS, ""));
  }
}
