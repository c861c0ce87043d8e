package dev.wavesmith.conformance;

import java.util.Set;

/** What the tests know of the scripts in {@code tests/}, by file name. */
public final class Cases {
  /** These need what the compiler refuses. */
  public static final Set<String> UNSUPPORTED =
      Set.of("image-sign-extend.amber", "opencl-textures.amber");

  public static final Set<String> WITH_IMAGES = Set.of("image-samples.amber");

  private Cases() {}
}
