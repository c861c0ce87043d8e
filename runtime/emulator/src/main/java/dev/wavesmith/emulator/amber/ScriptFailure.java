package dev.wavesmith.emulator.amber;

/** The script is malformed, or one of its expectations does not hold. */
final class ScriptFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ScriptFailure(String message) {
    super(message);
  }
}
