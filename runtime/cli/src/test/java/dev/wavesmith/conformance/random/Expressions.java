package dev.wavesmith.conformance.random;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random expressions without side effects, whose value is defined for all inputs. */
final class Expressions {
  private static final String COMPONENTS = "xyzw";

  private final Dice dice;
  private final List<Variable> visible;
  private final List<Integer> widths;
  private final int floatPercent;
  private final Floats floats;

  /** Reads from {@code visible} as it is at each call. New integers have one of the widths. */
  Expressions(Dice dice, List<Variable> visible, List<Integer> widths, int floatPercent) {
    this.dice = dice;
    this.visible = visible;
    this.widths = widths;
    this.floatPercent = floatPercent;
    floats = new Floats(dice, visible, this);
  }

  Floats floats() {
    return floats;
  }

  /** Whether to take a float this time. Many programs have none. */
  boolean picksFloat() {
    return dice.percent(floatPercent);
  }

  Type numberType() {
    return picksFloat() ? floats.scalarType() : scalarType();
  }

  Type scalarType() {
    return new Type(dice.of(widths), dice.percent(45), 1);
  }

  Type anyType() {
    return dice.percent(14)
        ? Type.BOOL
        : numberType().withLength(dice.percent(15) ? dice.between(2, 4) : 1);
  }

  String of(Type type, Spread spread) {
    return of(type, spread, dice.between(1, 3));
  }

  String of(Type type, Spread spread, int depth) {
    if (type.floating()) {
      return floats.exact(type, spread, depth);
    }
    if (type.isBool() && (depth > 0 || dice.percent(60))) {
      return condition(spread, depth - 1);
    }
    return depth <= 0 ? leaf(type, spread) : integer(type, spread, depth - 1);
  }

  /** A number from 0 to {@code bound - 1}. */
  String below(int bound, Spread spread) {
    String value = of(Type.UINT, spread, dice.below(2));
    return "("
        + value
        + (Integer.bitCount(bound) == 1 ? " & " + (bound - 1) : " % " + bound)
        + "u)";
  }

  /** The variable, or an element of it. */
  String place(Variable variable, Spread spread) {
    if (variable.elements() == 0) {
      return variable.access();
    }
    return variable.at(
        dice.percent(40)
            ? Integer.toString(dice.below(variable.elements()))
            : below(variable.elements(), spread));
  }

  private String operand(Type type, Spread spread, int depth) {
    if (dice.percent(20) && !type.floating()) {
      return type.literal(dice.bits(type.bits()));
    }
    return of(type, dice.percent(20) ? narrower(spread) : spread, dice.percent(25) ? 0 : depth);
  }

  private static Spread narrower(Spread spread) {
    return spread == Spread.DIVERGENT ? Spread.MOSTLY_UNIFORM : spread;
  }

  private String leaf(Type type, Spread spread) {
    List<Variable> allowed =
        visible.stream().filter(v -> v.spread().compareTo(spread) <= 0).toList();
    Variable best = dice.of(allowed);
    // A few draws favour what is recent, of the right type and as divergent as was asked for.
    for (int draw = 0; draw < 3; draw++) {
      Variable other =
          allowed.get(allowed.size() - 1 - dice.below(dice.between(1, allowed.size())));
      if (fitness(other, type, spread) > fitness(best, type, spread)) {
        best = other;
      }
    }
    return convert(place(best, spread), best.type(), type, spread);
  }

  private static int fitness(Variable variable, Type type, Spread spread) {
    return (variable.type().equals(type) ? 1 : 0)
        + (variable.spread() == spread ? 1 : 0)
        + (variable.writable() ? 1 : 0)
        + (variable.type().isBool() == type.isBool() ? 1 : 0);
  }

  private String convert(String value, Type from, Type to, Spread spread) {
    if (from.equals(to)) {
      return value;
    }
    if (from.floating()) {
      Type integer = from.withSign(dice.percent(60));
      return convert(Floats.truncated(value, integer), integer, to, spread);
    }
    String resized = value;
    if (from.length() > 1 && to.length() == 1 && dice.percent(20)) {
      resized += "[" + below(from.length(), spread) + "]";
    } else if (from.length() > 1) {
      resized +=
          "."
              + IntStream.range(0, to.length())
                  .mapToObj(i -> "" + COMPONENTS.charAt(dice.below(from.length())))
                  .collect(Collectors.joining());
    }
    if (to.isBool()) {
      return "(("
          + resized
          + " & "
          + from.scalar().literal(1L << dice.below(3))
          + ") != "
          + from.scalar().literal(0)
          + ")";
    }
    return to + "(" + resized + ")";
  }

