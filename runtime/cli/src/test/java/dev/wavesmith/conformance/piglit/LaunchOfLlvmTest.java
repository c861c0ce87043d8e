package dev.wavesmith.conformance.piglit;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.Invocation;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.launch.KernelArgument;
import dev.wavesmith.emulator.launch.Launch;
import dev.wavesmith.emulator.memory.Region;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What piglit's programs leave out, in kernels of our own that clang compiles. */
@Tag("conformance")
class LaunchOfLlvmTest {
  private static final int QUOTIENTS = 1 << 14;

  @TempDir private static Path folder;

  static Stream<String> targets() {
    return Devices.targets().stream().map(Devices::id);
  }

  private static byte[] object(String id) throws IOException, Clang.Refusal {
    ShaderCompiler target =
        Devices.targets().stream()
            .filter(one -> Devices.id(one).equals(id))
            .findFirst()
            .orElseThrow();
    Map<String, String> settings =
        Map.of("clc_version_min", "20", "build_options", "-cl-fp32-correctly-rounded-divide-sqrt");
    Path path = Environment.root().resolve("tests/piglit/launch.cl");
    return new Clang(folder.resolve(id), target.target(), target.waveSize(), true)
        .build(new Source("launch", path, settings, List.of()));
  }

  private static int[] run(String id, String options) throws IOException, Clang.Refusal {
    Path object = Files.write(folder.resolve("launch.co"), object(id));
    String line = "run " + object + " " + options.replace("@", folder.resolve("data").toString());
    Invocation.of((Object[]) line.split(" ")).succeeded();
    return CodeObjectFile.dwords(ByteBuffer.wrap(Files.readAllBytes(folder.resolve("data"))));
  }

  @ParameterizedTest
  @MethodSource("targets")
  void theLastWorkgroupMayBeSmallerAndLocalArgumentsLieApart(String id) throws Exception {
    assertThat(
            run(
                id,
                "--kernel reverse --global 5 --local 3 --arg out:20:@ --arg local:3 --arg local:12 --arg i32:-100"))
        .isEqualTo(new int[] {-178, -89, 0, -356, -267});
  }

  @ParameterizedTest
  @MethodSource("targets")
  void relocatedDataAndADynamicStackWork(String id) throws Exception {
    Files.write(folder.resolve("data"), new byte[] {1, 0, 0, 0, 10, 0, 0, 0});

    assertThat(run(id, "--kernel follow --global 1 --local 1 --arg inout:@:@"))
        .isEqualTo(new int[] {23, 55});
  }

  /** Operands of every exponent reach each way in which the steps of a division scale. */
  @ParameterizedTest
  @MethodSource("targets")
  void divisionIsCorrectlyRounded(String id) throws Exception {
    for (int width : new int[] {32, 64}) {
      int bytes = width / Byte.SIZE;
      byte[] pairs = new byte[2 * QUOTIENTS * bytes];
      new SplittableRandom(width).nextBytes(pairs);
      Memory quotients = new Memory(QUOTIENTS * bytes);
      Launch.of(new Grid(QUOTIENTS, 1, 1), new Grid(64, 1, 1))
          .run(
              object(id),
              "divide" + width,
              List.of(new KernelArgument.Buffer(quotients), KernelArgument.buffer(pairs)));

      for (int i = 0; i < QUOTIENTS; i++) {
        double a = number(pairs, 2 * i, width);
        double b = number(pairs, 2 * i + 1, width);
        double expected = width == 32 ? (double) ((float) a / (float) b) : a / b;
        assertWithMessage("%s / %s", a, b)
            .that(number(quotients.bytes(), i, width))
            .isEqualTo(expected);
      }
    }
  }

  private static double number(byte[] numbers, int index, int width) {
    int bytes = width / Byte.SIZE;
    return Floats.value(
        width, Region.readOnly("numbers", numbers).load((long) index * bytes, bytes));
  }
}
