package dev.wavesmith.emulator.amber;

import java.util.ArrayList;
import java.util.List;

/** How far a value may be from the expected one: by an amount, or by a percentage of it. */
record Tolerance(double amount, boolean percent) {
  private static final int MOST_COMPONENTS = 4;

  /** Amber's allowance where a script states none. */
  static final Tolerance DEFAULT = new Tolerance(1e-6, true);

  /** Reads {@code TOLERANCE} with its values, if it is there. */
  static List<Tolerance> parse(Tokens tokens) {
    List<Tolerance> tolerances = new ArrayList<>();
    if (tokens.accept("TOLERANCE")) {
      do {
        String word = tokens.word("a tolerance");
        boolean percent = word.endsWith("%");
        double amount = Literals.real(percent ? word.substring(0, word.length() - 1) : word);
        tolerances.add(new Tolerance(amount, percent || tokens.accept("%")));
      } while (tolerances.size() < MOST_COMPONENTS && tokens.peek().matches("[\\d.].*"));
    }
    return tolerances;
  }

  /** A single tolerance serves every component. */
  static Tolerance ofComponent(List<Tolerance> given, int component, Tolerance otherwise) {
    return given.size() == 1
        ? given.get(0)
        : component < given.size() ? given.get(component) : otherwise;
  }

  boolean allows(double actual, double expected) {
    if (!Double.isFinite(actual) || !Double.isFinite(expected)) {
      return Double.compare(actual, expected) == 0;
    }
    return allowsDifference(actual - expected, expected);
  }

  boolean allowsDifference(double difference, double expected) {
    return Math.abs(difference) <= (percent ? amount / 100 * Math.abs(expected) : amount);
  }
}