  private String condition(Spread spread, int depth) {
    Type type = numberType();
    String comparison = dice.of("<", "<=", ">", ">=", "==", "!=");
    return switch (dice.below(depth < 0 ? 6 : 12)) {
      case 0, 1, 2 ->
          "("
              + of(type, spread, depth)
              + " "
              + dice.of("<", "<=", ">", ">=")
              + " "
              + of(type, spread, depth)
              + ")";
      case 3 ->
          "("
              + of(type, spread, depth)
              + " "
              + comparison
              + " "
              + operand(type, spread, depth)
              + ")";
      case 4, 5 ->
          "("
              + below(dice.between(3, 8), spread)
              + " "
              + comparison
              + " "
              + dice.between(1, 2)
              + "u)";
      case 6, 7, 8 ->
          "("
              + of(Type.BOOL, spread, depth)
              + " "
              + dice.of("&&", "||", "^^", "==")
              + " "
              + of(Type.BOOL, dice.percent(30) ? narrower(spread) : spread, depth)
              + ")";
      case 9 -> "(!" + of(Type.BOOL, spread, depth) + ")";
      case 10 -> select(Type.BOOL, spread, depth);
      default ->
          dice.of("any(", "all(") + vectorComparison(dice.between(2, 4), spread, depth) + ")";
    };
  }

  private String vectorComparison(int length, Spread spread, int depth) {
    Type type = numberType().withLength(length);
    return call(
        dice.of("lessThan", "greaterThanEqual", "equal", "notEqual"),
        of(type, spread, depth),
        of(type, spread, depth));
  }

  private String integer(Type type, Spread spread, int depth) {
    return switch (dice.below(26)) {
      case 0, 1, 2, 3, 4, 5 ->
          binary(
              of(type, spread, depth),
              dice.of("+", "+", "-", "*", "^", "^"),
              operand(type, spread, depth));
      case 6 ->
          binary(operand(type, spread, depth), dice.of("-", "&", "|"), of(type, spread, depth));
      case 7 -> binary(of(type, spread, depth), dice.of("&", "|"), operand(type, spread, depth));
      case 8 -> "(" + dice.of("~", "-") + of(type, spread, depth) + ")";
      case 9, 10, 11 -> shift(type, spread, depth);
      case 12, 13 -> divide(type, spread, depth);
      case 14, 15 -> bound(type, spread, depth);
      case 16, 17 -> select(type, spread, depth);
      case 18, 19 -> {
        Type from = dice.percent(15) ? Type.BOOL : numberType().withLength(type.length());
        String value = of(from, spread, depth);
        yield from.floating() ? convert(value, from, type, spread) : type + "(" + value + ")";
      }
      case 20, 21 -> field(type, spread, depth);
      case 22, 23 -> bitFunction(type, spread, depth);
      default ->
          type.length() > 1 && dice.percent(70)
              ? construct(type, spread, depth)
              : repack(type, spread, depth);
    };
  }

  private String shift(Type type, Spread spread, int depth) {
    Type count = scalarType().withLength(dice.percent(50) ? type.length() : 1);
    String amount =
        dice.percent(55)
            ? Integer.toString(dice.below(type.bits()))
            : binary(of(count, spread, depth), "&", count.literal(type.bits() - 1));
    return binary(of(type, spread, depth), dice.of("<<", ">>"), amount);
  }

  private String divide(Type type, Spread spread, int depth) {
    String dividend = of(type, spread, depth);
    boolean remainder = dice.percent(50);
    String divisor;
    if (dice.percent(50)) {
      long constant = dice.percent(50) ? dice.between(1, 12) : dice.bits(type.bits());
      divisor =
          type.literal(constant == 0 || constant == type.withSign(false).largest() ? 7 : constant);
    } else {
      // Bit 1 set and bit 0 clear rules out 0, and -1, by which the least integer does not divide.
      divisor = binary(of(type, spread, depth), ">>", Integer.toString(dice.below(type.bits())));
      divisor =
          type.signed()
              ? binary(binary(divisor, "&", type.literal(-2)), "|", type.literal(2))
              : call("max", divisor, type.literal(1));
    }
    if (remainder && type.signed()) {
      // Vulkan leaves the remainder of negative operands undefined.
      dividend = binary(dividend, "&", type.literal(type.largest()));
      divisor = call("max", binary(divisor, "&", type.literal(type.largest())), type.literal(1));
    }
    return binary(dividend, remainder ? "%" : "/", divisor);
  }

