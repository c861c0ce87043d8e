package dev.wavesmith.dsl.diagnostic;

import java.util.function.Supplier;

/** Ends the check of one definition; {@link Diagnostics#attempt} records it and goes on. */
public class CheckFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private static final int MAX_CALLS = 3;

  final transient Span span;
  private final transient Supplier<String> fix;
  private String message;
  private int calls;

  public CheckFailure(Span span, String message, String fix) {
    this(span, message, () -> fix);
  }

  /** For a fix that takes long to find. Most failures repeat another, and are never shown. */
  CheckFailure(Span span, String message, Supplier<String> fix) {
    super(message, null, false, false);
    this.span = span;
    this.message = message;
    this.fix = fix;
  }

  public Diagnostic diagnostic() {
    return new Diagnostic(span, message, fix.get());
  }

  /** Names a call whose widths led to the error; the innermost comes first. */
  public void calledAs(String instance, Span call) {
    if (calls++ < MAX_CALLS) {
      message += ", in " + instance + " called at " + call;
    }
  }
}
