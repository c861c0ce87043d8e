package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.Scope.ValueType;
import dev.wavesmith.dsl.diagnostic.Absence;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.syntax.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * ValueType-checks the expressions of meanings and turns them into terms. A {@code hint} is the
 * width that the place wants, or 0; only literals and what is made of them adapt to it.
 */
final class TermChecker {

  private static final Set<String> COMPARISONS =
      Set.of("==", "!=", "<", "<=", ">", ">=", "&&", "||");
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

  final Scope scope;
  final Map<String, ValueType> generics;
  final Map<String, Term> locals = new HashMap<>();

  /** The variables whose values only the running shader has. */
  final Set<String> runTimeVariables = new HashSet<>();

  /** The queries that can be answered where this code runs. */
  final Set<String> queries = new HashSet<>();

  /** By name, the NIR values that queries can be about, as inputs. */
  final Map<String, Term> subjects = new HashMap<>();

  final List<Meaning.Effect> effects;

  /** When the expression being checked is evaluated at all. */
  Term guard = Terms.TRUE;

  TermChecker(Scope scope, Map<String, ValueType> generics) {
    this(scope, generics, new ArrayList<>());
  }

  private TermChecker(Scope scope, Map<String, ValueType> generics, List<Meaning.Effect> effects) {
    this.scope = scope;
    this.generics = generics;
    this.effects = effects;
  }

  /** A checker for the body of something that is used here. */
  TermChecker inside(Name callee, Map<String, ValueType> calleeGenerics) {
    scope.used.add(callee.text());
    TermChecker inner = new TermChecker(scope, calleeGenerics, effects);
    inner.guard = guard;
    return inner;
  }

  long number(Expr expr) {
    Term term = term(expr, 64);
    if (!term.isConstant()) {
      throw new CheckFailure(
          expr.span(),
          "this must be a number that the definitions fix",
          "use literals, constants and widths");
    }
    return term.value();
  }

  int width(Expr type) {
    return scope.type(type, generics).width();
  }

  /** Checks an expression that must have a width. */
  Term exactly(Expr expr, int width) {
    Term term = term(expr, width);
    if (term.width() != width) {
      throw wrongWidth(expr, term.width(), width);
    }
    return term;
  }

  static CheckFailure wrongWidth(Expr expr, int actual, int wanted) {
    String fix =
        wanted == 1
            ? "compare it with 0"
            : actual < wanted
                ? "extend it to " + wanted + " bits"
                : "take its bits [" + (wanted - 1) + ":0]";
    return new CheckFailure(
        expr.span(), "this has " + actual + " bits where " + wanted + " are needed", fix);
  }

  /** Checks an expression that arithmetic can take. */
  Term narrow(Expr expr, int hint) {
    Term term = term(expr, hint);
    if (term.width() > 64) {
      throw new CheckFailure(
          expr.span(),
          "a value above 64 bits can only be sliced, joined or stored",
          "take a slice of it");
    }
    return term;
  }

  /** Whether the expression has no width of its own. */
  boolean adapts(Expr expr) {
    if (expr instanceof Name name) {
      String text = name.text();
      return !locals.containsKey(text)
          && !runTimeVariables.contains(text)
          && (generics.containsKey(text)
              || BuiltIns.adapts(text)
              || Scope.spelledType(text) != null
              || scope.lookUp(name) instanceof Item.Constant);
    } else if (expr instanceof Expr.Unary unary) {
      return !unary.operator().equals("!") && adapts(unary.operand());
    } else if (expr instanceof Expr.Binary binary) {
      return !COMPARISONS.contains(binary.operator())
          && adapts(binary.left())
          && (isShift(binary) || adapts(binary.right()));
    } else if (expr instanceof Expr.Choice choice) {
      return adapts(choice.ifTrue()) && adapts(choice.ifFalse());
    }
    return expr instanceof Expr.Int || expr instanceof Expr.Real;
  }

  private static boolean isShift(Expr.Binary binary) {
    return binary.operator().equals("<<") || binary.operator().equals(">>");
  }

  Term term(Expr expr, int hint) {
    Term term = scope.step(expr.span(), () -> byKind(expr, hint));
    if (term.depth() > Limits.NESTING) {
      throw new CheckFailure(
          expr.span(),
          "this formula is more than " + Limits.NESTING + " operations deep",
          "simplify it");
    }
    return term;
  }

