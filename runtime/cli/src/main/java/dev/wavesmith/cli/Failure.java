package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.emulator.job.DeviceFault;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;

/** Why the work on one file stopped, in words for the user. */
record Failure(int status, String message) {
  private static final String TRACE_VARIABLE = "WAVESMITH_TRACE";

  static Failure of(Throwable cause) {
    if (cause instanceof UsageException) {
      return new Failure(ExitStatus.BAD_USAGE, String.valueOf(cause.getMessage()));
    }
    if (cause instanceof CompileException || cause instanceof DeviceFault) {
      return new Failure(ExitStatus.BAD_INPUT, String.valueOf(cause.getMessage()));
    }
    if (cause instanceof IOException io) {
      return new Failure(ExitStatus.BAD_INPUT, reason(io));
    }
    StringWriter text = new StringWriter().append("internal error: ");
    if (System.getenv(TRACE_VARIABLE) == null) {
      text.append(cause + " (set " + TRACE_VARIABLE + "=1 to see where)");
    } else {
      cause.printStackTrace(new PrintWriter(text, true));
    }
    return new Failure(ExitStatus.INTERNAL_ERROR, text.toString());
  }

  /** The messages of the common exceptions hold only a path, which the report has already. */
  static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileSystemLoopException) {
      return "its symbolic links form a loop";
    }
    if (e instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    }
    return String.valueOf(
        e instanceof FileSystemException named ? named.getReason() : e.getMessage());
  }
}
