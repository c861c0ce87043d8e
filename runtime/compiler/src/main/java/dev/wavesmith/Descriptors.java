package dev.wavesmith;

/**
 * Builds the descriptors that a processor's shaders take among their arguments. It is immutable.
 *
 * <p>What the processor lacks throws {@link UnsupportedFeatureException}, and a number that its
 * field cannot hold {@link IllegalArgumentException}. A null descriptor is all zeros.
 */
public abstract class Descriptors {
  /** The part of an image that a descriptor shows. */
  public record View(int firstLevel, int levels, int firstLayer, int layers) {
    /** All levels and layers. */
    public static View whole(ImageInfo image) {
      return fromLevel(image, 0);
    }

    /** All layers, from one level on. */
    public static View fromLevel(ImageInfo image, int level) {
      return new View(level, image.levels() - level, 0, image.layers());
    }
  }

  /** Only the compiler extends this class; {@link ShaderCompiler#descriptors} gives one. */
  protected Descriptors() {}

  /** A storage or uniform buffer. Bounds are checked by the dword, so its size is rounded up. */
  public abstract byte[] buffer(long address, long bytes);

  /** A texel buffer, whose format is named as in {@link ImageInfo}. */
  public abstract byte[] texelBuffer(long address, String format, long texels);

  /** How the texels of an image must lie from its address on. */
  public abstract ImageLayout layout(ImageInfo image);

  /** An image to sample or fetch from. Its address is a multiple of 256. */
  public abstract byte[] texture(long address, ImageInfo image, View view);

  /** An image to read and write, at the first level of the view. */
  public abstract byte[] storageImage(long address, ImageInfo image, View view);

  /** A sampler. The image's format decides whether the border has floats or integers. */
  public abstract byte[] sampler(Sampler sampler);
}
