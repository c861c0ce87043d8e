package dev.wavesmith;

/** The input is valid, but uses something that Wavesmith lacks. The message names it. */
public final class UnsupportedFeatureException extends CompileException {
  private static final long serialVersionUID = 1L;

  /** For what no one instruction asks for. */
  public UnsupportedFeatureException(String message) {
    super(message);
  }

  /** For what another exception reported. */
  public UnsupportedFeatureException(String message, Throwable cause) {
    super(message, cause);
  }

  /** For what one instruction asks for. */
  public UnsupportedFeatureException(Place place, String message) {
    super(place, message);
  }
}
