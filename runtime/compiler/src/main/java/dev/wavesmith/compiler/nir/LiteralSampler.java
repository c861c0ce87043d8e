package dev.wavesmith.compiler.nir;

import dev.wavesmith.Sampler;
import dev.wavesmith.Sampler.AddressMode;
import dev.wavesmith.Sampler.Filter;
import java.util.List;

/** The state of an OpenCL sampler, as one number. */
public final class LiteralSampler {
  /** In the order of SPIR-V's numbers. Without addressing, any mode will do. */
  private static final List<AddressMode> ADDRESSING =
      List.of(
          AddressMode.CLAMP_TO_EDGE,
          AddressMode.CLAMP_TO_EDGE,
          AddressMode.CLAMP_TO_BORDER,
          AddressMode.REPEAT,
          AddressMode.MIRRORED_REPEAT);

  public static final int ADDRESSING_MODES = ADDRESSING.size();

  /** Every state is less than this. */
  public static final int STATES = ADDRESSING_MODES << 2;

  private LiteralSampler() {}

  public static int state(int addressing, boolean isNormalized, boolean isLinear) {
    return addressing << 2 | (isNormalized ? 2 : 0) | (isLinear ? 1 : 0);
  }

  public static Sampler of(int state) {
    Filter filter = (state & 1) != 0 ? Filter.LINEAR : Filter.NEAREST;
    AddressMode mode = ADDRESSING.get(state >> 2);
    return new Sampler(
        filter,
        filter,
        Filter.NEAREST,
        mode,
        mode,
        mode,
        Sampler.BorderColor.FLOAT_TRANSPARENT_BLACK,
        0,
        0,
        0,
        (state & 2) != 0,
        null);
  }
}
