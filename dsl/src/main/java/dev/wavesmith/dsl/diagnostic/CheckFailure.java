package dev.wavesmith.dsl.diagnostic;

/** Ends the check of one definition; {@link Diagnostics#attempt} records it and goes on. */
public class CheckFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private static final int MAX_CALLS = 3;

  private transient Diagnostic diagnostic;
  private int calls;

  public CheckFailure(Span span, String message, String fix) {
    super(message, null, false, false);
    diagnostic = new Diagnostic(span, message, fix);
  }

  public Diagnostic diagnostic() {
    return diagnostic;
  }

  /** Names a call whose widths led to the error; the innermost comes first. */
  public void calledAs(String instance, Span call) {
    if (calls++ < MAX_CALLS) {
      diagnostic =
          new Diagnostic(
              diagnostic.span(),
              diagnostic.message() + ", in " + instance + " called at " + call,
              diagnostic.fix());
    }
  }
}
