package dev.wavesmith.emulator.job;

/**
 * An image, and the view of it that starts at {@code baseMipLevel}.
 *
 * @param memory the texels of level 0, tightly packed: along x, then y, then slices or layers
 * @param format Vulkan's name without its prefix, such as {@code R8G8B8A8_UNORM}
 * @param width like {@code height} and {@code depth}, of level 0; 1 for an unused dimension
 * @param layers 1 unless arrayed; each face of a cube counts as a layer
 * @param mipLevels of the whole image, those below {@code baseMipLevel} included
 */
public record Image(
    Memory memory,
    String format,
    Dimension dimension,
    boolean arrayed,
    int width,
    int height,
    int depth,
    int layers,
    int mipLevels,
    int baseMipLevel,
    int samples)
    implements Resource {

  /** The shape of one layer. */
  public enum Dimension {
    DIM_1D,
    DIM_2D,
    DIM_3D,
    CUBE
  }
}
