package dev.wavesmith.dsl.diagnostic;

/** Ends the check of one definition; {@link Diagnostics#attempt} records it and goes on. */
public class CheckFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Diagnostic diagnostic;

  public CheckFailure(Span span, String message, String fix) {
    super(message, null, false, false);
    diagnostic = new Diagnostic(span, message, fix);
  }

  public Diagnostic diagnostic() {
    return diagnostic;
  }
}
