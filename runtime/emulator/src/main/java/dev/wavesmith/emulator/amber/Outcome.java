package dev.wavesmith.emulator.amber;

/**
 * What became of a script.
 *
 * @param detail why it failed, or what is unsupported; empty for a pass
 */
public record Outcome(Verdict verdict, String detail) {
  /** A script passes only if all of it was honoured and every expectation held. */
  public enum Verdict {
    PASS,
    FAIL,
    UNSUPPORTED
  }
}
