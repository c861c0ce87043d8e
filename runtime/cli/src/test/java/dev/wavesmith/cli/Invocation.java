package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.util.stream.Stream;

/** One run of the command line, in this process. {@code bytes} are those of {@code out}. */
public record Invocation(int status, String out, String err, ByteBuffer bytes) {
  /** Paths and other arguments are turned into text. */
  public static Invocation of(Object... arguments) {
    return piping(new byte[0], false, arguments);
  }

  static Invocation piping(byte[] in, boolean hasTerminal, Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            new Streams(
                new ByteArrayInputStream(in),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                hasTerminal),
            Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    return new Invocation(
        status, out.toString(UTF_8), err.toString(UTF_8), ByteBuffer.wrap(out.toByteArray()));
  }

  /** The output of a run that must succeed. */
  public String succeeded() {
    assertThat(err).isEmpty();
    assertWithMessage(out).that(status).isEqualTo(0);
    return out;
  }

  /** The message of a run that must end with this status, and show no stack trace. */
  public String failed(int expectedStatus) {
    assertWithMessage(err).that(status).isEqualTo(expectedStatus);
    assertThat(err).doesNotContain("Exception");
    return err;
  }
}
