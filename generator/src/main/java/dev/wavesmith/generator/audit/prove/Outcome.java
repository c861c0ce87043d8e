package dev.wavesmith.generator.audit.prove;

import dev.wavesmith.generator.audit.Verdict;

/** The verdict on an obligation, with its counterexample or what was tested. */
public record Outcome(Verdict verdict, String detail) {
  public static final Outcome PROVED = new Outcome(Verdict.PROVED, "");

  public Outcome worse(Outcome other) {
    return verdict.worse(other.verdict) == verdict ? this : other;
  }
}
