package dev.wavesmith.dsl.diagnostic;

/** Ends a check that cannot go on because of an error that is reported elsewhere. */
public final class Consequence extends CheckFailure {
  private static final long serialVersionUID = 1L;

  public Consequence(Span span) {
    super(span, "this depends on a definition with an error", "correct that one");
  }
}
