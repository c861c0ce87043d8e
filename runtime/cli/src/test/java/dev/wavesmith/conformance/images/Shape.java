package dev.wavesmith.conformance.images;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.ImageInfo.Dimension;

/** The kinds of image, as GLSL names them. */
public enum Shape {
  LINE("1D", Dimension.DIM_1D, 1),
  LINES("1DArray", Dimension.DIM_1D, 1),
  PLANE("2D", Dimension.DIM_2D, 2),
  PLANES("2DArray", Dimension.DIM_2D, 2),
  VOLUME("3D", Dimension.DIM_3D, 3),
  CUBE("Cube", Dimension.CUBE, 3),
  CUBES("CubeArray", Dimension.CUBE, 3),
  SAMPLES("2DMS", Dimension.DIM_2D, 2),
  LAYERED_SAMPLES("2DMSArray", Dimension.DIM_2D, 2);

  public final String glsl;

  /** The components of a direction or a place, without the layer. */
  public final int axes;

  public final Dimension dimension;

  Shape(String glsl, Dimension dimension, int axes) {
    this.glsl = glsl;
    this.dimension = dimension;
    this.axes = axes;
  }

  public boolean isArrayed() {
    return glsl.endsWith("Array");
  }

  /** The axes and the layer. */
  public int coordinates() {
    return axes + (isArrayed() ? 1 : 0);
  }

  boolean isCube() {
    return dimension == Dimension.CUBE;
  }

  boolean isMultisampled() {
    return glsl.contains("MS");
  }

  /** Its sizes are odd, and differ. */
  ImageInfo info(String format, int levels) {
    return new ImageInfo(
        format,
        dimension,
        isArrayed(),
        isCube() ? 7 : 13,
        axes == 1 ? 1 : 7,
        this == VOLUME ? 5 : 1,
        (isCube() ? 6 : 1) * (isArrayed() ? 3 : 1),
        isMultisampled() ? 1 : levels,
        isMultisampled() ? 4 : 1);
  }

  /** The first components of a GLSL vector. */
  static String first(String vector, int count) {
    return vector + "." + "xyzw".substring(0, count);
  }
}
