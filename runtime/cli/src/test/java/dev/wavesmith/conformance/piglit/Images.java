package dev.wavesmith.conformance.piglit;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.compiler.nir.LiteralSampler;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.launch.KernelArgument;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The lines of a case that give an image or a sampler. */
final class Images {
  private static final Pattern IMAGE =
      Pattern.compile("(\\d+)\\s+image\\s+(\\w+)\\s+(.*?)\\s+(image_type.*?)(\\s+tolerance.*)?");
  private static final List<String> ADDRESSING =
      List.of("NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT");
  private static final Map<String, String> FORMATS =
      Map.of(
          "RGBA FLOAT",
          "R32G32B32A32_SFLOAT",
          "RGBA UNSIGNED_INT8",
          "R8G8B8A8_UINT",
          "RGBA SIGNED_INT8",
          "R8G8B8A8_SINT");

  private Images() {}

  private static String setting(String line, String name) {
    return line.replaceFirst(".*\\b" + name + "\\s+(\\w+).*", "$1");
  }

  static boolean isSampler(String line) {
    return line.matches("\\d+\\s+sampler.*");
  }

  static KernelArgument sampler(String line) {
    int state =
        LiteralSampler.state(
            ADDRESSING.indexOf(setting(line, "addressing_mode")),
            setting(line, "normalized_coords").equals("1"),
            setting(line, "filter_mode").equals("LINEAR"));
    return new KernelArgument.Described(new Resource.Sampling(LiteralSampler.of(state)));
  }

  /** The line for a buffer of the same texels; any other line as it is. */
  static String asBuffer(String line) {
    Matcher parts = IMAGE.matcher(line);
    if (!parts.matches()) {
      return line;
    }
    ImageInfo info = info(line);
    return "%s buffer %s[%d] %s%s"
        .formatted(
            parts.group(1),
            parts.group(2),
            info.width() * info.height(),
            parts.group(3),
            Objects.requireNonNullElse(parts.group(5), ""));
  }

  /** The image of some texels if the line is an image's, and otherwise the argument as it is. */
  static KernelArgument around(String line, KernelArgument argument) {
    return IMAGE.matcher(line).matches()
        ? new KernelArgument.Described(
            new Image(info(line), ((KernelArgument.Buffer) argument).memory()))
        : argument;
  }

  private static ImageInfo info(String line) {
    return ImageInfo.of(
        FORMATS.get(
            setting(line, "image_channel_order") + " " + setting(line, "image_channel_data_type")),
        Integer.parseInt(setting(line, "image_width")),
        Integer.parseInt(setting(line, "image_height")));
  }
}
