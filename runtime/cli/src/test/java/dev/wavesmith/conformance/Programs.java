package dev.wavesmith.conformance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs other programs. */
public final class Programs {
  /** What a program that has ended left. */
  public record Result(int status, String out, String errors) {}

  private Programs() {}

  /** Runs a command in a scratch folder, which also takes its output. */
  public static Result run(Path folder, List<String> command) throws IOException {
    Path output = folder.resolve("stdout");
    Path errors = folder.resolve("stderr");
    int status =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile())
            .start()
            .onExit()
            .join()
            .exitValue();
    return new Result(status, Files.readString(output), Files.readString(errors));
  }
}
