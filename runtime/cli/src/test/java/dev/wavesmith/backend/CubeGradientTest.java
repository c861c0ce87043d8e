package dev.wavesmith.backend;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.Sampler;
import dev.wavesmith.Sampler.AddressMode;
import dev.wavesmith.Sampler.Filter;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.PushConstants;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.job.Shader;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The level that gradients choose on a cube, against how far a small step moves across the face.
 */
class CubeGradientTest {
  private static final int SIZE = 64;
  private static final int LEVELS = 7;
  private static final int SAMPLES = 64;
  private static final int FLOATS = 16;
  private static final double STEP = 1e-6;

  @Test
  void theLevelFollowsTheLongerGradient() {
    Compiled shader =
        Compiled.of(
            SAMPLES,
            "layout(binding = 1) uniform samplerCube cube; layout(binding = 2) buffer Rows { mat4 rows[]; };",
            "rows[id][3] = textureGrad(cube, rows[id][0].xyz, rows[id][1].xyz, rows[id][2].xyz);");
    Memory rows = new Memory(SAMPLES * FLOATS * Float.BYTES);
    FloatBuffer floats = rows.view().asFloatBuffer();
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < floats.limit(); i++) {
      floats.put(i, (float) random.nextDouble(-1, 1) / (i % FLOATS < 4 ? 1 : 8));
    }
    List<Binding> bindings =
        List.of(
            new Binding(0, 1, DescriptorType.COMBINED_IMAGE_SAMPLER, List.of(levelNumbers())),
            Binding.storage(2, rows));

    new EmulatedDevice(Compiled.COMPILER)
        .run(new ComputeJob(new Shader(shader.spirv()), PushConstants.NONE, bindings, 1, 1, 1));

    for (int row = 0; row < floats.limit(); row += FLOATS) {
      double texels = Math.max(distance(floats, row, row + 4), distance(floats, row, row + 8));
      double level = Math.max(0, Math.min(Math.log(texels) / Math.log(2), LEVELS - 1));
      assertWithMessage("row %s", row / FLOATS)
          .that((double) floats.get(row + 12))
          .isWithin(1e-3)
          .of(level);
    }
  }

  /** In texels. A face is 2 wide where the major axis is 1. */
  private static double distance(FloatBuffer floats, int direction, int gradient) {
    int major =
        IntStream.range(0, 3)
            .boxed()
            .max(Comparator.comparing(axis -> Math.abs(floats.get(direction + axis))))
            .orElseThrow();
    double distance = 0;
    for (int axis = 0; axis < 3; axis++) {
      double before = (double) floats.get(direction + axis) / floats.get(direction + major);
      double after =
          (floats.get(direction + axis) + STEP * floats.get(gradient + axis))
              / (floats.get(direction + major) + STEP * floats.get(gradient + major));
      distance = Math.hypot(distance, after - before);
    }
    return distance / STEP * SIZE / 2;
  }

  static Resource levelNumbers() {
    List<Memory> levels =
        IntStream.range(0, LEVELS)
            .mapToObj(
                level -> {
                  byte[] texels = new byte[6 * SIZE * SIZE];
                  Arrays.fill(texels, (byte) level);
                  return new Memory(texels);
                })
            .toList();
    AddressMode edge = AddressMode.CLAMP_TO_EDGE;
    return new Resource.Combined(
        new Image(
            new ImageInfo(
                "R8_USCALED", ImageInfo.Dimension.CUBE, false, SIZE, SIZE, 1, 6, LEVELS, 1),
            levels,
            0),
        new Sampler(
            Filter.LINEAR,
            Filter.LINEAR,
            Filter.LINEAR,
            edge,
            edge,
            edge,
            Sampler.BorderColor.FLOAT_OPAQUE_BLACK,
            0,
            0,
            LEVELS,
            true,
            null));
  }
}
