package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** One run of the command line, in this process. */
record Invocation(int status, String out, String err) {
  /** Paths and other arguments are turned into text. */
  static Invocation of(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            new PrintWriter(out),
            new PrintWriter(err),
            Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    return new Invocation(status, out.toString(), err.toString());
  }

  /** The output of a run that must succeed. */
  String succeeded() {
    assertThat(err).isEmpty();
    assertWithMessage(out).that(status).isEqualTo(0);
    return out;
  }

  /** The message of a run that must end with this status, and show no stack trace. */
  String failed(int expectedStatus) {
    assertWithMessage(err).that(status).isEqualTo(expectedStatus);
    assertThat(err).doesNotContain("Exception");
    return err;
  }
}
