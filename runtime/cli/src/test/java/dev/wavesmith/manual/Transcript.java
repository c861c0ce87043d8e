package dev.wavesmith.manual;

import dev.wavesmith.cli.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs each argument as a command line in the current folder, and prints what a terminal would. */
final class Transcript {
  private Transcript() {}

  public static void main(String[] lines) throws IOException {
    for (String line : lines) {
      String[] parts = line.split(" > ", 2);
      Invocation run = Invocation.of(Stream.of(parts[0].split(" +", -1)).skip(1).toArray());
      System.out.println("$ " + line);
      if (parts.length == 2) {
        Files.write(Path.of(parts[1]), run.bytes().array());
      } else {
        System.out.print(run.out());
      }
      System.out.print(run.err());
      System.err.print(run.status() == 0 ? "" : line + "\n" + run.err());
    }
  }
}
