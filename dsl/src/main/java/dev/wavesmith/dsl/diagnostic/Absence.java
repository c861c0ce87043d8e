package dev.wavesmith.dsl.diagnostic;

import java.util.Collection;
import java.util.function.Supplier;

/** Something is missing. That goes unreported where it may be in text that could not be read. */
public class Absence extends CheckFailure {
  private static final long serialVersionUID = 1L;

  private final String missing;

  /** {@code missing} is the name that was not found, or empty if the thing has no one name. */
  public Absence(Span span, String missing, String message, String fix) {
    this(span, missing, message, () -> fix);
  }

  private Absence(Span span, String missing, String message, Supplier<String> fix) {
    super(span, message, fix);
    this.missing = missing;
  }

  /** A name is none of the known ones. */
  public static Absence of(Span span, String name, String what, Collection<String> known) {
    return new Absence(
        span,
        name,
        "there is no " + what + " '" + name + "'",
        () -> Diagnostics.didYouMean(name, known, "define it, or check its spelling"));
  }

  String missing() {
    return missing;
  }
}
