package dev.wavesmith.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Where the tests find the checkout, and what {@code tools/conformance} has prepared for them. */
public final class Environment {
  private Environment() {}

  public static Path root() {
    return Path.of(System.getProperty("wavesmith.root", "."));
  }

  /** A file or folder in the developer's cache. A test that needs a missing one fails. */
  public static Path cached(String name) {
    String home = System.getenv("WAVESMITH_CACHE");
    Path path =
        (home == null
                ? Path.of(System.getProperty("user.home"), ".cache", "wavesmith-dev")
                : Path.of(home))
            .resolve(name);
    if (!Files.exists(path)) {
      throw new IllegalStateException(path + " is missing; tools/conformance installs it");
    }
    return path;
  }

  /** The files of a folder whose names end so, in order. */
  public static List<Path> files(Path folder, String suffix) {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
