package dev.wavesmith.cli;

import org.jspecify.annotations.Nullable;

/** The words of the command line are wrong, whatever the files hold. */
final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UsageException(@Nullable String message) {
    super(message);
  }

  UsageException(@Nullable String message, Throwable cause) {
    super(message, cause);
  }
}
