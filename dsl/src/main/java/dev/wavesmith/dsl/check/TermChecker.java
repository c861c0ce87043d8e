package dev.wavesmith.dsl.check;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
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
 * Type-checks the expressions of meanings and turns them into terms. A {@code hint} is the width
 * that the place wants, or 0; only literals and what is made of them adapt to it.
 */
final class TermChecker {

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
      return !Operators.COMPARISONS.contains(binary.operator())
          && adapts(binary.left())
          && (Operators.isShift(binary) || adapts(binary.right()));
    } else if (expr instanceof Expr.Choice choice) {
      return adapts(choice.ifTrue()) && adapts(choice.ifFalse());
    }
    return expr instanceof Expr.Int || expr instanceof Expr.Real;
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
      return new Operators(this).unary(unary, hint);
    } else if (expr instanceof Expr.Binary binary) {
      return new Operators(this).binary(binary, hint);
    } else if (expr instanceof Expr.Slice slice) {
      return new Operators(this).slice(slice);
    } else if (expr instanceof Expr.Choice choice) {
      return new Operators(this).choice(choice, hint);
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
    if ((value & ~Bits.ones(width)) != 0) {
      throw new CheckFailure(
          expr.span(),
          Long.toUnsignedString(value) + " does not fit in " + width + " bits",
          "use a wider value here");
    }
    return Term.constant(width, value);
  }

  static Term real(Expr expr, double value, int hint) {
    if (hint != 16 && hint != 32 && hint != 64) {
      throw new CheckFailure(
          expr.span(),
          "this float literal is not in the place of a float",
          "combine it with a 16-, 32- or 64-bit value");
    }
    return Term.constant(hint, Floats.nearest(hint, value));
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
