package dev.wavesmith.kernels;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.OpenClTranslator;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.launch.KernelArgument;
import dev.wavesmith.emulator.launch.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The kernels in {@code tests/kernels}, which check themselves, through clang. */
@Tag("conformance")
class KernelSourcesTest {
  private static final Path FOLDER = Environment.root().resolve("tests/kernels");
  private static final int ITEMS = 100;

  static Stream<Arguments> sources() {
    return Environment.files(FOLDER, ".cl").stream()
        .flatMap(path -> Stream.of(Arguments.of(path, "-O0"), Arguments.of(path, "-O2")));
  }

  @ParameterizedTest
  @MethodSource("sources")
  void passesItsChecks(Path source, String level) throws IOException {
    byte[] module =
        OpenClTranslator.onPath()
            .toSpirv(Files.readString(source), List.of(level, "-cl-std=CL2.0", "-I" + FOLDER));
    List<ShaderCompiler> targets = new ArrayList<>(Devices.targets());
    targets.add(Devices.llvmFor((source.getFileName() + level).hashCode(), false));
    for (ShaderCompiler target : targets) {
      Memory verdicts = new Memory(ITEMS * Integer.BYTES);
      Launch.of(new Grid(ITEMS, 1, 1), new Grid(48, 1, 1))
          .run(
              target.withChecks(true).compile(module).elf(),
              "test",
              List.of(
                  new KernelArgument.Buffer(verdicts),
                  KernelArgument.value(0),
                  new KernelArgument.Local(256),
                  KernelArgument.buffer(new byte[1024])));

      assertWithMessage("the wrong lines on %s", Devices.id(target))
          .that(
              IntStream.range(0, ITEMS)
                  .mapToObj(i -> verdicts.view().getInt(i * Integer.BYTES))
                  .distinct()
                  .toList())
          .containsExactly(-1);
    }
  }
}
