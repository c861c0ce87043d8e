package dev.wavesmith.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds and reads the files that a command is given. */
final class InputFiles {
  static final int MAX_BYTES = 1 << 28;

  /**
   * A file of a batch.
   *
   * @param name its path inside the folder that was given, or else its last name
   */
  record Found(Path path, Path name) {}

  private InputFiles() {}

  static byte[] read(Path path) throws IOException {
    if (Files.isRegularFile(path)) {
      requireWithinLimit(Files.size(path));
      return Files.readAllBytes(path);
    }
    try (InputStream stream = Files.newInputStream(path)) {
      return read(stream);
    }
  }

  static byte[] read(InputStream stream) throws IOException {
    byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
    requireWithinLimit(bytes.length);
    return bytes;
  }

  private static void requireWithinLimit(long bytes) throws IOException {
    if (bytes > MAX_BYTES) {
      throw new IOException("the file is larger than the limit of " + MAX_BYTES + " bytes");
    }
  }

  /** In lower case; empty if it has none. */
  static String extension(Path path) {
    String name = String.valueOf(path.getFileName());
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  /**
   * The files in or below a folder that have one of some extensions, in order. Names that start
   * with a dot are left out.
   */
  static List<Found> in(Path folder, List<String> extensions) throws IOException {
    List<Found> found = new ArrayList<>();
    Files.walkFileTree(
        folder,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
            return inner.equals(folder) || !isHidden(inner)
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (!isHidden(file) && extensions.contains(extension(file))) {
              found.add(new Found(file, folder.relativize(file)));
            }
            return FileVisitResult.CONTINUE;
          }
        });
    if (found.isEmpty()) {
      throw new IOException(
          "the folder has no file that ends in ." + String.join(", .", extensions));
    }
    found.sort(Comparator.comparing(Found::path));
    return found;
  }

  private static boolean isHidden(Path path) {
    return String.valueOf(path.getFileName()).startsWith(".");
  }
}