  private Term byKind(Expr expr, int hint) {
    if (expr instanceof Expr.Int literal) {
      return literal(literal, literal.value(), hint);
    } else if (expr instanceof Expr.Real literal) {
      return real(literal, literal.value(), hint);
    } else if (expr instanceof Name name) {
      return name(name, hint);
    } else if (expr instanceof Expr.Unary unary) {
      return unary(unary, hint);
    } else if (expr instanceof Expr.Binary binary) {
      return binary(binary, hint);
    } else if (expr instanceof Expr.Slice slice) {
      return slice(slice);
    } else if (expr instanceof Expr.Choice choice) {
      return choice(choice, hint);
    } else if (expr instanceof Expr.Fold fold) {
      return fold(fold, hint);
    } else if (expr instanceof Expr.Call call) {
      Term result = call(call, hint);
      if (result != null) {
        return result;
      }
    }
    throw new CheckFailure(
        expr.span(), "this has no value", "write a number, a name, or a call with a result");
  }

  /** The call's result, or null if it only has effects. */
  @Nullable Term call(Expr.Call call, int hint) {
    for (Expr.Argument argument : call.arguments()) {
      Name label = argument.label();
      if (label != null) {
        throw new CheckFailure(
            label.span(), "a formula gives operands by position", "remove the label");
      }
    }
    if (call.member() == null && BuiltIns.NAMES.contains(call.name().text())) {
      return new BuiltIns(this).call(call, hint);
    }
    Item callee = scope.require(call.name(), Set.of());
    if (callee instanceof Item.Descriptor descriptor) {
      Item.Range bits = descriptorField(descriptor, call);
      return Terms.slice(
          exactly(call.arguments().get(0).value(), descriptor.bits()), bits.low(), bits.count());
    } else if (callee instanceof Item.Callable callable && call.member() == null) {
      return MeaningChecker.inline(callable, call, hint, this);
    }
    throw new CheckFailure(
        call.name().span(),
        "'" + call.name().text() + "' cannot be called like this",
        "remove the brackets");
  }

  static Item.Range descriptorField(Item.Descriptor descriptor, Expr.Call call) {
    Name member = call.member();
    if (member == null || call.arguments().size() != 1) {
      throw new CheckFailure(
          call.span(),
          "this does not read a field",
          "write " + descriptor.name().text() + ".FIELD(value)");
    }
    return descriptor.rows().stream()
        .filter(row -> row.name().text().equals(member.text()))
        .findFirst()
        .orElseThrow(
            () ->
                Declarations.unknown(
                    member,
                    "field",
                    descriptor.rows().stream().map(row -> row.name().text()).toList()))
        .bits();
  }

  static Term literal(Expr expr, long value, int hint) {
    if (hint > 64) {
      return Terms.byDword(hint, i -> Term.constant(32, i < 2 ? value >>> (32 * i) : 0));
    }
    int width = hint == 0 ? 64 : hint;
    if ((value & ~Term.ones(width)) != 0) {
      throw new CheckFailure(
          expr.span(),
          Long.toUnsignedString(value) + " does not fit in " + width + " bits",
          "use a wider value here");
    }
    return Term.constant(width, value);
  }

  private static Term real(Expr expr, double value, int hint) {
    if (hint != 16 && hint != 32 && hint != 64) {
      throw new CheckFailure(
          expr.span(),
          "this float literal is not in the place of a float",
          "combine it with a 16-, 32- or 64-bit value");
    }
    return Term.constant(hint, Terms.floatBits(value, hint));
  }

  private Term name(Name name, int hint) {
    String text = name.text();
    Term local = locals.get(text);
    if (local != null) {
      return local;
    }
    if (runTimeVariables.contains(text)) {
      throw new CheckFailure(
          name.span(),
          "'" + text + "' is not known when the shader is compiled",
          "match it as '" + text + ": const', or use an operation on it");
    }
    ValueType type = generics.getOrDefault(text, Scope.spelledType(text));
    if (type != null) {
      return literal(name, type.width(), hint);
    }
    if (BuiltIns.NAMES.contains(text)) {
      return new BuiltIns(this).name(name, hint);
    }
    Item item = scope.require(name, locals.keySet());
    if (item instanceof Item.Constant constant) {
      return inside(name, Map.of()).term(constant.value(), hint);
    } else if (item instanceof Item.Declared declared && !declared.kind().equals("class")) {
      scope.requireGeneration(name);
      if (declared.kind().equals("feature")) {
        return scope.hasFeature(text) ? Terms.TRUE : Terms.FALSE;
      }
      throw new Absence(
          name.span(),
          text,
          "a processor gives '" + text + "' no value",
          "add 'const " + text + " = ...' to its generation");
    }
    throw new CheckFailure(
        name.span(), "'" + text + "' is not a value", "call it, or name a constant");
  }

