package dev.wavesmith.conformance;

import java.util.Set;

/** What the tests know of the scripts in {@code tests/}, by file name. */
public final class Cases {
  /**
   * Lavapipe takes the length of an array from the first lane's buffer, cannot round toward zero,
   * and keeps no image in a variable.
   */
  static final Set<String> BEYOND_LAVAPIPE =
      Set.of("image-handles.amber", "non-uniform-lengths.amber", "float-modes.amber");

  private Cases() {}

  public static boolean needsImages(String name) {
    return name.startsWith("image-") || isOpenCl(name);
  }

  /** These need clang, and do not run on Vulkan. */
  public static boolean isOpenCl(String name) {
    return name.startsWith("opencl-");
  }
}
