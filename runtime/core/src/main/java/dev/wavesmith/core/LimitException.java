package dev.wavesmith.core;

/** The input passes one of the compiler's stated limits. */
public final class LimitException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public LimitException(String message) {
    super(message);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
