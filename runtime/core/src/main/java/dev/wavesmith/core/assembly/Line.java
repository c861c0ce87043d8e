package dev.wavesmith.core.assembly;

import java.util.Map;

/**
 * A place in one line of assembly. Reading may try one thing after another, so a failure is not
 * thrown: the line keeps the complaint that got furthest.
 */
public final class Line {
  private static final int MAX_NESTING = 64;
  private static final int TIGHTEST = 3;
  private static final boolean[] IN_WORD = new boolean[128];

  static {
    for (char c = 0; c < IN_WORD.length; c++) {
      IN_WORD[c] = isLetter(c) || isDigit(c);
    }
  }

  private final String text;
  private final char[] chars;
  private final Map<String, Long> symbols;
  int at;
  private int nesting;
  private long number;
  private int progress = -1;
  private int errorAt;
  private String error = "";
  private String subject = "";

  /** {@code text} has no comments; {@code symbols} are the numbers that have a name. */
  public Line(String text, Map<String, Long> symbols) {
    this.text = text;
    chars = text.toCharArray();
    this.symbols = symbols;
  }

  /** The next character that is no space, or 0 at the end. */
  public char peek() {
    char next = charAt(at);
    return next > ' ' ? next : skipSpaces();
  }

  private char skipSpaces() {
    while (at < chars.length && chars[at] <= ' ') {
      at++;
    }
    return charAt(at);
  }

  char charAt(int index) {
    return index < chars.length ? chars[index] : 0;
  }

  /** The index of the next character that is no space. */
  public int position() {
    peek();
    return at;
  }

  public void moveTo(int position) {
    at = position;
  }

  public boolean take(char expected) {
    boolean isThere = peek() == expected;
    at += isThere ? 1 : 0;
    return isThere;
  }

  public boolean expect(char expected) {
    return take(expected) || fail("expected '%s'", String.valueOf(expected));
  }

  public boolean expectEnd() {
    return peek() == 0 || fail("this does not belong here", "");
  }

  /** Takes the start of a call such as {@code abs(}. */
  boolean takeCall(String function) {
    int start = position();
    if (charAt(start) == function.charAt(0) && text.startsWith(function, start)) {
      at += function.length();
      if (take('(')) {
        return true;
      }
    }
    at = start;
    return false;
  }

  /** Whether a word and an opening bracket come next. */
  boolean isAtCall() {
    int start = position();
    while (isLetter(charAt(at))) {
      at++;
    }
    boolean isCall = at > start && peek() == '(';
    at = start;
    return isCall;
  }

  boolean isAt(String prefix) {
    return text.startsWith(prefix, position());
  }

  static boolean isLetter(char c) {
    return (char) ((c | ' ') - 'a') < 26 || c == '_';
  }

  static boolean isDigit(char c) {
    return (char) (c - '0') < 10;
  }

  static boolean isInWord(char c) {
    return c < IN_WORD.length && IN_WORD[c];
  }

  /** Whether the place is between two characters of one word. */
  boolean splitsWord() {
    return at > 0 && isInWord(charAt(at - 1)) && isInWord(charAt(at));
  }

  /** Takes a name; it is empty if none starts here. */
  public String name() {
    int start = position();
    int end = start;
    while (end < chars.length && (isInWord(chars[end]) || chars[end] == '.' || chars[end] == '$')) {
      end++;
    }
    at = isDigit(charAt(start)) ? start : end;
    return text.substring(start, at);
  }

  String slice(int start, int end) {
    return text.substring(start, end);
  }

  boolean isSymbol(String name) {
    return symbols.containsKey(name);
  }

  /** Takes a number with a point or an exponent; NaN if none starts here. */
  double real() {
    int start = position();
    int end = digitsEnd(start);
    int whole = end;
    if (charAt(end) == '.' && (end > start || isDigit(charAt(end + 1)))) {
      end = digitsEnd(end + 1);
    }
    if (end > start && (charAt(end) | ' ') == 'e') {
      int first = end + (charAt(end + 1) == '-' || charAt(end + 1) == '+' ? 2 : 1);
      end = isDigit(charAt(first)) ? digitsEnd(first) : end;
    }
    if (end == whole) {
      return Double.NaN;
    }
    at = end;
    return Double.parseDouble(text.substring(start, end));
  }

