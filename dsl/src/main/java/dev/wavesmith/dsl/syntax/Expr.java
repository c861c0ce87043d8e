package dev.wavesmith.dsl.syntax;

import dev.wavesmith.dsl.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as written. A type is an expression too: it gives a width. */
public sealed interface Expr {
  Span span();

  /** An identifier. */
  record Name(Span span, String text) implements Expr {}

  /** An integer literal, which takes the width of its place. */
  record Int(Span span, long value) implements Expr {}

  /** A float literal, which is encoded at the width of its place. */
  record Real(Span span, double value) implements Expr {}

  /** A string literal. */
  record Text(Span span, String text) implements Expr {}

  /** A prefix operator. */
  record Unary(Span span, String operator, Expr operand) implements Expr {}

  /** An infix operator. */
  record Binary(Span span, String operator, Expr left, Expr right) implements Expr {}

  /** Some bits of a value. */
  record Slice(Span span, Expr value, Expr low, Expr count) implements Expr {}

  /** {@code condition ? ifTrue : ifFalse}. */
  record Choice(Span span, Expr condition, Expr ifTrue, Expr ifFalse) implements Expr {}

  /** Applies {@code step} to {@code total} once for each lane of the wave. */
  record Fold(Span span, Name lane, Name total, Expr first, Expr step) implements Expr {}

  /**
   * A call.
   *
   * @param member the field, in a call such as {@code image.type(descriptor)}
   */
  record Call(
      Span span, Name name, @Nullable Name member, List<Expr> widths, List<Argument> arguments)
      implements Expr {}

  /** A label names the parameter in a result, and the variable in a pattern. */
  record Argument(@Nullable Name label, Expr value) {}
}
