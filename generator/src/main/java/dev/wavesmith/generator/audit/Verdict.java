package dev.wavesmith.generator.audit;

import java.util.Locale;

/** What the audit found out, from best to worst. */
public enum Verdict {
  /** The solver showed that every obligation holds. */
  PROVED,
  /** The solver gave up, and no edge or random value breaks an obligation. */
  TESTED,
  /** The specification allows an error, and no edge or random value goes past its bound. */
  APPROXIMATE,
  /** There is no formula, and the definitions give a reason. */
  TRUSTED,
  /** There is a counterexample, or the claim is empty. */
  REFUTED;

  public Verdict worse(Verdict other) {
    return compareTo(other) >= 0 ? this : other;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
