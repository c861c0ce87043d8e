package dev.wavesmith;

/** The input is valid, but uses something that Wavesmith lacks. The message names it. */
public final class UnsupportedFeatureException extends CompileException {
  private static final long serialVersionUID = 1L;

  public UnsupportedFeatureException(String message) {
    super(message);
  }

  public UnsupportedFeatureException(String message, Throwable cause) {
    super(message, cause);
  }
}
