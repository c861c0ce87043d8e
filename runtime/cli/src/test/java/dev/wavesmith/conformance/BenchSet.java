package dev.wavesmith.conformance;

import static com.google.common.truth.Truth.assertWithMessage;

import java.nio.file.Path;
import java.util.List;

/** The llama.cpp modules of the {@code bench} set. */
public final class BenchSet {
  private BenchSet() {}

  /** Those whose names match the pattern in the property {@code wavesmith.modules}; else all. */
  public static List<Path> modules() {
    String pattern = System.getProperty("wavesmith.modules", ".*");
    List<Path> modules =
        Environment.files(Environment.cached("corpus/bench"), ".spv").stream()
            .filter(path -> !name(path).startsWith("gamescope") && name(path).matches(pattern))
            .toList();
    assertWithMessage("modules that match %s", pattern).that(modules).isNotEmpty();
    return modules;
  }

  public static String name(Path module) {
    return module.getFileName().toString().replace(".spv", "");
  }
}
