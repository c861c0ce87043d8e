package dev.wavesmith.conformance.llvm;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.conformance.Cases;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.amber.AmberRunner;
import dev.wavesmith.emulator.amber.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The scripts that the native back end passes give the same answers through LLVM. */
@Tag("conformance")
class ScriptsThroughLlvmTest {
  /** LLVM takes minutes over the one that is there for long jumps. */
  static Stream<Path> scripts() {
    return Environment.files(Environment.root().resolve("tests"), ".amber").stream()
        .filter(path -> !path.endsWith("long-branches.amber"));
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void passes(Path script) throws IOException {
    String name = script.getFileName().toString();
    ShaderCompiler target = Devices.llvmFor(name.hashCode(), Cases.needsImages(name));
    AmberRunner runner =
        new AmberRunner(
            new EmulatedDevice(target), target.waveSizes(), ShadercTranslator.forScript(script));

    assertWithMessage(Devices.id(target))
        .that(runner.run(script, Files.readString(script)))
        .isEqualTo(new Outcome(Outcome.Verdict.PASS, ""));
  }
}
