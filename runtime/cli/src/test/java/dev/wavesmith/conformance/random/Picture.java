package dev.wavesmith.conformance.random;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.conformance.images.Shape;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import java.util.ArrayList;
import java.util.List;

/**
 * The kind of an image of a random program.
 *
 * @param extents one for each coordinate, the layer last
 */
record Picture(Format format, Shape shape, List<Integer> extents, int levels) {
  /** Formats whose texels a shader reads and writes exactly. */
  enum Format {
    R32_UINT("r32ui", "u", 32, 1),
    R32G32_SINT("rg32i", "i", 32, 2),
    R32G32B32A32_UINT("rgba32ui", "u", 32, 4),
    R16G16_UINT("rg16ui", "u", 16, 2),
    R16G16B16A16_SINT("rgba16i", "i", 16, 4),
    R8G8B8A8_SINT("rgba8i", "i", 8, 4),
    R8G8B8A8_UNORM("rgba8", "", 8, 4);

    final String qualifier;
    final String prefix;
    private final int bits;
    private final int channels;

    Format(String qualifier, String prefix, int bits, int channels) {
      this.qualifier = qualifier;
      this.prefix = prefix;
      this.bits = bits;
      this.channels = channels;
    }

    boolean isNormalized() {
      return prefix.isEmpty();
    }

    /** A {@code uvec4} from a texel. */
    String decoded(String texel) {
      return isNormalized() ? "uvec4(" + texel + " * 255.0 + 0.5)" : "uvec4(" + texel + ")";
    }

    /** A texel that the format holds, from a {@code uvec4}. */
    String encoded(String words) {
      return isNormalized()
          ? "vec4(" + words + " & 255u) / 255.0"
          : "%svec4(%s) << %3$d >> %3$d".formatted(prefix, words, 32 - bits);
    }
  }

  /** The GLSL type, given {@code image}, {@code texture} or {@code sampler}. */
  String type(String kind) {
    return format.prefix + kind + shape.glsl;
  }

  private int extent(int axis) {
    return axis < shape.axes ? extents.get(axis) : 1;
  }

  Image withRandomTexels(Dice dice) {
    int layers = shape.isArrayed() ? extents.get(shape.axes) : 1;
    ImageInfo info =
        new ImageInfo(
            format.name(),
            shape.dimension,
            shape.isArrayed(),
            extent(0),
            extent(1),
            extent(2),
            layers,
            levels,
            1);
    List<Memory> texels = new ArrayList<>();
    for (int level = 0; level < levels; level++) {
      int count = info.widthAt(level) * info.heightAt(level) * info.slicesAt(level);
      texels.add(dice.words(count * format.channels * format.bits / Integer.SIZE));
    }
    return new Image(info, texels, 0);
  }
}
