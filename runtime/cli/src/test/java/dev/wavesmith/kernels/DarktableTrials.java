package dev.wavesmith.kernels;

import static dev.wavesmith.emulator.launch.KernelArgument.buffer;
import static dev.wavesmith.emulator.launch.KernelArgument.value;
import static dev.wavesmith.kernels.Picture.floats;

import dev.wavesmith.conformance.cycles.Trial;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.launch.KernelArgument;
import dev.wavesmith.emulator.launch.Launch;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Kernels of darktable on a tile of a picture: point operations, filters and a demosaicer. */
public final class DarktableTrials {
  private static final int WIDTH = 64;
  private static final int HEIGHT = 32;
  private static final Grid SQUARE = new Grid(16, 16, 1);
  private static final int BAYER_PATTERN = 0x94949494;

  /** The texels are up to 100, and the maths libraries may differ in their last bits. */
  private static final double TOLERANCE = 1e-3;

  /** Arguments that each run makes anew. */
  private enum Fresh {
    COLOUR_INPUT,
    GREY_INPUT,
    COLOUR_OUTPUT,
    GREY_OUTPUT,
    BUFFER_OUTPUT,
    EXTENT
  }

  private DarktableTrials() {}

  public static List<Trial> all() {
    List<Fresh> filter = List.of(Fresh.COLOUR_INPUT, Fresh.COLOUR_OUTPUT, Fresh.EXTENT);
    return List.of(
        trial("basic", "exposure", SQUARE, filter, 0.5f, 1.25f),
        trial("extended", "vibrance", SQUARE, filter, 0.25f),
        trial(
            "extended",
            "vignette",
            SQUARE,
            filter,
            List.of(value(floats(2f / WIDTH, 2f / HEIGHT)), value(floats(1, 1))),
            List.of(value(floats(2, 0.5f)), 0.3f, 0.8f, -0.5f, -0.5f, 0f, 1)),
        trial("bspline", "blur_2D_Bspline_vertical", SQUARE, filter, 2),
        trial(
            "atrous",
            "eaw_decompose",
            SQUARE,
            List.of(Fresh.COLOUR_INPUT, Fresh.COLOUR_OUTPUT, Fresh.COLOUR_OUTPUT, Fresh.EXTENT),
            List.of(1, 0.001f, equalWeights(25))),
        trial(
            "sharpen",
            "sharpen_hblur",
            new Grid(WIDTH, 1, 1),
            List.of(Fresh.COLOUR_INPUT, Fresh.COLOUR_OUTPUT, equalWeights(17), 8, Fresh.EXTENT),
            List.of(WIDTH, new KernelArgument.Local((WIDTH + 16) * Float.BYTES))),
        trial(
            "nlmeans",
            "nlmeans_dist",
            SQUARE,
            List.of(Fresh.COLOUR_INPUT, Fresh.BUFFER_OUTPUT, Fresh.EXTENT),
            List.of(value(new byte[] {2, 0, 0, 0, 1, 0, 0, 0}), 0.01f, 0.004f)),
        trial(
            "locallaplacian",
            "gauss_reduce",
            SQUARE,
            List.of(Fresh.GREY_INPUT, Fresh.GREY_OUTPUT, Fresh.EXTENT)),
        trial(
            "demosaic_ppg",
            "ppg_demosaic_green",
            SQUARE,
            List.of(Fresh.GREY_INPUT, Fresh.COLOUR_OUTPUT, Fresh.EXTENT),
            List.of(BAYER_PATTERN, new KernelArgument.Local(22 * 22 * Float.BYTES))));
  }

  private static KernelArgument equalWeights(int count) {
    float[] weights = new float[count];
    Arrays.fill(weights, 1f / count);
    return buffer(floats(weights));
  }

  /** An argument is a number, a {@link KernelArgument}, a {@link Fresh} one or a list of these. */
  private static Trial trial(String module, String kernel, Grid workgroup, Object... arguments) {
    return new Trial(
        kernel,
        "darktable/" + module + ".spv",
        (spirv, compiler, profile) -> {
          List<KernelArgument> passed = new ArrayList<>();
          Map<Integer, Memory> outputs = new TreeMap<>();
          add(List.of(arguments), passed, outputs);
          byte[] elf = compiler.withEntryPoint(kernel).compile(spirv).elf();
          Launch.of(new Grid(WIDTH, HEIGHT, 1), workgroup)
              .run(new CodeObjectFile(elf).kernel(kernel), passed, profile);
          return outputs;
        },
        (results, reference) ->
            results.forEach((index, memory) -> checkClose(index, memory, reference.get(index))));
  }

  private static void add(
      Object argument, List<KernelArgument> passed, Map<Integer, Memory> outputs) {
    if (argument instanceof List<?> list) {
      list.forEach(member -> add(member, passed, outputs));
    } else if (argument == Fresh.EXTENT) {
      add(List.of(WIDTH, HEIGHT), passed, outputs);
    } else if (argument instanceof Fresh fresh) {
      int channels = fresh == Fresh.COLOUR_INPUT || fresh == Fresh.COLOUR_OUTPUT ? 4 : 1;
      Picture picture = Picture.random(passed.size(), WIDTH, HEIGHT, channels);
      if (fresh != Fresh.COLOUR_INPUT && fresh != Fresh.GREY_INPUT) {
        Arrays.fill(picture.texels().bytes(), (byte) 0);
        outputs.put(passed.size(), picture.texels());
      }
      passed.add(
          fresh == Fresh.BUFFER_OUTPUT
              ? new KernelArgument.Buffer(picture.texels())
              : picture.argument());
    } else if (argument instanceof Float real) {
      passed.add(value(floats(real)));
    } else {
      passed.add(argument instanceof Integer number ? value(number) : (KernelArgument) argument);
    }
  }

  private static void checkClose(int argument, Memory result, Memory reference) {
    FloatBuffer actual = result.view().asFloatBuffer();
    FloatBuffer expected = reference.view().asFloatBuffer();
    int written = 0;
    for (int i = 0; i < actual.limit(); i++) {
      if (!(Math.abs(actual.get(i) - expected.get(i)) <= TOLERANCE)) {
        throw new AssertionError(
            "float %d of argument %d is %s, expected %s"
                .formatted(i, argument, actual.get(i), expected.get(i)));
      }
      written += actual.get(i) == 0 ? 0 : 1;
    }
    if (written < WIDTH * HEIGHT / 2) {
      throw new AssertionError("only " + written + " floats of argument " + argument + " are set");
    }
  }
}