  private String bound(Type type, Spread spread, int depth) {
    String value = of(type, spread, depth);
    if (type.signed() && dice.percent(35)) {
      return call(dice.of("abs", "abs", "sign"), value);
    }
    String other = operand(type, spread, 0);
    if (dice.percent(25)) {
      String third = operand(type, spread, 0);
      return call("clamp", value, call("min", other, third), call("max", other, third));
    }
    return call(dice.of("min", "max"), value, other);
  }

  private String select(Type type, Spread spread, int depth) {
    String yes = of(type, spread, depth);
    String no = operand(type, spread, depth);
    Spread choice = dice.percent(30) ? narrower(spread) : spread;
    if (dice.percent(50)) {
      return "(" + of(Type.BOOL, choice, depth) + " ? " + yes + " : " + no + ")";
    }
    return call(
        "mix",
        no,
        yes,
        type.length() > 1
            ? vectorComparison(type.length(), choice, depth)
            : of(Type.BOOL, choice, depth));
  }

  /** Bytes and words moved with shifts and masks. */
  private String field(Type type, Spread spread, int depth) {
    int size = Math.min(dice.percent(60) ? 8 : 16, type.bits());
    int offset = size * dice.below(type.bits() / size);
    long mask = (1L << size) - 1;
    String value = of(type, spread, depth);
    return switch (dice.below(5)) {
      case 0 -> binary(binary(value, ">>", "" + offset), "&", type.literal(mask));
      case 1 -> binary(binary(value, "&", type.literal(mask)), "<<", "" + offset);
      case 2 ->
          binary(
              binary(value, "<<", "" + (type.bits() - size - offset)),
              ">>",
              "" + (type.bits() - size));
      case 3 -> binary(binary(value, "&", type.literal(mask << offset)), ">>", "" + offset);
      default ->
          binary(
              binary(value, "&", type.literal(mask << offset)),
              "|",
              binary(of(type, spread, depth), "&", type.literal(~(mask << offset))));
    };
  }

  /** The functions that Vulkan has for 32 bits only. */
  private String bitFunction(Type type, Spread spread, int depth) {
    Type word = new Type(32, dice.percent(50), type.length());
    String value = of(word, spread, depth);
    int split = dice.between(0, 32);
    String offset = dice.percent(60) ? "" + split : "int" + below(split + 1, spread);
    String count =
        dice.percent(60) ? "" + dice.between(0, 32 - split) : "int" + below(33 - split, spread);
    String result =
        switch (dice.below(type.length() > 1 ? 6 : 7)) {
          case 0, 1 -> call("bitfieldExtract", value, offset, count);
          case 2, 3 -> call("bitfieldInsert", value, operand(word, spread, depth), offset, count);
          case 4, 5 -> call(dice.of("bitCount", "findLSB", "findMSB", "bitfieldReverse"), value);
          default ->
              dice.percent(50)
                  ? call("dotPacked4x8EXT", value, of(word, spread, depth))
                  : call(
                      "dotPacked4x8AccSatEXT", value, of(word, spread, depth), of(word, spread, 0));
        };
    return type + "(" + result + ")";
  }

  private String construct(Type type, Spread spread, int depth) {
    return call(
        type.toString(),
        Stream.generate(() -> operand(type.scalar(), spread, depth))
            .limit(type.length())
            .toArray(String[]::new));
  }

  /** Packs a vector into a wider integer, or unpacks one. */
  private String repack(Type type, Spread spread, int depth) {
    int wide = 16 << dice.below(3);
    int parts = wide > 16 && dice.percent(50) ? 4 : 2;
    Type whole = new Type(wide, dice.percent(40), 1);
    Type split = new Type(wide / parts, whole.signed(), parts);
    return dice.percent(50)
        ? convert(call("pack" + wide, construct(split, spread, depth)), whole, type, spread)
        : convert(call("unpack" + split.bits(), of(whole, spread, depth)), split, type, spread);
  }

  static String binary(String left, String operator, String right) {
    return "(" + left + " " + operator + " " + right + ")";
  }

  static String call(String function, String... arguments) {
    return function + "(" + String.join(", ", arguments) + ")";
  }
}
