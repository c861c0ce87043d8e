package dev.wavesmith.emulator.amber;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.job.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The channels of an image's texels, as the numbers that {@code EQ_RGB} compares. */
final class Colours {
  private static final Pattern CHANNEL = Pattern.compile("([A-Z])(\\d+)");
  private static final int HALF_MAGNITUDE_BITS = 15;

  private final ScriptBuffer image;
  private final String numbers;
  private final boolean packed;
  private final StringBuilder names = new StringBuilder();
  private final List<Integer> widths = new ArrayList<>();

  Colours(ScriptBuffer image) {
    this.image = image;
    String[] parts = image.format().split("_", -1);
    numbers = parts[1];
    packed = parts.length > 2;
    for (Matcher channel = CHANNEL.matcher(parts[0]); channel.find(); ) {
      names.append(channel.group(1));
      widths.add(Integer.valueOf(channel.group(2)));
    }
    if (!parts[0].matches("[RGBA\\d]+") || (packed && numbers.equals("SFLOAT"))) {
      throw new UnsupportedFeatureException("colours in the format " + image.format());
    }
  }

  /** A letter for each channel. */
  String names() {
    return names.toString();
  }

  double of(int texel, int channel) {
    double stored =
        packed ? unpacked(texel, channel) : image.value(texel * widths.size() + channel);
    double levels = Math.scalb(1.0, widths.get(channel));
    return switch (numbers) {
      case "UNORM" -> stored / (levels - 1);
      case "SNORM" -> Math.max(-1, stored / (levels / 2 - 1));
      case "SRGB" ->
          names.charAt(channel) == 'A' ? stored / (levels - 1) : linear(stored / (levels - 1));
      default -> stored;
    };
  }

  /** The name of a packed format lists its channels from the highest bits down. */
  private double unpacked(int texel, int channel) {
    int width = widths.get(channel);
    int downToItsEnd = widths.stream().skip(channel).mapToInt(Integer::intValue).sum();
    long atTop = image.bits(texel) << (Long.SIZE - downToItsEnd);
    long field = atTop >>> (Long.SIZE - width);
    return switch (numbers) {
      case "SNORM", "SSCALED", "SINT" -> (double) (atTop >> (Long.SIZE - width));
      case "UFLOAT" -> Scalar.FLOAT16.decode(field << (HALF_MAGNITUDE_BITS - width));
      default -> (double) field;
    };
  }

  private static double linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : Math.pow((encoded + 0.055) / 1.055, 2.4);
  }
}
