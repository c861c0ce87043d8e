package dev.wavesmith.generator.audit;

import dev.wavesmith.dsl.model.Model;

/** Proves the rules of a model from its meanings. */
public final class Audit {
  private Audit() {}

  /** A full audit. */
  public static AuditReport run(Model model) {
    throw new UnsupportedOperationException("nothing can prove " + model.hash() + " yet");
  }
}
