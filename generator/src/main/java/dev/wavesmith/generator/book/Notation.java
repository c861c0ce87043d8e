package dev.wavesmith.generator.book;

import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.syntax.Statement;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes definitions in their own language, with the holes of each {@code each} filled in. */
final class Notation {
  /** Infix operators, from the loosest to the tightest. */
  private static final List<List<String>> LEVELS =
      List.of(
          List.of("||"),
          List.of("&&"),
          List.of("==", "!=", "<", "<=", ">", ">="),
          List.of("|"),
          List.of("^"),
          List.of("&"),
          List.of("<<", ">>"),
          List.of("+", "-"),
          List.of("*", "/", "%"));

  private static final int CHOICE = -1;
  private static final int COMPARISON = 2;
  private static final int SUM = 7;
  private static final int PREFIX = LEVELS.size();
  private static final int LARGEST_DECIMAL = 4096;

  private Notation() {}

  static String of(Expr expr) {
    if (expr instanceof Expr.Name name) {
      return name.text();
    } else if (expr instanceof Expr.Int number) {
      long value = number.value();
      return value >= 0 && value <= LARGEST_DECIMAL && value != 0xff
          ? Long.toString(value)
          : "0x" + Long.toHexString(value);
    } else if (expr instanceof Expr.Real real) {
      return BigDecimal.valueOf(real.value()).toPlainString().replaceFirst("^\\d+$", "$0.0");
    } else if (expr instanceof Expr.Text text) {
      return '"' + text.text() + '"';
    } else if (expr instanceof Expr.Unary unary) {
      return unary.operator() + within(unary.operand(), PREFIX);
    } else if (expr instanceof Expr.Binary binary) {
      return binary(binary);
    } else if (expr instanceof Expr.Slice slice) {
      return within(slice.value(), PREFIX + 1) + "[" + bits(slice) + "]";
    } else if (expr instanceof Expr.Choice choice) {
      return within(choice.condition(), 0)
          + " ? "
          + within(choice.ifTrue(), 0)
          + " : "
          + of(choice.ifFalse());
    } else if (expr instanceof Expr.Fold fold) {
      return "fold %s, %s = %s: (%s)"
          .formatted(of(fold.lane()), of(fold.total()), of(fold.first()), of(fold.step()));
    }
    Expr.Call call = (Expr.Call) expr;
    return of(call.name())
        + (call.member() == null ? "" : "." + of(call.member()))
        + optional("<", call.widths(), Notation::type, ">")
        + "("
        + list(
            call.arguments(), a -> (a.label() == null ? "" : of(a.label()) + ": ") + of(a.value()))
        + ")";
  }

  /** Shifts and bitwise operators rank otherwise in C, so they get brackets where they mix. */
  private static String binary(Expr.Binary binary) {
    int level = level(binary);
    int clear =
        level >= COMPARISON && level < SUM ? (level == COMPARISON ? SUM : PREFIX) : level + 1;
    int left = level(binary.left()) == level ? level : clear;
    return within(binary.left(), left)
        + " "
        + binary.operator()
        + " "
        + within(binary.right(), clear);
  }

  /** The reader turns each way to write a slice into a low bit and a count. */
  private static String bits(Expr.Slice slice) {
    if (!slice.count().span().equals(slice.span())) {
      return of(slice.low()) + " +: " + of(slice.count());
    }
    return slice.count() instanceof Expr.Binary sum && sum.left() instanceof Expr.Binary difference
        ? within(difference.left(), 0) + ":" + of(slice.low())
        : of(slice.low());
  }

  private static int level(Expr expr) {
    for (int level = 0; expr instanceof Expr.Binary binary && level < LEVELS.size(); level++) {
      if (LEVELS.get(level).contains(binary.operator())) {
        return level;
      }
    }
    return expr instanceof Expr.Choice ? CHOICE : expr instanceof Expr.Unary ? PREFIX : PREFIX + 1;
  }

  private static String within(Expr expr, int level) {
    return level(expr) < level ? "(" + of(expr) + ")" : of(expr);
  }

  private static String type(Expr type) {
    return type instanceof Expr.Name || type instanceof Expr.Int ? of(type) : "(" + of(type) + ")";
  }

  /** A body: one expression, or else a statement a line. */
  static String of(List<Statement> body) {
    return body.size() == 1 && body.get(0) instanceof Statement.Return only
        ? of(only.value())
        : statements(body).stripTrailing();
  }

  private static String statements(List<Statement> body) {
    return body.stream().map(statement -> of(statement) + "\n").collect(Collectors.joining());
  }

  private static String block(List<Statement> body) {
    return "{\n" + statements(body).indent(2) + "}";
  }

  private static String of(Statement statement) {
    if (statement instanceof Statement.Let let) {
      return "let " + list(let.names(), Notation::of) + " = " + of(let.value());
    } else if (statement instanceof Statement.Assign assign) {
      return of(assign.name()) + " = " + of(assign.value());
    } else if (statement instanceof Statement.If branch) {
      return "if "
          + of(branch.condition())
          + " "
          + block(branch.then())
          + (branch.otherwise().isEmpty() ? "" : " else " + block(branch.otherwise()));
    } else if (statement instanceof Statement.While loop) {
      return "while " + of(loop.condition()) + " " + block(loop.body());
    } else if (statement instanceof Statement.Return result) {
      return "return " + of(result.value());
    }
    return of(((Statement.Perform) statement).call());
  }

  static String generics(List<Item.Generic> generics) {
    return list(
        generics,
        g ->
            of(g.name())
                + ": "
                + g.choices().stream().map(Notation::type).collect(Collectors.joining(" | ")));
  }

  /** The name, operands and results. */
  static String head(Item.Callable item) {
    List<Item.Parameter> results = item.results();
    return of(item.name())
        + (item.generics().isEmpty() ? "" : "<" + generics(item.generics()) + ">")
        + "("
        + list(item.parameters(), Notation::parameter)
        + ")"
        + (results.size() == 1
            ? " -> " + qualified(results.get(0))
            : optional(" -> (", results, Notation::parameter, ")"));
  }

  private static String parameter(Item.Parameter parameter) {
    return of(parameter.name())
        + ": "
        + qualified(parameter)
        + (parameter.fallback() == null ? "" : " = " + of(parameter.fallback()));
  }

  private static String qualified(Item.Parameter parameter) {
    return (parameter.qualifier() + " " + type(parameter.type())).strip();
  }

  static <T> String list(List<T> items, Function<T, String> text) {
    return items.stream().map(text).collect(Collectors.joining(", "));
  }

  private static <T> String optional(
      String open, List<T> items, Function<T, String> text, String close) {
    return items.isEmpty() ? "" : open + list(items, text) + close;
  }
}
