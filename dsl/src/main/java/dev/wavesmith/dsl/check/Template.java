package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.FormatChecker.Layout;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The template of a {@code syntax} item, checked against one format.
 *
 * <p>It is text with holes: {@code {field}}, {@code {field:style}}, {@code {field?word}} and {@code
 * {field=2?word}}. Angle brackets enclose an optional part.
 */
record Template(String suffix, Span span, List<Part> parts) {
  /** A piece of a template. */
  sealed interface Part {}

  record Text(String text) implements Part {}

  /** An optional part. */
  record Group(List<Part> parts) implements Part {}

  /**
   * A hole.
   *
   * @param field null for an operand that the format implies
   * @param word written when the field has {@code value}; empty unless the hole is a flag
   */
  record Hole(String name, Item.@Nullable Field field, String style, String word, long value)
      implements Part {
    boolean isRegister() {
      return field == null || field.kind() != null;
    }
  }

  static final Set<String> REGISTER_STYLES = Set.of("whole", "or_off");
  static final Set<String> NUMBER_STYLES = Set.of("signed", "hex", "label");

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<text>[^<>{}]+)|<|>|\\{(?<name>[\\w.]+)"
              + "(?::(?<style>\\w+)|(?:=(?<value>\\d{1,9}))?\\?(?<word>[^<>{}]+))?}");

  static Template parse(Item.Syntax item, Layout layout, Set<String> tables) {
    Expr.Text source = item.template();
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
        current.add(new Text(token.group()));
      } else if (token.group("name") != null) {
        current.add(hole(token, span(source, at, token.end() - at), layout, tables));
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
    return new Template(item.suffix(), source.span(), whole);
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

  private static Hole hole(Matcher token, Span span, Layout layout, Set<String> tables) {
    String name = token.group("name");
    List<String> known = new ArrayList<>();
    layout.rows(Item.Field.class).forEach(field -> known.add(field.name().text()));
    layout.rows(Item.Implied.class).forEach(implied -> known.add(implied.operand().text()));
    if (!known.contains(name)) {
      throw Declarations.unknown(new Name(span, name), "field of " + layout.name(), known);
    }
    Hole hole =
        new Hole(
            name,
            layout.rows(Item.Field.class).stream()
                .filter(field -> field.name().text().equals(name))
                .findFirst()
                .orElse(null),
            group(token, "style", ""),
            group(token, "word", ""),
            Long.parseLong(group(token, "value", "1")));
    List<String> styles = new ArrayList<>(hole.isRegister() ? REGISTER_STYLES : NUMBER_STYLES);
    styles.sort(null);
    if (!hole.isRegister()) {
      styles.addAll(tables);
    }
    if (!hole.style().isEmpty() && !styles.contains(hole.style())) {
      throw Declarations.unknown(
          new Name(span, hole.style()),
          hole.isRegister() ? "style of a register named" : "style or table",
          styles);
    } else if (!hole.word().isEmpty() && hole.isRegister()) {
      throw new CheckFailure(span, "a register cannot be a flag", "write {" + name + "}");
    }
    return hole;
  }

  private static String group(Matcher token, String name, String otherwise) {
    return token.group(name) == null ? otherwise : token.group(name);
  }
}
