package dev.wavesmith.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/** Names and writes the files that a command makes. */
final class OutputFiles {
  private OutputFiles() {}

  /** The input's name with its last extension replaced, in the folder. */
  static Path inFolder(Path folder, Path input, String extension) {
    String name = String.valueOf(input.getFileName());
    int dot = name.lastIndexOf('.');
    return folder.resolve((dot > 0 ? name.substring(0, dot) : name) + "." + extension);
  }

  /** Says how the outputs would overwrite an input or one another, if they would. */
  static Optional<String> conflict(List<Path> inputs, Function<Path, Path> outputOf) {
    Map<Path, String> uses = new HashMap<>();
    inputs.forEach(input -> uses.put(resolved(input), "the input " + input));
    for (Path input : inputs) {
      Path output = outputOf.apply(input);
      String use = uses.put(resolved(output), "the output of " + input);
      if (use != null) {
        return Optional.of("the output of " + input + ", " + output + ", would overwrite " + use);
      }
    }
    return Optional.empty();
  }

  /** A reader sees the old file or the whole new one, and a failure leaves nothing behind. */
  static void write(Path output, byte[] bytes) throws IOException {
    try {
      if (Files.exists(output) && !Files.isRegularFile(output)) {
        // A device or a pipe must be written to, not replaced.
        Files.write(output, bytes);
      } else {
        replace(resolved(output), bytes);
      }
    } catch (IOException e) {
      throw new IOException("cannot write " + output + ": " + Failure.reason(e), e);
    }
  }

  private static void replace(Path file, byte[] bytes) throws IOException {
    Files.createDirectories(Objects.requireNonNull(file.getParent()));
    Path partial =
        file.resolveSibling(
            ".wavesmith-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try {
      Files.write(partial, bytes, StandardOpenOption.CREATE_NEW);
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  /** The path without symbolic links, as far as it exists. */
  private static Path resolved(Path path) {
    Path absolute = path.toAbsolutePath();
    try {
      return absolute.toRealPath();
    } catch (IOException missing) {
      Path parent = absolute.getParent();
      return parent == null
          ? absolute
          : resolved(parent).resolve(absolute.getFileName()).normalize();
    }
  }
}
