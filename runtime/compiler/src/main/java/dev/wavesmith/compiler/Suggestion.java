package dev.wavesmith.compiler;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Guesses what a mistyped name was meant to be. */
public final class Suggestion {
  private static final double LEAST_SIMILARITY = 0.45;

  private Suggestion() {}

  /** A question such as {@code "; did you mean 'run'?"}, or nothing if no name is close. */
  public static String forName(String typed, Collection<String> names) {
    String lowerCase = typed.toLowerCase(Locale.ROOT);
    return names.stream()
        .filter(name -> similarity(lowerCase, name) >= LEAST_SIMILARITY)
        .max(Comparator.comparingDouble(name -> similarity(lowerCase, name)))
        .map(name -> "; did you mean '" + name + "'?")
        .orElse("");
  }

  /** The share of their pairs of neighbouring characters that two words have in common. */
  private static double similarity(String first, String second) {
    List<String> unmatched = pairs(first);
    int all = unmatched.size() + pairs(second).size();
    return 2.0 * pairs(second).stream().filter(unmatched::remove).count() / all;
  }

  private static List<String> pairs(String word) {
    String padded = " " + word + " ";
    List<String> pairs = new ArrayList<>();
    for (int i = 2; i <= padded.length(); i++) {
      pairs.add(padded.substring(i - 2, i));
    }
    return pairs;
  }
}
