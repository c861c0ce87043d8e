package dev.wavesmith.emulator.job;

import dev.wavesmith.ImageInfo;
import java.util.List;

/**
 * An image, and the view of it that starts at {@code baseLevel}.
 *
 * @param levels the texels of each, tightly packed: the samples, then along x, y, and slices or
 *     layers. Texels beyond the end of their memory start with no defined value, and are not kept
 */
public record Image(ImageInfo info, List<Memory> levels, int baseLevel) implements Resource {
  public Image {
    levels = List.copyOf(levels);
    if (levels.size() != info.levels()) {
      throw new IllegalArgumentException("the image needs memory for each of its levels");
    }
  }

  /** An image of one level. */
  public Image(ImageInfo info, Memory texels) {
    this(info, List.of(texels), 0);
  }
}
