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
  static Stream<Path> scriptsWithoutImages() {
    return Environment.files(Environment.root().resolve("tests"), ".amber").stream()
        // Lavapipe cannot round toward zero.
        .filter(path -> !path.endsWith("float-modes.amber"))
        .filter(path -> !path.getFileName().toString().matches("image-.*|opencl-.*"));
  }

  @ParameterizedTest
  @MethodSource("scriptsWithoutImages")
  void passes(Path script) throws IOException {
    LavapipeDevice device = new LavapipeDevice();
    AmberRunner runner =
        new AmberRunner(
            device, List.of(device.subgroupSize()), ShadercTranslator.forScript(script));

    assertThat(runner.run(script, Files.readString(script)))
        .isEqualTo(new Outcome(Outcome.Verdict.PASS, ""));
  }
}
