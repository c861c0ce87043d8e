package dev.wavesmith.kernels;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.wavesmith.emulator.launch.KernelArgument.buffer;
import static dev.wavesmith.emulator.launch.KernelArgument.value;
import static dev.wavesmith.kernels.Picture.floats;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.OpenClTranslator;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.launch.KernelArgument;
import dev.wavesmith.emulator.launch.Launch;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** darktable's modules compile, and three of its kernels give what plain Java does. */
@Tag("conformance")
class DarktableTest {
  private static final Path FOLDER = Environment.cached("corpus/darktable-sources");
  private static final int SLICES = 16;
  private static final int WIDTH = 37;
  private static final int HEIGHT = 5;

  private interface Reference {
    double at(int x, int y, int channel);
  }

  private static byte[] module(Path source) throws IOException {
    return OpenClTranslator.onPath().toSpirv(source.toString(), Files.readString(source));
  }

  static List<Path> sources() {
    List<Path> all = Environment.files(FOLDER, ".cl");
    Integer slice = Integer.getInteger("wavesmith.slice");
    return all.stream()
        .filter(path -> slice == null || all.indexOf(path) % SLICES == slice)
        .toList();
  }

  @ParameterizedTest
  @MethodSource("sources")
  void compiles(Path source) throws IOException {
    byte[] module = module(source);
    for (ShaderCompiler target : Devices.targetsWithImages()) {
      assertThat(new CodeObjectFile(target.withChecks(true).compile(module).elf()).kernels())
          .isNotEmpty();
    }
  }

  @Test
  void mixesTwoImages() throws IOException {
    Picture a = Picture.random(1, WIDTH, HEIGHT, 4);
    Picture b = Picture.random(2, WIDTH, HEIGHT, 4);
    check(
        "highpass.cl",
        "highpass_mix",
        4,
        out ->
            List.of(
                a.argument(), b.argument(), out, value(WIDTH), value(HEIGHT), value(floats(2.5f))),
        (x, y, channel) ->
            channel == 3
                ? a.at(x, y, 3)
                : channel > 0
                    ? 0
                    : Math.max(
                        0, Math.min(50 + ((a.at(x, y, 0) + b.at(x, y, 0)) / 2 - 50) * 2.5, 100)));
  }

  @Test
  void blursThroughLocalMemory() throws IOException {
    Picture in = Picture.random(3, WIDTH, HEIGHT, 4);
    float[] weights = {0.05f, 0.1f, 0.2f, 0.3f, 0.15f, 0.12f, 0.08f};
    check(
        "sharpen.cl",
        "sharpen_hblur",
        4,
        out ->
            List.of(
                in.argument(),
                out,
                buffer(floats(weights)),
                value(3),
                value(WIDTH),
                value(HEIGHT),
                value(16),
                new KernelArgument.Local(128)),
        (x, y, channel) ->
            channel > 0
                ? in.at(x, y, channel)
                : IntStream.range(0, weights.length)
                    .mapToDouble(i -> weights[i] * in.at(x + i - 3, y, 0))
                    .sum());
  }

  @Test
  void scalesByFilteredMaps() throws IOException {
    Picture in = Picture.random(4, WIDTH + 1, HEIGHT, 1);
    List<Picture> maps =
        IntStream.range(5, 9).mapToObj(seed -> Picture.random(seed, 5, 3, 1)).toList();
    float[] black = {1, 2, 3, 4};
    float[] range = {50, 60, 70, 80};
    check(
        "basic.cl",
        "rawprepare_1f_unnormalized_gainmap",
        1,
        out ->
            List.of(
                in.argument(),
                out,
                value(WIDTH),
                value(HEIGHT),
                value(1),
                value(0),
                buffer(floats(black)),
                buffer(floats(range)),
                value(0),
                value(0),
                maps.get(0).argument(),
                maps.get(1).argument(),
                maps.get(2).argument(),
                maps.get(3).argument(),
                value(new byte[8]),
                value(floats(1 / 32f, 1 / 4f)),
                value(floats(4, 2)),
                value(floats(0.125f, 0))),
        (x, y, channel) -> {
          int colour = y % 2 * 2 + (x + 1) % 2;
          return (in.at(x + 1, y, 0) - black[colour])
              / range[colour]
              * maps.get(colour).between((x + 1) / 8.0 - 0.5, y / 2.0);
        });
  }

  private static void check(
      String file,
      String kernel,
      int channels,
      Function<KernelArgument, List<KernelArgument>> arguments,
      Reference reference)
      throws IOException {
    byte[] module = module(FOLDER.resolve(file));
    for (ShaderCompiler target : Devices.targetsWithImages()) {
      Picture out = Picture.random(0, WIDTH, HEIGHT, channels);
      Launch.of(new Grid(48, HEIGHT, 1), new Grid(16, 1, 1))
          .run(
              target.withEntryPoint(kernel).compile(module).elf(),
              kernel,
              arguments.apply(out.argument()));
      for (int at = 0; at < WIDTH * HEIGHT * channels; at++) {
        int x = at / channels % WIDTH;
        int y = at / channels / WIDTH;
        assertWithMessage("(%s, %s) on %s", x, y, Devices.id(target))
            .that(out.at(x, y, at % channels))
            .isWithin(1e-4)
            .of(reference.at(x, y, at % channels));
      }
    }
  }
}
