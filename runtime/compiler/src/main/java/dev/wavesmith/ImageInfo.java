package dev.wavesmith;

/**
 * The format and the size of an image.
 *
 * @param format Vulkan's name without its prefix, such as {@code R8G8B8A8_UNORM}
 * @param width like {@code height} and {@code depth}, of level 0; 1 for an axis that it lacks
 * @param layers 1 unless it is arrayed or a cube, whose faces count as layers
 */
public record ImageInfo(
    String format,
    Dimension dimension,
    boolean arrayed,
    int width,
    int height,
    int depth,
    int layers,
    int levels,
    int samples) {

  /** The shape of one layer, or of six. */
  public enum Dimension {
    DIM_1D,
    DIM_2D,
    DIM_3D,
    CUBE
  }

  /** Throws {@link IllegalArgumentException} for sizes that Vulkan does not allow together. */
  public ImageInfo {
    boolean isCube = dimension == Dimension.CUBE;
    require(
        Math.min(Math.min(width, height), Math.min(depth, Math.min(layers, levels))) > 0,
        "each size must be at least 1");
    require(height == 1 || dimension != Dimension.DIM_1D, "a 1D image has no height");
    require(
        dimension == Dimension.DIM_3D ? !arrayed : depth == 1,
        "only a 3D image has a depth, and it has no layers");
    require(!isCube || (width == height && layers % 6 == 0), "a cube has six square faces");
    require(arrayed || layers == (isCube ? 6 : 1), "only an array has several layers");
    require(
        levels <= Integer.SIZE - Integer.numberOfLeadingZeros(width | height | depth),
        "the image is too small for its levels");
    require(
        Integer.bitCount(samples) == 1
            && (samples == 1 || (dimension == Dimension.DIM_2D && levels == 1)),
        "the samples are a power of two, and only a 2D image of one level has several");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  /** A 2D image of one level. */
  public static ImageInfo of(String format, int width, int height) {
    return new ImageInfo(format, Dimension.DIM_2D, false, width, height, 1, 1, 1, 1);
  }

  /** In texels. */
  public int widthAt(int level) {
    return Math.max(1, width >> level);
  }

  /** In texels. */
  public int heightAt(int level) {
    return Math.max(1, height >> level);
  }

  /** The slices of a 3D image, and the layers of any other. */
  public int slicesAt(int level) {
    return Math.max(layers, depth >> level);
  }
}
