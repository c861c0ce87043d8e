package dev.wavesmith.emulator.texture;

import dev.wavesmith.ImageInfo.Dimension;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.generated.nir.Sampling;
import java.util.Arrays;
import java.util.List;

/**
 * One sample or gather, by Vulkan's equations. Its weights are exact, where a GPU's have 8 bits.
 */
final class Filter {
  // The dwords of a request.
  private static final int HOW = 0;
  private static final int COMPARES = 1;
  private static final int OFFSETS = 2;
  private static final int REFERENCE = 3;
  private static final int PLACE = 4;
  private static final int DETAIL = 7;

  private static final int OFFSET_BITS = 6;
  private static final int MAX_AXES = 3;

  /** Beyond this a float has no fraction, and a sum with it stays exact. */
  private static final double FAR = 0x1p40;

  /**
   * The corners of a square in the order of a gather's result; a bit is set for the higher side.
   */
  private static final List<Integer> GATHERED = List.of(0b10, 0b11, 0b01, 0b00);

  private final TextureUnit.Memory memory;
  private final Surface surface;
  private final SamplerState sampler;
  private final int[] request;
  private final boolean isCube;

  /** Of a cube, with its face. */
  private final int layer;

  Filter(TextureUnit.Memory memory, Surface surface, SamplerState sampler, int[] request) {
    this.memory = memory;
    this.surface = surface;
    this.sampler = sampler;
    this.request = request;
    isCube = surface.dimension == Dimension.CUBE;
    int named = surface.hasLayers ? Math.max(0, Math.round(real(PLACE + surface.axes()))) : 0;
    layer = isCube ? CubeFaces.layerOf(named, surface.layers) : Math.min(named, surface.layers - 1);
  }

  private float real(int dword) {
    return Float.intBitsToFloat(request[dword]);
  }

  int[] result() {
    if (Integer.compareUnsigned(request[HOW], Sampling.GATHER_X + Texels.CHANNELS) >= 0) {
      throw new DeviceFault("it gathers none of the four channels");
    } else if (request[HOW] >= Sampling.GATHER_X) {
      return GATHERED.stream()
          .mapToInt(corner -> texel(corner(corner, 0), 0)[request[HOW] - Sampling.GATHER_X])
          .toArray();
    }
    double detail =
        sampler.detail(request[HOW] == Sampling.BY_LEVEL ? real(DETAIL) : detailOfGradients());
    boolean isLinear = detail <= 0 ? sampler.magnifiesLinearly : sampler.minifiesLinearly;
    double level = Math.min(detail, surface.levels - 1.0);
    int lower = (int) (sampler.mixesLevels ? level : Math.ceil(level + 0.5) - 1);
    int[] first = atLevel(lower, isLinear);
    return sampler.mixesLevels && level > lower
        ? mixed(first, atLevel(lower + 1, isLinear), level - lower)
        : first;
  }

  private double detailOfGradients() {
    double across = 0;
    double down = 0;
    for (int axis = 0; axis < surface.axes(); axis++) {
      across = Math.hypot(across, real(DETAIL + axis) * scale(axis, 0));
      down = Math.hypot(down, real(DETAIL + MAX_AXES + axis) * scale(axis, 0));
    }
    return Math.log(Math.max(across, down)) / Math.log(2);
  }

  private double scale(int axis, int level) {
    return sampler.isNormalized ? surface.size(axis, level) : 1;
  }

  /** In texels. A NaN counts as 0. */
  private double position(int axis, int level) {
    double along = (real(PLACE + axis) - (isCube ? 1.0 : 0)) * scale(axis, level);
    int offset =
        request[OFFSETS]
            << (Integer.SIZE - OFFSET_BITS - Byte.SIZE * axis)
            >> (Integer.SIZE - OFFSET_BITS);
    double finite = Double.isNaN(along) ? 0 : Math.max(-FAR, Math.min(along, FAR));
    return isCube
        ? Math.max(0, Math.min(finite, Math.nextDown(scale(axis, level))))
        : finite + offset;
  }

  private int[] atLevel(int level, boolean isLinear) {
    if (isLinear) {
      return between(surface.axes() - 1, 0, level);
    }
    long[] nearest = new long[surface.axes()];
    Arrays.setAll(nearest, axis -> (long) Math.floor(position(axis, level)));
    return texel(nearest, level);
  }

  /** Mixes along the axes up to one; {@code corner} has the sides that the higher axes take. */
  private int[] between(int axis, int corner, int level) {
    if (axis < 0) {
      return texel(corner(corner, level), level);
    }
    double centred = position(axis, level) - 0.5;
    return mixed(
        between(axis - 1, corner, level),
        between(axis - 1, corner | 1 << axis, level),
        centred - Math.floor(centred));
  }

  private long[] corner(int sides, int level) {
    long[] place = new long[surface.axes()];
    Arrays.setAll(
        place, axis -> (long) Math.floor(position(axis, level) - 0.5) + (sides >> axis & 1));
    return place;
  }

  private int[] mixed(int[] low, int[] high, double share) {
    if (surface.codec.isInteger()) {
      throw new DeviceFault(
          "its sampler mixes texels, and those of " + surface.format.name() + " are integers");
    }
    int[] colours = low.clone();
    for (int i = 0; share > 0 && i < colours.length; i++) {
      double sum =
          Float.intBitsToFloat(low[i]) * (1 - share) + Float.intBitsToFloat(high[i]) * share;
      colours[i] = Float.floatToIntBits((float) sum);
    }
    return colours;
  }

  private int[] texel(long[] place, int level) {
    if (isCube) {
      List<int[]> near =
          CubeFaces.texelsAt(layer, (int) place[0], (int) place[1], surface.size(0, level));
      int[] mean = stored(near.get(0), near.get(0)[2], level);
      for (int i = 1; i < near.size() && !surface.codec.isInteger(); i++) {
        mean = mixed(mean, stored(near.get(i), near.get(i)[2], level), 1.0 / (i + 1));
      }
      return mean;
    }
    int[] inside = new int[place.length];
    Arrays.setAll(inside, axis -> sampler.wrapped(axis, place[axis], surface.size(axis, level)));
    return Arrays.stream(inside).anyMatch(coordinate -> coordinate == SamplerState.BORDER)
        ? compared(border())
        : stored(inside, layer, level);
  }

  private int[] stored(int[] place, int inLayer, int level) {
    return compared(surface.read(memory, surface.address(place, inLayer, level)));
  }

  private int[] border() {
    int[] channels = new int[Texels.CHANNELS];
    Arrays.fill(
        channels, sampler.border == SamplerState.Border.OPAQUE_WHITE ? surface.codec.one() : 0);
    channels[surface.reversesBorder ? 0 : Texels.CHANNELS - 1] =
        sampler.border == SamplerState.Border.TRANSPARENT_BLACK ? 0 : surface.codec.one();
    return surface.selected(channels);
  }

  private int[] compared(int[] colours) {
    if (request[COMPARES] != 0) {
      boolean isFixedPoint = surface.format.numbers().equals("UNORM");
      float reference = isFixedPoint ? Math.max(0, Math.min(real(REFERENCE), 1)) : real(REFERENCE);
      colours[0] =
          Float.floatToIntBits(sampler.passes(reference, Float.intBitsToFloat(colours[0])) ? 1 : 0);
    }
    return colours;
  }
}
