package dev.wavesmith.emulator.rules;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.ImageInfo.Dimension;
import dev.wavesmith.Sampler;
import dev.wavesmith.Sampler.AddressMode;
import dev.wavesmith.Sampler.Filter;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Resource;
import java.util.Collections;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The image and the sampler of a probe, which suit the operation in its text. */
final class ProbeImages {
  /** So that each invocation can have a texel of its own. */
  private static final int WIDTH = 256;

  private static final Pattern ACCESS =
      Pattern.compile("_(?:image|texture|texture_gradients)\\W.*shape: image_(\\w+)");

  static final Sampler SAMPLER =
      new Sampler(
          Filter.LINEAR,
          Filter.LINEAR,
          Filter.LINEAR,
          AddressMode.REPEAT,
          AddressMode.MIRRORED_REPEAT,
          AddressMode.REPEAT,
          Sampler.BorderColor.FLOAT_OPAQUE_WHITE,
          0,
          0,
          100,
          true,
          Sampler.Compare.LESS);

  private ProbeImages() {}

  static String format(Probe probe) {
    return probe.text().matches("(?s).*(atomic|swap)_\\w+<32>.*")
        ? "R32_SFLOAT"
        : probe.text().matches("(?s).*(atomic|swap)_\\w+<64>.*")
            ? "R32G32_SFLOAT"
            : "R32G32B32A32_SFLOAT";
  }

  /** One whose texels are reached holds {@code texels} at each level. */
  static Resource image(Probe probe, Memory texels, SplittableRandom random) {
    Matcher access = ACCESS.matcher(probe.text());
    if (!access.find()) {
      return toQuery(random);
    }
    String shape = access.group(1);
    Dimension dimension =
        shape.startsWith("cube")
            ? Dimension.CUBE
            : Dimension.valueOf("DIM_" + shape.charAt(0) + "D");
    boolean isCube = dimension == Dimension.CUBE;
    boolean isArrayed = shape.endsWith("array");
    boolean isMultisampled = shape.contains("multisampled");
    ImageInfo info =
        new ImageInfo(
            format(probe),
            dimension,
            isArrayed,
            isCube ? 4 : WIDTH,
            isCube ? 4 : dimension == Dimension.DIM_1D ? 1 : 2,
            dimension == Dimension.DIM_3D ? 2 : 1,
            (isCube ? 6 : 1) * (isArrayed ? 2 : 1),
            isMultisampled ? 1 : 3,
            isMultisampled ? 2 : 1);
    return new Image(info, Collections.nCopies(info.levels(), texels), 0);
  }

  private static Resource toQuery(SplittableRandom random) {
    int kind = random.nextInt(5);
    ImageInfo info =
        new ImageInfo(
            "R8_UINT",
            Dimension.DIM_2D,
            true,
            random.nextInt(16, 100),
            random.nextInt(16, 100),
            1,
            random.nextInt(1, 20),
            kind <= 2 ? 1 : 4,
            kind <= 2 ? 2 << kind : 1);
    return kind == 0
        ? new Resource.Null()
        : new Image(
            info,
            Collections.nCopies(info.levels(), new Memory(0)),
            kind <= 2 ? 0 : random.nextInt(3));
  }

  /** Finite floats, so that arithmetic on them does not depend on a NaN's bits. */
  static void tame(Memory texels) {
    for (int i = 0; i < texels.size(); i += Float.BYTES) {
      texels.view().putFloat(i, texels.view().getShort(i) / 8192f);
    }
  }

  static boolean reachesTexels(Probe probe) {
    return probe.text().contains("_texel_buffer<") || ACCESS.matcher(probe.text()).find();
  }
}
