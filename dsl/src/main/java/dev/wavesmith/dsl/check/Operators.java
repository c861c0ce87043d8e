package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import java.util.Map;
import java.util.Set;

/** Type-checks the operators of formulas, with slices and choices. */
final class Operators {
  static final Set<String> COMPARISONS = Set.of("==", "!=", "<", "<=", ">", ">=", "&&", "||");
  private static final Map<String, Primitive> ARITHMETIC =
      Map.of(
          "+", Primitive.ADD,
          "-", Primitive.SUBTRACT,
          "*", Primitive.MULTIPLY,
          "/", Primitive.DIVIDE,
          "%", Primitive.REMAINDER,
          "&", Primitive.AND,
          "|", Primitive.OR,
          "^", Primitive.XOR);

  private final TermChecker terms;

  Operators(TermChecker terms) {
    this.terms = terms;
  }

  static boolean isShift(Expr.Binary binary) {
    return binary.operator().equals("<<") || binary.operator().equals(">>");
  }

  Term unary(Expr.Unary unary, int hint) {
    if (unary.operator().equals("!")) {
      return Terms.not(terms.exactly(unary.operand(), 1));
    } else if (unary.operator().equals("-") && unary.operand() instanceof Expr.Real literal) {
      return TermChecker.real(unary, -literal.value(), hint);
    }
    Term operand = terms.narrow(unary.operand(), hint);
    return unary.operator().equals("~")
        ? Terms.not(operand)
        : Terms.of(Primitive.SUBTRACT, operand.width(), Term.constant(operand.width(), 0), operand);
  }

  Term binary(Expr.Binary binary, int hint) {
    String operator = binary.operator();
    if (operator.equals("&&") || operator.equals("||")) {
      boolean isAnd = operator.equals("&&");
      Term left = terms.exactly(binary.left(), 1);
      if (left.isConstant()) {
        return left.is(1) == isAnd ? terms.exactly(binary.right(), 1) : left;
      }
      Term outer = terms.guard;
      terms.guard = Terms.and(outer, isAnd ? left : Terms.not(left));
      Term right = terms.exactly(binary.right(), 1);
      terms.guard = outer;
      if (right.isConstant()) {
        return right.is(1) == isAnd ? left : right;
      }
      return Terms.of(isAnd ? Primitive.AND : Primitive.OR, 1, left, right);
    }
    if (isShift(binary)) {
      Term value = terms.narrow(binary.left(), hint);
      Primitive direction = operator.equals("<<") ? Primitive.SHIFT_LEFT : Primitive.SHIFT_RIGHT;
      return Terms.of(direction, value.width(), value, terms.narrow(binary.right(), 32));
    }
    boolean rightFirst = terms.adapts(binary.left()) && !terms.adapts(binary.right());
    Term first =
        terms.narrow(
            rightFirst ? binary.right() : binary.left(), COMPARISONS.contains(operator) ? 0 : hint);
    Term second = terms.exactly(rightFirst ? binary.left() : binary.right(), first.width());
    Term left = rightFirst ? second : first;
    Term right = rightFirst ? first : second;
    Primitive arithmetic = ARITHMETIC.get(operator);
    if (arithmetic != null) {
      return Terms.of(arithmetic, left.width(), left, right);
    }
    return switch (operator) {
      case "==" -> Terms.of(Primitive.EQUAL, 1, left, right);
      case "!=" -> Terms.not(Terms.of(Primitive.EQUAL, 1, left, right));
      case "<" -> Terms.of(Primitive.LESS, 1, left, right);
      case ">" -> Terms.of(Primitive.LESS, 1, right, left);
      case "<=" -> Terms.not(Terms.of(Primitive.LESS, 1, right, left));
      default -> Terms.not(Terms.of(Primitive.LESS, 1, left, right));
    };
  }

  Term slice(Expr.Slice slice) {
    Term value = terms.term(slice.value(), 0);
    int count = terms.width(slice.count());
    Term low = terms.narrow(slice.low(), 32);
    if (count > value.width()
        || (low.isConstant() && Long.compareUnsigned(low.value(), value.width() - count) > 0)) {
      throw new CheckFailure(
          slice.span(),
          "these bits lie outside a value of " + value.width() + " bits",
          "the highest bit is " + (value.width() - 1));
    }
    if (low.isConstant()) {
      return Terms.slice(value, (int) low.value(), count);
    } else if (value.width() <= 64) {
      return Terms.resize(Terms.of(Primitive.SHIFT_RIGHT, value.width(), value, low), count);
    }
    if (low.primitive() != Primitive.MULTIPLY
        || !low.argument(0).isConstant()
        || low.argument(0).value() % 32 != 0) {
      throw new CheckFailure(
          slice.low().span(),
          "a varying position in a wide value must count dwords",
          "write it as 32 * index");
    }
    Term result = TermChecker.literal(slice, 0, count);
    for (int at = 0; at + count <= value.width(); at += 32) {
      Term here = Terms.of(Primitive.EQUAL, 1, low, Term.constant(low.width(), at));
      result = Terms.select(here, Terms.slice(value, at, count), result);
    }
    return result;
  }

  /**
   * An arm that a constant condition rules out is not checked, so it may be ill-typed at this
   * width.
   */
  Term choice(Expr.Choice choice, int hint) {
    Term condition = terms.exactly(choice.condition(), 1);
    if (condition.isConstant()) {
      return terms.term(condition.is(1) ? choice.ifTrue() : choice.ifFalse(), hint);
    }
    Term outer = terms.guard;
    boolean falseFirst = terms.adapts(choice.ifTrue());
    terms.guard = Terms.and(outer, falseFirst ? Terms.not(condition) : condition);
    Term first = terms.term(falseFirst ? choice.ifFalse() : choice.ifTrue(), hint);
    terms.guard = Terms.and(outer, falseFirst ? condition : Terms.not(condition));
    Term second = terms.exactly(falseFirst ? choice.ifTrue() : choice.ifFalse(), first.width());
    terms.guard = outer;
    return falseFirst
        ? Terms.select(condition, second, first)
        : Terms.select(condition, first, second);
  }
}
