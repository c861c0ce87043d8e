package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.ImageInfo;
import dev.wavesmith.ImageInfo.Dimension;
import dev.wavesmith.compiler.nir.LiteralSampler;
import dev.wavesmith.compiler.resource.TexelFormat;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.launch.KernelArgument;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The image and the sampler arguments of the command {@code run}. */
final class ImageSpec {
  private static final Pattern IMAGE =
      Pattern.compile(
          "(\\w+),(\\d{1,9})(?:x(\\d{1,9}))?(?:x(\\d{1,9}))?(?:,(buffer|array=(\\d{1,9})))?");
  private static final List<String> ADDRESSING =
      List.of("none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat");
  private static final Pattern SAMPLER =
      Pattern.compile("(" + String.join("|", ADDRESSING) + "),(nearest|linear)(,normalized)?");

  private final ImageInfo info;
  private final boolean isBuffer;

  /** Throws {@link IllegalArgumentException} with the reason, as {@link #sampler} does. */
  ImageSpec(String text) {
    Matcher parts = IMAGE.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "an image is FORMAT,W[xH[xD]][,array=LAYERS], or FORMAT,W,buffer");
    }
    Dimension dimension =
        parts.group(4) != null
            ? Dimension.DIM_3D
            : parts.group(3) != null ? Dimension.DIM_2D : Dimension.DIM_1D;
    isBuffer = "buffer".equals(parts.group(5));
    if (isBuffer && dimension != Dimension.DIM_1D) {
      throw new IllegalArgumentException("a buffer image has only a width");
    }
    info =
        new ImageInfo(
            parts.group(1),
            dimension,
            parts.group(6) != null,
            size(parts, 2),
            size(parts, 3),
            size(parts, 4),
            size(parts, 6),
            1,
            1);
  }

  private static int size(Matcher parts, int group) {
    return parts.group(group) == null ? 1 : Integer.parseInt(parts.group(group));
  }

  /** Of its texels with no gaps; a double, since the product may be huge. */
  double bytes() {
    return (double) info.width()
        * info.height()
        * info.slicesAt(0)
        * TexelFormat.named(info.format()).bytes();
  }

  KernelArgument holding(Memory texels) {
    if (texels.size() != bytes()) {
      throw new CompileException(
          "it has %d bytes, and the image's texels take %.0f".formatted(texels.size(), bytes()));
    }
    return new KernelArgument.Described(
        isBuffer
            ? new Resource.TexelBuffer(texels, info.format(), info.width())
            : new Image(info, texels));
  }

  static KernelArgument sampler(String text) {
    Matcher parts = SAMPLER.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "a sampler is " + String.join("|", ADDRESSING) + ",nearest|linear[,normalized]");
    }
    int state =
        LiteralSampler.state(
            ADDRESSING.indexOf(parts.group(1)),
            parts.group(3) != null,
            parts.group(2).equals("linear"));
    return new KernelArgument.Described(new Resource.Sampling(LiteralSampler.of(state)));
  }
}
