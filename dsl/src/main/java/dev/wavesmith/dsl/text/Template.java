package dev.wavesmith.dsl.text;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text of a {@code syntax} item or of a notation's row, split at its holes and brackets. */
final class Template {
  /** A piece of a template. */
  sealed interface Part {}

  record Text(String text) implements Part {}

  /** An optional part. */
  record Group(List<Part> parts) implements Part {}

  /**
   * A hole.
   *
   * @param name of a field; empty if the hole names bits, or only a notation
   * @param bits of the value that a notation writes, the lowest first; empty for all of them
   * @param word written when the field has {@code value}; empty unless the hole is a flag
   */
  record Hole(
      Span span,
      String name,
      @Nullable List<Integer> bits,
      List<String> styles,
      String word,
      long value)
      implements Part {}

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<text>[^<>{}]+)|<|>|\\{(?:(?<name>[\\w.]+)|\\[(?<bits>(?:\\d\\d?(?::\\d\\d?)?,?)*+)]|(?=:))"
              + "(?::(?<style>\\w[\\w ]*)|(?:=(?<value>\\d{1,9}))?\\?(?<word>[^<>{}]+))?}");

  private Template() {}

  static List<Part> parse(Expr.Text source) {
    List<Part> whole = new ArrayList<>();
    List<Part> current = whole;
    int opened = -1;
    Matcher token = TOKEN.matcher(source.text());
    for (int at = 0; at < source.text().length(); at = token.end()) {
      if (!token.region(at, source.text().length()).lookingAt()) {
        throw new CheckFailure(
            span(source, at, 1),
            "this hole cannot be read",
            "write {field}, {field:style}, {field?word} or {field=2?word}");
      } else if (token.group("text") != null) {
        // A string of the definitions cannot hold a double quote.
        current.add(new Text(token.group().replace('\'', '"')));
      } else if (token.group().startsWith("{")) {
        current.add(hole(token, span(source, at, token.end() - at)));
      } else if (token.group().equals("<") && opened < 0) {
        opened = at;
        current = new ArrayList<>();
      } else if (token.group().equals(">") && opened >= 0) {
        if (current.stream().noneMatch(Hole.class::isInstance)) {
          throw new CheckFailure(
              span(source, opened, token.end() - opened),
              "nothing decides whether this part is written",
              "put a hole in it, or remove its brackets");
        }
        whole.add(new Group(current));
        current = whole;
        opened = -1;
      } else {
        throw unbalanced(source, at);
      }
    }
    if (opened >= 0) {
      throw unbalanced(source, opened);
    }
    return whole;
  }

  private static CheckFailure unbalanced(Expr.Text source, int at) {
    return new CheckFailure(
        span(source, at, 1),
        "this bracket has no partner",
        "put an optional part between < and >; such parts do not nest");
  }

  private static Span span(Expr.Text source, int at, int length) {
    Span quoted = source.span();
    return new Span(quoted.file(), quoted.line(), quoted.column() + 1 + at, length);
  }

  private static Hole hole(Matcher token, Span span) {
    String styles = group(token, "style", "");
    return new Hole(
        span,
        group(token, "name", ""),
        token.group("bits") == null ? null : bits(token.group("bits")),
        styles.isEmpty() ? List.of() : List.of(styles.strip().split(" +", -1)),
        group(token, "word", ""),
        Long.parseLong(group(token, "value", "1")));
  }

  private static List<Integer> bits(String ranges) {
    List<Integer> bits = new ArrayList<>();
    for (String range : ranges.split(",", -1)) {
      String[] ends = range.split(":", -1);
      if (!range.isEmpty()) {
        for (int bit = Integer.parseInt(ends[0]);
            bit >= Integer.parseInt(ends[ends.length - 1]);
            bit--) {
          bits.add(0, bit);
        }
      }
    }
    return bits;
  }

  private static String group(Matcher token, String name, String otherwise) {
    return token.group(name) == null ? otherwise : token.group(name);
  }
}
