package dev.wavesmith;

/** Where the texels of an image lie in memory, in a processor's linear layout. */
public abstract class ImageLayout {
  /** Only the compiler extends this class; {@link Descriptors#layout} gives one. */
  protected ImageLayout() {}

  /** The memory that the whole image takes. */
  public abstract long bytes();

  /** From a slice of a 3D image, or a layer or face, to the next one. It holds all their levels. */
  public abstract long sliceBytes();

  /** From one row of a level to the next. */
  public abstract long rowBytes(int level);

  /** From the start of the image to a texel. */
  public abstract long offset(int level, int x, int y, int slice);
}
