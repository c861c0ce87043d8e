package dev.wavesmith.conformance;

import java.util.Set;

/** What the tests know of the scripts in {@code tests/}, by file name. */
public final class Cases {
  /** These need what the compiler refuses. */
  public static final Set<String> UNSUPPORTED = Set.of("opencl-textures.amber");

  /**
   * Lavapipe takes the length of an array from the first lane's buffer, and cannot round toward zero.
   */
  static final Set<String> BEYOND_LAVAPIPE =
      Set.of(
          "opencl-textures.amber",
          "non-uniform-lengths.amber",
         
          "float-modes.amber");

  private Cases() {}

  public static boolean needsImages(String name) {
    return name.startsWith("image-");
  }
}
