package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.conformance.Environment;
import dev.wavesmith.emulator.job.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From OpenCL C to values on the command line, with arrayed and buffer images. */
@Tag("conformance")
class RunImagesTest {
  @TempDir Path folder;

  private Path floats(String name, float... numbers) throws IOException {
    Memory memory = new Memory(numbers.length * Float.BYTES);
    memory.view().asFloatBuffer().put(numbers);
    return Files.write(folder.resolve(name), memory.bytes());
  }

  private Invocation run(String layers, String sampler) throws IOException {
    return Invocation.of(
        "run",
        folder.resolve("images.hsaco"),
        "--kernel",
        "copy_layers",
        "--global",
        "1",
        "--local",
        "1",
        "--arg",
        "image:R32_SFLOAT," + layers + ":" + floats("layers", 1, 2, 10, 30),
        "--arg",
        "image:R32_SFLOAT,1,array=3:" + floats("rows", 100, 200, 300),
        "--arg",
        "image:R32_SFLOAT,4,buffer:" + floats("texels", 1000, 2000, 3000, 4000),
        "--arg",
        sampler,
        "--arg",
        "image:R32_SFLOAT,1x1,array=2::" + folder.resolve("result"),
        "--arg",
        "image:R8G8B8A8_UINT,1,buffer::" + folder.resolve("sizes"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx900", "gfx1030", "gfx1100", "gfx1200"})
  void passesImagesAndSamplers(String target) throws IOException {
    Invocation.of(
            "compile",
            Environment.root().resolve("tests/run/images.cl"),
            "--target",
            target,
            "--out-dir",
            folder)
        .succeeded();

    run("2x1,array=2", "sampler:clamp_to_edge,linear").succeeded();

    assertThat(Files.readAllBytes(folder.resolve("result")))
        .isEqualTo(Files.readAllBytes(floats("expected", 0, 3322)));
    assertThat(Files.readAllBytes(folder.resolve("sizes"))).isEqualTo(new byte[] {2, 3, 4, 2});
    assertThat(run("3x1,array=2", "sampler:clamp,linear").failed(1))
        .contains("it has 16 bytes, and the image's texels take 24");
    assertThat(run("2x1,array=2", "u64:0").failed(1)).contains("argument 3 must be a sampler");
    assertThat(run("2x1,array=2", "sampler:wrap").failed(2)).contains("a sampler is none|");
  }
}
