package dev.wavesmith.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Keeps the files of one command from overwriting each other, and writes them. */
final class OutputFiles {
  private final Map<Path, String> uses = new HashMap<>();

  /** The path with its last extension replaced. */
  static Path withExtension(Path path, String extension) {
    String name = String.valueOf(path.getFileName());
    int dot = name.lastIndexOf('.');
    return path.resolveSibling((dot > 0 ? name.substring(0, dot) : name) + "." + extension);
  }

  /** Says that no output may take a file's place. */
  void protect(Path input) {
    if (!input.equals(Streams.STANDARD)) {
      uses.put(resolved(input), "the input " + input);
    }
  }

  /** Throws {@link UsageException} if the output would overwrite an input or another output. */
  void claim(Path output, Object source) {
    String use = "the output of " + source;
    String earlier = output.equals(Streams.STANDARD) ? null : uses.put(resolved(output), use);
    if (earlier != null) {
      throw new UsageException(use + ", " + output + ", would overwrite " + earlier);
    }
  }

  /** A reader sees the old file or the whole new one, and a failure leaves nothing behind. */
  static void write(Path output, byte[] bytes) throws IOException {
    try {
      if (isDevice(output)) {
        // A device or a pipe must be written to, not replaced.
        Files.write(output, bytes);
      } else {
        replace(resolved(output), bytes);
      }
    } catch (IOException e) {
      throw new IOException("cannot write " + output + ": " + Failure.reason(e), e);
    }
  }

  static boolean isSame(Path path, @Nullable Path other) {
    return other != null && resolved(path).equals(resolved(other));
  }

  static boolean isDevice(Path path) {
    return Files.exists(path) && !Files.isRegularFile(path);
  }

  private static void replace(Path file, byte[] bytes) throws IOException {
    Path folder = Objects.requireNonNull(file.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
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
