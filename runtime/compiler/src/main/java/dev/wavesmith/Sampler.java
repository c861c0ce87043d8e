package dev.wavesmith;

import org.jspecify.annotations.Nullable;

/**
 * A Vulkan sampler. The constants of each enum stand in the order of Vulkan's values.
 *
 * @param compare null where depth comparison is off
 */
public record Sampler(
    Filter magFilter,
    Filter minFilter,
    Filter mipFilter,
    AddressMode addressU,
    AddressMode addressV,
    AddressMode addressW,
    BorderColor borderColor,
    float lodBias,
    float minLod,
    float maxLod,
    boolean normalizedCoordinates,
    @Nullable Compare compare) {

  /** Nearest texel of the first two levels, repeating, with normalized coordinates. */
  public static final Sampler DEFAULT =
      new Sampler(
          Filter.NEAREST,
          Filter.NEAREST,
          Filter.NEAREST,
          AddressMode.REPEAT,
          AddressMode.REPEAT,
          AddressMode.REPEAT,
          BorderColor.FLOAT_TRANSPARENT_BLACK,
          0,
          0,
          1,
          true,
          null);

  /** How texels are mixed. */
  public enum Filter {
    NEAREST,
    LINEAR
  }

  /** What a coordinate outside the image reads. */
  public enum AddressMode {
    REPEAT,
    MIRRORED_REPEAT,
    CLAMP_TO_EDGE,
    CLAMP_TO_BORDER,
    MIRRORED_CLAMP_TO_EDGE
  }

  /** The texel beyond the edge. */
  public enum BorderColor {
    FLOAT_TRANSPARENT_BLACK,
    INT_TRANSPARENT_BLACK,
    FLOAT_OPAQUE_BLACK,
    INT_OPAQUE_BLACK,
    FLOAT_OPAQUE_WHITE,
    INT_OPAQUE_WHITE
  }

  /** The test of a depth comparison. */
  public enum Compare {
    NEVER,
    LESS,
    EQUAL,
    LESS_OR_EQUAL,
    GREATER,
    NOT_EQUAL,
    GREATER_OR_EQUAL,
    ALWAYS
  }
}
