package dev.wavesmith.generator.audit.claim;

/** A claim cannot be written as a formula. */
public final class NoFormula extends RuntimeException {
  private static final long serialVersionUID = 1L;

  NoFormula(String why) {
    super(why);
  }
}
