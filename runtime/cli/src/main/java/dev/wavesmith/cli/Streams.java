package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;

/**
 * The standard streams of one run.
 *
 * @param hasTerminal whether {@code err} goes to one
 */
public record Streams(InputStream in, PrintStream out, PrintStream err, boolean hasTerminal) {
  /** Stands for standard input or output. */
  static final Path STANDARD = Path.of("-");

  /** Java cannot tell where standard error goes, so the launcher does. */
  static Streams ofProcess() {
    return new Streams(
        System.in,
        new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8),
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
        Boolean.getBoolean("wavesmith.terminal"));
  }

  byte[] read(Path input) throws IOException {
    return input.equals(STANDARD) ? InputFiles.read(in) : InputFiles.read(input);
  }

  void write(Path output, byte[] bytes) throws IOException {
    if (output.equals(STANDARD)) {
      out.writeBytes(bytes);
    } else {
      OutputFiles.write(output, bytes);
    }
  }

  /** Prints a command's result, and gives its exit status. */
  int print(String text) {
    out.writeBytes(text.getBytes(UTF_8));
    return ExitStatus.DONE;
  }

  /** Prints a failure after its subject, and gives its exit status. */
  int report(Object subject, Failure failure) {
    String message = failure.message();
    err.println(printable(message.startsWith(subject + ":") ? message : subject + ": " + message));
    return failure.status();
  }

  /** Names come from files, and must not steer a terminal. */
  static String printable(String text) {
    return text.replaceAll("[\\p{C}&&[^\\n\\t]]", "?");
  }
}
