package dev.wavesmith.conformance;

import static com.google.common.truth.Truth.assertWithMessage;

import java.nio.file.Path;
import java.util.List;

/** The modules of the {@code bench} set. */
public final class BenchSet {
  private BenchSet() {}

  /** Those whose names match the pattern in the property {@code wavesmith.modules}; else all. */
  public static List<Path> modules() {
    String pattern = System.getProperty("wavesmith.modules", ".*");
    List<Path> modules =
        Environment.files(Environment.cached("corpus/bench"), ".spv").stream()
            .filter(path -> name(path).matches(pattern))
            .toList();
    assertWithMessage("modules that match %s", pattern).that(modules).isNotEmpty();
    return modules;
  }

  /** All others are from llama.cpp. */
  public static boolean hasImages(Path module) {
    return name(module).startsWith("gamescope");
  }

  /** Those of {@link #modules} that a processor can compile. */
  public static List<Path> modulesFor(String processor) {
    return Devices.hasImages(processor) ? modules() : withoutImages();
  }

  public static List<Path> withoutImages() {
    return modules().stream().filter(module -> !hasImages(module)).toList();
  }

  public static String name(Path module) {
    return module.getFileName().toString().replace(".spv", "");
  }
}
