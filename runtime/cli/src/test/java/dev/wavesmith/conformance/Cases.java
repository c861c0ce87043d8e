package dev.wavesmith.conformance;

import java.util.Set;

/** What the tests know of the scripts in {@code tests/}, by file name. */
public final class Cases {
  /** These need what the compiler refuses. */
  public static final Set<String> UNSUPPORTED = Set.of("opencl-textures.amber");

  /**
   * Lavapipe takes the length of an array from the first lane's buffer, cannot round toward zero,
   * and keeps no image in a variable.
   */
  static final Set<String> BEYOND_LAVAPIPE =
      Set.of(
          "opencl-textures.amber",
          "image-handles.amber",
          "non-uniform-lengths.amber",
          "float-modes.amber");

  private Cases() {}

  public static boolean needsImages(String name) {
    return name.startsWith("image-");
  }
}
