package dev.wavesmith.conformance;

import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs other programs. */
public final class Programs {
  /** What a program that has ended left. */
  public record Result(int status, String out, String errors) {}

  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private Programs() {}

  /** Runs a class of the tests in a JVM of its own, and gives its output. It must succeed. */
  public static String java(Path folder, List<String> options, Class<?> main, List<?> arguments)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(JAVA, "-XX:+UseSerialGC"));
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    arguments.forEach(argument -> command.add(argument.toString()));
    Result result = run(folder, command);
    assertWithMessage(result.out() + result.errors()).that(result.status()).isEqualTo(0);
    return result.out();
  }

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