  int digitsEnd(int start) {
    int end = start;
    while (isDigit(charAt(end))) {
      end++;
    }
    return end;
  }

  /** The value of the last expression. */
  public long number() {
    return number;
  }

  /** Takes an integer expression. As in LLVM, the bitwise operators bind tighter than a sum. */
  public boolean expression() {
    return operations(1);
  }

  private boolean operations(int loosest) {
    if (!term()) {
      return false;
    }
    for (int binding = binding(peek()); binding >= loosest; binding = binding(peek())) {
      long left = number;
      char operator = peek();
      int place = at;
      at += operator == '<' || operator == '>' ? 2 : 1;
      if (!operations(binding + 1)) {
        return false;
      } else if (number == 0 && (operator == '/' || operator == '%')) {
        return failAt(place, "this divides by zero", "");
      }
      number = apply(operator, left, number);
    }
    return true;
  }

  private int binding(char operator) {
    return switch (operator) {
      case '+', '-' -> 1;
      case '|', '&', '^' -> 2;
      case '*', '/', '%' -> TIGHTEST;
      case '<', '>' -> charAt(at + 1) == operator ? TIGHTEST : 0;
      default -> 0;
    };
  }

  private static long apply(char operator, long a, long b) {
    return switch (operator) {
      case '+' -> a + b;
      case '-' -> a - b;
      case '|' -> a | b;
      case '&' -> a & b;
      case '^' -> a ^ b;
      case '*' -> a * b;
      case '/' -> a / b;
      case '%' -> a % b;
      case '<' -> a << b;
      default -> a >>> b;
    };
  }

  /** Takes an expression that has no operator between two operands, outside brackets. */
  boolean term() {
    char first = peek();
    if (first == '-' || first == '~' || first == '+' || first == '(') {
      if (nesting == MAX_NESTING) {
        return fail("this expression nests too deeply", "");
      }
      at++;
      nesting++;
      boolean isRead = first == '(' ? expression() && expect(')') : term();
      nesting--;
      number = first == '-' ? -number : first == '~' ? ~number : number;
      return isRead;
    } else if (isDigit(first)) {
      return digits();
    }
    int start = at;
    String name = name();
    Long value = symbols.get(name);
    if (value == null) {
      at = start;
      return fail(name.isEmpty() ? "expected a number" : "'%s' is not a number", name);
    }
    number = value;
    return true;
  }

  private boolean digits() {
    int start = at;
    int radix = 10;
    if (charAt(at) == '0') {
      int letter = charAt(at + 1) | ' ';
      radix = letter == 'x' ? 16 : letter == 'b' ? 2 : 8;
      at += radix == 8 ? 0 : 2;
    }
    int first = at;
    while (isInWord(charAt(at))) {
      at++;
    }
    try {
      number = Long.parseUnsignedLong(text, first, at, radix);
      return true;
    } catch (NumberFormatException e) {
      return failAt(start, "this is no number of up to 64 bits", "");
    }
  }

  /** Complains about what comes next; {@code %s} in the message is the subject. Returns false. */
  public boolean fail(String message, String about) {
    return failAt(position(), message, about);
  }

  /** Complains about something that has been read. Returns false. */
  public boolean failAt(int position, String message, String about) {
    // Of two complaints about one place, the one that understood more of it is better.
    int reached = 2 * position() + (position < at ? 1 : 0);
    if (reached > progress) {
      progress = reached;
      errorAt = position;
      error = message;
      subject = about;
    }
    return false;
  }

  /** Like {@link #fail}, but in place of any other complaint about what comes next. */
  boolean overrule(String message, String about) {
    progress -= progress == 2 * position() ? 1 : 0;
    return fail(message, about);
  }

  public String error() {
    return error.replace("%s", subject);
  }

  /** Counts from 1. */
  public int errorColumn() {
    return errorAt + 1;
  }
}
