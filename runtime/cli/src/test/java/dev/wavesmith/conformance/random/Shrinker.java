package dev.wavesmith.conformance.random;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Cuts a failing random program down, by leaving out lines and blocks while it still fails. */
final class Shrinker {
  /** Ends a line without which the program's results would be undefined. */
  static final String KEEP = " // needed";

  private final Predicate<String> fails;
  private List<String> lines;

  private Shrinker(String text, Predicate<String> fails) {
    this.lines = text.lines().toList();
    this.fails = fails;
  }

  /** The predicate must be false for text that is not valid GLSL. */
  static String shrink(String text, Predicate<String> fails) {
    Shrinker shrinker = new Shrinker(text, fails);
    int before;
    do {
      before = shrinker.lines.size();
      for (int line = before - 1; line >= 0; line = Math.min(line, shrinker.lines.size()) - 1) {
        shrinker.cut(line);
      }
    } while (shrinker.lines.size() < before);
    return join(shrinker.lines);
  }

  private void cut(int first) {
    String line = lines.get(first);
    if (line.endsWith(KEEP) || line.matches("(//|#|layout\\(local|void main|  return| *}).*")) {
      return;
    }
    if (!line.endsWith("{")) {
      attempt(first, first, List.of());
      return;
    }
    String closing = " ".repeat(line.length() - line.stripLeading().length()) + "}";
    int last = first;
    while (!lines.get(last).startsWith(closing)) {
      last++;
    }
    // Without its condition, the body of an `if` is still defined.
    if (!attempt(first, last, List.of()) && line.strip().startsWith("if ")) {
      attempt(first, first, List.of(closing.replace('}', '{')));
    }
  }

  private boolean attempt(int first, int last, List<String> replacement) {
    List<String> candidate = new ArrayList<>(lines.subList(0, first));
    candidate.addAll(replacement);
    candidate.addAll(lines.subList(last + 1, lines.size()));
    boolean kept = fails.test(join(candidate));
    if (kept) {
      lines = candidate;
    }
    return kept;
  }

  private static String join(List<String> lines) {
    return String.join("\n", lines) + "\n";
  }
}
