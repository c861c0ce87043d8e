package dev.wavesmith.conformance.random;

import static dev.wavesmith.conformance.random.Expressions.binary;
import static dev.wavesmith.conformance.random.Expressions.call;

import java.util.List;
import java.util.stream.Stream;

/**
 * Random float expressions whose bits are fixed, but for the sign of a zero. Each value keeps to a
 * {@link Range}, so none is a denormal, an infinity or a NaN.
 */
final class Floats {
  /** Multiples of 2 to the {@code -fraction}, of a size up to 2 to the {@code whole}. */
  private record Range(int fraction, int whole) {
    Range less(int fractionBits, int wholeBits) {
      return new Range(fraction - fractionBits, whole - wholeBits);
    }

    Range within(Range other) {
      return new Range(Math.min(fraction, other.fraction), Math.min(whole, other.whole));
    }

    /** The part of it in which every value has at most so many significant bits. */
    Range exactIn(int bits) {
      int excess = Math.max(0, fraction + whole - bits);
      int fromFraction = Math.max(Math.min(fraction, excess / 2), excess - whole);
      return less(fromFraction, excess - fromFraction);
    }
  }

  /**
   * What an expression is to be.
   *
   * @param exact nothing in it may round, so that fusing or regrouping changes nothing
   */
  private record Goal(Type type, Range range, Spread spread, boolean exact) {
    Goal in(Range other) {
      return new Goal(type, other, spread, exact);
    }

    Goal of(Type other) {
      Range held = range.within(widest(other));
      return new Goal(other, exact ? held.exactIn(precision(other)) : held, spread, exact);
    }
  }

  private final Dice dice;
  private final List<Variable> visible;
  private final Expressions expressions;

  Floats(Dice dice, List<Variable> visible, Expressions expressions) {
    this.dice = dice;
    this.visible = visible;
    this.expressions = expressions;
  }

  private static int precision(Type type) {
    return type.bits() == 16 ? 11 : type.bits() == 32 ? 24 : 53;
  }

  /** What variables hold. It fits a signed integer of the same width. */
  private static Range stored(Type type) {
    int bits = type.bits() == 16 ? 6 : precision(type);
    return new Range(bits, bits);
  }

  private static Range widest(Type type) {
    int bits = type.bits() == 16 ? 14 : 4 * precision(type);
    return new Range(bits, bits);
  }

  Type scalarType() {
    return Type.floats(dice.of(List.of(16, 16, 32, 32, 32, 64)));
  }

  /** May stand anywhere. */
  String exact(Type type, Spread spread, int depth) {
    return value(new Goal(type, stored(type).exactIn(precision(type)), spread, true), depth);
  }

  /** The same, and so small that a sum over any wave is exact. */
  String addend(Type type, Spread spread) {
    Range range = stored(type).less(0, 6).exactIn(precision(type) - 6);
    return value(new Goal(type, range, spread, true), 1);
  }

  /** Must be assigned to a {@code precise} variable, which is read through {@link #storable}. */
  String rounded(Type type, Spread spread) {
    return value(new Goal(type, widest(type), spread, false), dice.between(1, 3));
  }

  static String storable(String rounded, Type type) {
    return narrowed(rounded, type, widest(type), stored(type));
  }

  private static String narrowed(String value, Type type, Range from, Range to) {
    String result = value;
    if (from.whole() > to.whole()) {
      double limit = Math.scalb(1.0, to.whole());
      result = call("clamp", result, literal(type, -limit), literal(type, limit));
    }
    if (from.fraction() > to.fraction()) {
      result = scaled(call("floor", scaled(result, type, to.fraction())), type, -to.fraction());
    }
    return result;
  }

  private static String scaled(String value, Type type, int exponent) {
    return exponent == 0 ? value : binary(value, "*", literal(type, Math.scalb(1.0, exponent)));
  }

  private static String literal(Type type, double value) {
    return type + "(" + value + "lf)";
  }

  private String value(Goal goal, int depth) {
    if (depth <= 0 || goal.range().whole() == 0) {
      return leaf(goal);
    }
    int next = depth - 1;
    Goal half = goal.in(goal.range().less(0, 1));
    return switch (dice.below(20)) {
      case 0, 1, 2 -> binary(value(half, next), dice.of("+", "-"), value(half, next));
      case 3, 4, 5 -> "(" + factors(goal, next, " * ") + ")";
      case 6, 7, 8 ->
          goal.exact() && dice.percent(40)
              ? call("fma", factors(half, next, ", "), value(half, next))
              : binary(factors(half, next, " * "), dice.of("+", "-"), value(half, next));
      case 9, 10 -> "(" + call(dice.of("-", "abs", "-abs"), value(goal, next)) + ")";
      case 11, 12 -> bound(goal, next);
      case 13 -> call(dice.of("floor", "ceil", "trunc", "roundEven", "sign"), value(goal, next));
      case 14 -> exponentOrFraction(goal, next);
      case 15 -> select(goal, next);
      case 16, 17 -> converted(goal, next);
      default -> acrossComponents(goal, next);
    };
  }

  private String factors(Goal goal, int depth, String separator) {
    Range range = goal.range();
    Range first = new Range(share(range.fraction()), share(range.whole()));
    return value(goal.in(first), depth)
        + separator
        + value(goal.in(range.less(first.fraction(), first.whole())), depth);
  }

  private int share(int bits) {
    return dice.between(bits / 3, bits - bits / 3);
  }

