package dev.wavesmith.emulator.isa;

import dev.wavesmith.CompileException;

/** Some bytes are not the code, or the code object, that they should be. */
public final class DecodeException extends CompileException {
  private static final long serialVersionUID = 1L;

  public DecodeException(String message) {
    super(message);
  }

  public DecodeException(String message, Throwable cause) {
    super(message, cause);
  }
}
