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

  /** No encoding has the bits at a dword of the code. */
  public static DecodeException noInstruction(int[] code, int start, String processor) {
    return new DecodeException(
        "the dword 0x%08x at offset 0x%x starts no instruction that the definitions of %s have"
            .formatted(code[start], start * Integer.BYTES, processor));
  }

  /** The instruction at a dword has a known encoding, and something else is wrong with it. */
  public static DecodeException invalid(String mnemonic, int start, String problem) {
    return new DecodeException(
        "%s at offset 0x%x is invalid: %s".formatted(mnemonic, start * Integer.BYTES, problem));
  }
}
