package dev.wavesmith.emulator.amber;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cursor over the words of a script. A statement is a line, and those that backslashes join. */
final class Tokens {
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|#.*|[^\\s,#]+");
  private static final Pattern END = Pattern.compile("\\s*END\\s*(#.*)?");

  private final List<String> lines;
  private final Deque<String> words = new ArrayDeque<>();
  private int linesRead;

  Tokens(String text) {
    lines = text.lines().toList();
  }

  /** The number of the line that the cursor is on. */
  int line() {
    return Math.max(linesRead, 1);
  }

  /** Moves to the next statement, if there is one. The present one must be used up. */
  boolean nextStatement() {
    if (!words.isEmpty()) {
      throw new ScriptFailure("unexpected '" + words.getFirst() + "'");
    }
    boolean continued = false;
    while ((continued || words.isEmpty()) && linesRead < lines.size()) {
      Matcher matcher = WORD.matcher(lines.get(linesRead++));
      while (matcher.find() && !matcher.group().startsWith("#")) {
        words.add(matcher.group(1) != null ? matcher.group(1) : matcher.group());
      }
      continued = "\\".equals(words.peekLast());
      if (continued) {
        words.removeLast();
      }
    }
    return !words.isEmpty();
  }

  /** Moves to the next statement of a block; at its {@code END}, takes that and gives false. */
  boolean nextInBlock(String block) {
    if (!nextStatement()) {
      throw new ScriptFailure(block + " has no END");
    }
    return !accept("END");
  }

  /** The lines after this statement as they stand, up to an {@code END}. */
  String rawBlock(String block) {
    if (hasWord()) {
      throw new ScriptFailure("unexpected '" + words.getFirst() + "'");
    }
    for (int end = linesRead; end < lines.size(); end++) {
      if (END.matcher(lines.get(end)).matches()) {
        String text = String.join("\n", lines.subList(linesRead, end)) + "\n";
        linesRead = end + 1;
        return text;
      }
    }
    throw new ScriptFailure(block + " has no END");
  }

  boolean hasWord() {
    return !words.isEmpty();
  }

  /** The next word of the statement without taking it; empty at the end. */
  String peek() {
    return hasWord() ? words.getFirst() : "";
  }

  boolean accept(String keyword) {
    boolean found = keyword.equals(words.peekFirst());
    if (found) {
      words.removeFirst();
    }
    return found;
  }

  void expect(String keyword) {
    if (!accept(keyword)) {
      throw expected(keyword);
    }
  }

  String word(String what) {
    if (!hasWord()) {
      throw expected(what);
    }
    return words.removeFirst();
  }

  /** An integer that is not negative. */
  int count(String what) {
    String word = word(what);
    BigInteger value = Literals.integer(word);
    if (value.signum() < 0 || value.bitLength() >= Integer.SIZE) {
      throw new ScriptFailure(word + " is out of range for " + what);
    }
    return value.intValue();
  }

  int countAfter(String keyword) {
    expect(keyword);
    return count("a number after " + keyword);
  }

  double real(String what) {
    return Literals.real(word(what));
  }

  boolean onOrOff() {
    if (accept("off")) {
      return false;
    }
    if (accept("on")) {
      return true;
    }
    throw expected("on or off");
  }

  /** The constant whose name, in lower case, is the next word. */
  <E extends Enum<E>> E choice(E[] constants) {
    List<String> names = new ArrayList<>();
    for (E constant : constants) {
      String name = constant.name().toLowerCase(Locale.ROOT);
      if (accept(name)) {
        return constant;
      }
      names.add(name);
    }
    throw expected("one of " + String.join(", ", names));
  }

  ScriptFailure expected(String what) {
    return new ScriptFailure(
        "expected "
            + what
            + (hasWord() ? ", not '" + peek() + "'" : " before the end of the line"));
  }
}
