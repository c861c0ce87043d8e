package dev.wavesmith.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The build's entry point: {@code Generate PART DEFS_DIR OUT_DIR}. */
public final class Generate {
  private Generate() {}

  public static void main(String[] args) throws IOException {
    Files.createDirectories(Path.of(args[2]));
  }
}
