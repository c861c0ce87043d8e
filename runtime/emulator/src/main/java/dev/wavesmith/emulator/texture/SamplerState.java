package dev.wavesmith.emulator.texture;

import dev.wavesmith.Sampler;
import dev.wavesmith.Sampler.AddressMode;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.core.meaning.Bits;
import java.util.List;
import java.util.stream.Stream;

/** What a sampler's descriptor says. */
final class SamplerState {
  /** In place of the coordinate of a texel of the border. */
  static final int BORDER = -1;

  /** Red, green and blue, and then alpha. */
  enum Border {
    TRANSPARENT_BLACK,
    OPAQUE_BLACK,
    OPAQUE_WHITE
  }

  final boolean isNormalized;
  final boolean magnifiesLinearly;
  final boolean minifiesLinearly;
  final boolean mixesLevels;
  final Border border;

  private final List<AddressMode> modes;
  private final Sampler.Compare compare;
  private final double bias;
  private final double least;
  private final double most;

  SamplerState(Hardware hardware, byte[] bits) {
    Layout layout = hardware.descriptor("sampler");
    isNormalized = layout.get(bits, "unnormalized") == 0;
    magnifiesLinearly = isLinear(hardware, "filters", layout.get(bits, "mag_filter"));
    minifiesLinearly = isLinear(hardware, "filters", layout.get(bits, "min_filter"));
    mixesLevels = isLinear(hardware, "mip_filters", layout.get(bits, "mip_filter"));
    border =
        Texels.named(hardware, "border_colors", layout.get(bits, "border_color"), Border.values());
    compare =
        Texels.named(hardware, "compares", layout.get(bits, "compare"), Sampler.Compare.values());
    modes =
        Stream.of("address_u", "address_v", "address_w")
            .map(
                field ->
                    Texels.named(
                        hardware, "address_modes", layout.get(bits, field), AddressMode.values()))
            .toList();
    double step = Math.scalb(1.0, -hardware.entry("descriptor_values", "lod_fraction_bits"));
    bias =
        step
            * (double)
                Bits.signExtend(layout.get(bits, "lod_bias"), layout.field("lod_bias").width());
    least = step * (double) layout.get(bits, "min_lod");
    most = step * (double) layout.get(bits, "max_lod");
  }

  private static boolean isLinear(Hardware hardware, String table, long value) {
    return Texels.named(hardware, table, value, Sampler.Filter.values()) == Sampler.Filter.LINEAR;
  }

  /** The level of detail, with the bias and within the limits. A NaN takes the lower one. */
  double detail(double asked) {
    return asked + bias > least ? Math.min(asked + bias, most) : least;
  }

  /** A coordinate within the image, or {@link #BORDER}. */
  int wrapped(int axis, long coordinate, int size) {
    long inside =
        switch (modes.get(axis)) {
          case REPEAT -> Math.floorMod(coordinate, size);
          case MIRRORED_REPEAT -> size - 1 - mirrored(Math.floorMod(coordinate, 2L * size) - size);
          case CLAMP_TO_EDGE -> Math.max(0, Math.min(coordinate, size - 1L));
          case CLAMP_TO_BORDER -> coordinate >= 0 && coordinate < size ? coordinate : BORDER;
          case MIRRORED_CLAMP_TO_EDGE -> Math.min(mirrored(coordinate), size - 1L);
        };
    return (int) inside;
  }

  private static long mirrored(long coordinate) {
    return coordinate < 0 ? ~coordinate : coordinate;
  }

  boolean passes(float reference, float texel) {
    return switch (compare) {
      case NEVER -> false;
      case LESS -> reference < texel;
      case EQUAL -> reference == texel;
      case LESS_OR_EQUAL -> reference <= texel;
      case GREATER -> reference > texel;
      case NOT_EQUAL -> reference != texel;
      case GREATER_OR_EQUAL -> reference >= texel;
      case ALWAYS -> true;
    };
  }
}
