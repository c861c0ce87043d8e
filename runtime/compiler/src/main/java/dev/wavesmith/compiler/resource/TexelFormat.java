package dev.wavesmith.compiler.resource;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the name of one of Vulkan's formats says.
 *
 * @param bits of each channel, from the texel's lowest bit up
 * @param colours a letter for each channel; E is an exponent that the others share
 * @param numbers how the bits are read, such as {@code UNORM}
 */
public record TexelFormat(String name, List<Integer> bits, String colours, String numbers) {
  /** The fields of a descriptor that say where red, green, blue and alpha come from. */
  public static final List<String> SELECTS =
      List.of("select_x", "select_y", "select_z", "select_w");

  private static final String RGBA = "RGBA";
  private static final String VALUES = "descriptor_values";
  private static final Pattern NAME =
      Pattern.compile("((?:[RGBADE]\\d{1,2}){1,4})_([A-Z]+)(_PACK\\d+)?");
  private static final Pattern CHANNEL = Pattern.compile("(\\D)(\\d+)");

  public static TexelFormat named(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      throw unsupported(name, "");
    } else if (parts.group(1).equals("R64") && parts.group(2).endsWith("INT")) {
      // The channel takes the first two dwords of a texel, and an alpha of 1 the others.
      return new TexelFormat(name, List.of(Integer.SIZE, Integer.SIZE), "RG", "UINT");
    }
    List<Integer> bits = new ArrayList<>();
    StringBuilder colours = new StringBuilder();
    for (Matcher channel = CHANNEL.matcher(parts.group(1).replace('D', 'R')); channel.find(); ) {
      colours.append(channel.group(1));
      bits.add(Integer.valueOf(channel.group(2)));
    }
    if (parts.group(3) != null) {
      Collections.reverse(bits);
      colours.reverse();
    }
    return new TexelFormat(name, List.copyOf(bits), colours.toString(), parts.group(2));
  }

  /** The row of the definitions whose numbers a descriptor holds; null if there is none. */
  public static @Nullable TexelFormat read(Hardware hardware, Layout layout, byte[] descriptor) {
    for (Map.Entry<String, Long> row : hardware.table("texel_formats").entrySet()) {
      if (row.getValue() == layout.get(descriptor, "format")) {
        TexelFormat format = named(row.getKey());
        if (!layout.has("number_format")
            || hardware.entry("number_formats", format.numbers)
                == layout.get(descriptor, "number_format")) {
          return format;
        }
      }
    }
    return null;
  }

  public int bytes() {
    return bits.stream().mapToInt(Integer::intValue).sum() / Byte.SIZE;
  }

  public boolean startsWithAlpha() {
    return colours.startsWith("A");
  }

  /**
   * Sets a descriptor's format and selects. A colour that is missing reads as 0, and alpha as 1.
   */
  public void write(Hardware hardware, Layout layout, byte[] descriptor) {
    long number =
        hardware.table("texel_formats").entrySet().stream()
            .filter(row -> hasSameBits(named(row.getKey())))
            .mapToLong(Map.Entry::getValue)
            .findAny()
            .orElseThrow(() -> unsupported(name, ""));
    try {
      layout.set(descriptor, "format", number);
      if (layout.has("number_format")) {
        layout.set(descriptor, "number_format", hardware.entry("number_formats", numbers));
      }
    } catch (IllegalArgumentException tooLarge) {
      throw unsupported(name, " in a " + layout.name());
    }
    int one = RGBA.indexOf(name.startsWith("R64") ? 'B' : 'A');
    for (int i = 0; i < SELECTS.size(); i++) {
      int channel = colours.indexOf(RGBA.charAt(i));
      String from = channel >= 0 ? "select_first" : i == one ? "select_one" : "select_zero";
      layout.set(descriptor, SELECTS.get(i), hardware.entry(VALUES, from) + Math.max(0L, channel));
    }
  }

  private boolean hasSameBits(TexelFormat other) {
    return bits.equals(other.bits) && numbers.equals(other.numbers);
  }

  private static UnsupportedFeatureException unsupported(String name, String where) {
    return new UnsupportedFeatureException(
        "the texel format " + name + " is not supported" + where);
  }
}