  private String bound(Goal goal, int depth) {
    String value = value(goal, depth);
    return switch (dice.below(5)) {
      case 0 -> call("clamp", value, literal(goal.type(), 0), literal(goal.type(), 1));
      case 1 -> call("step", value(goal, 0), value);
      case 2 ->
          call(dice.of("min", "max"), call(dice.of("min", "max"), value, leaf(goal)), leaf(goal));
      default -> call(dice.of("min", "max"), value, value(goal, depth));
    };
  }

  private String exponentOrFraction(Goal goal, int depth) {
    Range range = goal.range();
    if (dice.percent(50)) {
      // With more bits, the fraction of a small negative value would round.
      Range fine = new Range(precision(goal.type()) - 1, range.whole());
      return call("fract", value(goal.in(range.within(fine)), depth));
    }
    int down = dice.between(0, Math.min(range.fraction(), 4));
    int up = dice.between(0, Math.min(range.whole(), 4));
    String exponent =
        "%s(int%s - %d)"
            .formatted(
                Type.INT.withLength(goal.type().length()),
                expressions.below(down + up + 1, goal.spread()),
                down);
    return call("ldexp", value(goal.in(range.less(down, up)), depth), exponent);
  }

  private String select(Goal goal, int depth) {
    String yes = value(goal, depth);
    String no = value(goal, depth);
    return dice.percent(50)
        ? "(%s ? %s : %s)".formatted(expressions.of(Type.BOOL, goal.spread(), 0), yes, no)
        : call(
            "mix",
            no,
            yes,
            goal.type().length() > 1
                ? call(dice.of("lessThan", "notEqual"), leaf(goal), leaf(goal))
                : binary(leaf(goal), dice.of("<", ">=", "!="), leaf(goal)));
  }

  private String converted(Goal goal, int depth) {
    Type type = goal.type();
    Type from = scalarType().withLength(type.length());
    if (!goal.exact() && from.bits() < type.bits()) {
      // `precise` does not mark conversions, so a driver may drop one that is undone at once.
      return type + "(" + factors(goal.of(from), depth, " * ") + ")";
    }
    // Some drivers round twice on the way from a double to a half.
    boolean roundsTwice = from.bits() == 64 && type.bits() == 16;
    Goal source = roundsTwice ? goal.in(goal.range().exactIn(precision(type))) : goal;
    return type + "(" + value(source.of(from), depth) + ")";
  }

  private String acrossComponents(Goal goal, int depth) {
    Type type = goal.type();
    if (type.length() > 1) {
      return call(
          type.toString(),
          Stream.generate(() -> value(goal.of(type.scalar()), depth))
              .limit(type.length())
              .toArray(String[]::new));
    }
    if (!goal.exact()) {
      // glslang does not carry `precise` through the choice of a component.
      return "(" + factors(goal, depth, " * ") + ")";
    }
    Goal vector = goal.of(type.withLength(dice.between(2, 4)));
    if (goal.range().whole() >= 2) {
      return call("dot", factors(vector.in(vector.range().less(0, 2)), depth, ", "));
    }
    return value(vector, depth) + "[" + dice.below(2) + "]";
  }

  private String leaf(Goal goal) {
    Type type = goal.type();
    List<Variable> fitting =
        visible.stream()
            .filter(v -> v.type().scalar().equals(type.scalar()))
            .filter(v -> v.spread().compareTo(goal.spread()) <= 0)
            .toList();
    Range range = goal.range().within(stored(type));
    if (range.fraction() + range.whole() == 0 || dice.percent(20)) {
      return constant(type, range);
    }
    if (fitting.isEmpty() || dice.percent(25)) {
      return fromInteger(goal.in(range));
    }
    Variable variable = dice.of(fitting);
    String value = expressions.place(variable, goal.spread());
    if (!variable.type().equals(type)) {
      int length = variable.type().length();
      value = type + "(" + value + (length > 1 ? "[" + dice.below(length) + "])" : ")");
    }
    return narrowed(value, type, stored(type), range);
  }

  /** Often a small power of two, which instructions have in themselves or as a modifier. */
  private String constant(Type type, Range range) {
    int bits = Math.min(range.fraction() + range.whole(), precision(type));
    double size =
        bits == 0 || dice.percent(50)
            ? Math.scalb(
                1.0, dice.between(-Math.min(range.fraction(), 1), Math.min(range.whole(), 2)))
            : Math.scalb((double) dice.bits(bits), -Math.min(range.fraction(), bits));
    return literal(type, dice.percent(30) ? -size : size);
  }

  private String fromInteger(Goal goal) {
    Type from = expressions.scalarType().withLength(goal.type().length());
    int available = from.bits() - (from.signed() ? 1 : 0);
    int bits = Math.min(available, goal.range().fraction() + goal.range().whole());
    String integer = expressions.of(from, goal.spread(), 0);
    if (bits < available) {
      integer =
          dice.percent(50)
              ? binary(integer, ">>", Integer.toString(available - bits))
              : binary(integer, "&", from.literal((1L << bits) - 1));
    }
    int shift = Math.min(goal.range().fraction(), Math.max(bits - goal.range().whole(), bits / 2));
    return scaled(goal.type() + "(" + integer + ")", goal.type(), -shift);
  }

  /** An integer of the same width and length, from a value that a variable could hold. */
  static String truncated(String value, Type integer) {
    return integer + "(" + (integer.signed() ? value : call("abs", value)) + ")";
  }
}