  private Term unary(Expr.Unary unary, int hint) {
    if (unary.operator().equals("!")) {
      return Terms.not(exactly(unary.operand(), 1));
    } else if (unary.operator().equals("-") && unary.operand() instanceof Expr.Real literal) {
      return real(unary, -literal.value(), hint);
    }
    Term operand = narrow(unary.operand(), hint);
    return unary.operator().equals("~")
        ? Terms.not(operand)
        : Terms.of(Primitive.SUBTRACT, operand.width(), Term.constant(operand.width(), 0), operand);
  }

  private Term binary(Expr.Binary binary, int hint) {
    String operator = binary.operator();
    if (operator.equals("&&") || operator.equals("||")) {
      boolean isAnd = operator.equals("&&");
      Term left = exactly(binary.left(), 1);
      if (left.isConstant()) {
        return left.is(1) == isAnd ? exactly(binary.right(), 1) : left;
      }
      Term outer = guard;
      guard = Terms.and(outer, isAnd ? left : Terms.not(left));
      Term right = exactly(binary.right(), 1);
      guard = outer;
      if (right.isConstant()) {
        return right.is(1) == isAnd ? left : right;
      }
      return Terms.of(isAnd ? Primitive.AND : Primitive.OR, 1, left, right);
    }
    if (isShift(binary)) {
      Term value = narrow(binary.left(), hint);
      Primitive direction = operator.equals("<<") ? Primitive.SHIFT_LEFT : Primitive.SHIFT_RIGHT;
      return Terms.of(direction, value.width(), value, narrow(binary.right(), 32));
    }
    boolean rightFirst = adapts(binary.left()) && !adapts(binary.right());
    Term first =
        narrow(
            rightFirst ? binary.right() : binary.left(), COMPARISONS.contains(operator) ? 0 : hint);
    Term second = exactly(rightFirst ? binary.left() : binary.right(), first.width());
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

  private Term slice(Expr.Slice slice) {
    Term value = term(slice.value(), 0);
    int count = width(slice.count());
    Term low = narrow(slice.low(), 32);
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
    Term result = literal(slice, 0, count);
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
  private Term choice(Expr.Choice choice, int hint) {
    Term condition = exactly(choice.condition(), 1);
    if (condition.isConstant()) {
      return term(condition.is(1) ? choice.ifTrue() : choice.ifFalse(), hint);
    }
    Term outer = guard;
    boolean falseFirst = adapts(choice.ifTrue());
    guard = Terms.and(outer, falseFirst ? Terms.not(condition) : condition);
    Term first = term(falseFirst ? choice.ifFalse() : choice.ifTrue(), hint);
    guard = Terms.and(outer, falseFirst ? condition : Terms.not(condition));
    Term second = exactly(falseFirst ? choice.ifTrue() : choice.ifFalse(), first.width());
    guard = outer;
    return falseFirst
        ? Terms.select(condition, second, first)
        : Terms.select(condition, first, second);
  }

  private Term fold(Expr.Fold fold, int hint) {
    scope.requireGeneration(fold.lane());
    Term first = narrow(fold.first(), hint);
    Term lane = Terms.of(Primitive.VARIABLE, 32);
    Term total = Terms.of(Primitive.VARIABLE, first.width());
    TermChecker step = inside(fold.lane(), generics);
    step.locals.putAll(locals);
    step.locals.put(fold.lane().text(), lane);
    step.locals.put(fold.total().text(), total);
    int effectsBefore = effects.size();
    Term next = step.exactly(fold.step(), first.width());
    if (effects.size() > effectsBefore) {
      throw new CheckFailure(
          fold.step().span(), "a fold has no effects", "move the effect out of it");
    }
    return Terms.of(Primitive.FOLD, first.width(), lane, total, first, next);
  }
}
