package dev.wavesmith.compiler.nir.text;

import dev.wavesmith.CompileException;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tokens of a text, a line at a time. Comments start with two slashes. */
final class Tokens {
  private static final Pattern TOKEN =
      Pattern.compile("//.*|\"[^\"]*+\"|[%@]?[\\w.+-]++|[^\\s\\x{FEFF}]");
  private static final Pattern NUMBER = Pattern.compile("[0-9]{1,10}");
  private static final int LONGEST_QUOTE = 40;

  private final Iterator<String> lines;
  private final Matcher matcher = TOKEN.matcher("");
  private int line;

  /** Empty at the end of a line. */
  private String token = "";

  Tokens(String text) {
    lines = text.lines().iterator();
  }

  /** Goes to the next line that has a token, after checking that this one has none left. */
  boolean nextLine() {
    if (!token.isEmpty()) {
      throw expected("the end of the line");
    }
    while (token.isEmpty() && lines.hasNext()) {
      line++;
      matcher.reset(lines.next());
      take();
    }
    return !token.isEmpty();
  }

  int line() {
    return line;
  }

  String peek() {
    return token;
  }

  String take() {
    String taken = token;
    token = matcher.find() && !matcher.group().startsWith("//") ? matcher.group() : "";
    if (token.isEmpty()) {
      matcher.reset("");
    }
    return taken;
  }

  boolean accept(String wanted) {
    boolean found = token.equals(wanted);
    if (found) {
      take();
    }
    return found;
  }

  void expect(String wanted) {
    if (!accept(wanted)) {
      throw expected("'" + wanted + "'");
    }
  }

  /** A token with a first character, such as the % of a value. */
  String name(char first, String what) {
    if (token.length() < 2 || token.charAt(0) != first) {
      throw expected(what);
    }
    return take();
  }

  int number(int least, int most) {
    if (!NUMBER.matcher(token).matches()
        || Long.parseLong(token) < least
        || Long.parseLong(token) > most) {
      throw expected(
          least == most ? "the number " + least : "a number from " + least + " to " + most);
    }
    return Integer.parseInt(take());
  }

  /** The index of the next token among some names. */
  int oneOf(List<String> names) {
    if (!names.contains(token)) {
      throw expected("one of " + String.join(", ", names));
    }
    return names.indexOf(take());
  }

  <E extends Enum<E>> E oneOf(E[] members) {
    return members[oneOf(Stream.of(members).map(Spelling::of).toList())];
  }

  CompileException expected(String what) {
    String shown =
        token.length() > LONGEST_QUOTE ? token.substring(0, LONGEST_QUOTE) + "..." : token;
    return error(
        "expected "
            + what
            + ", found "
            + (token.isEmpty() ? "the end of the line" : "'" + shown + "'"));
  }

  CompileException error(String message) {
    return errorAt(line, message);
  }

  static CompileException errorAt(int line, String message) {
    return new CompileException("line " + Math.max(1, line) + ": " + message);
  }
}
