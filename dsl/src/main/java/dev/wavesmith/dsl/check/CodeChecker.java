package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.Scope.ValueType;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Parameter;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Type-checks the expressions of rules, functions and roles. This class has what NIR code and
 * machine code share: variables, values known at compile time, and the choice of an instance.
 */
abstract class CodeChecker {
  final Scope scope;
  final TermChecker terms;
  final Map<String, Code> variables = new HashMap<>();

  /** The names that the code being checked assigns to. */
  final Set<String> assignedNames = new HashSet<>();

  CodeChecker(Scope scope, Map<String, ValueType> generics) {
    this.scope = scope;
    terms = new TermChecker(scope, generics);
  }

  /** The keywords of what this kind of code can call. */
  abstract Set<String> callableKinds();

  /** Checks what is neither static, a variable, a choice nor an ordinary call. */
  abstract Code special(Expr expr, int hint);

  /** Whether a value can stand where one of {@code width} bits is wanted. */
  boolean fits(Code code, int width) {
    return code.width() == width;
  }

  /** Where a call leaves one of its results. */
  abstract Place resultPlace(Signature callee, int result, Span use);

  /** Checks an argument beyond its width. */
  void checkArgument(Signature callee, int parameter, Code argument, Span use) {}

  void declare(String name, Code value) {
    variables.put(name, value);
    terms.locals.remove(name);
    terms.runTimeVariables.add(name);
    terms.subjects.remove(name);
    // A query is evaluated where its answer is used, so its subject must not change in between.
    if (value instanceof Code.Variable variable
        && isNirValue(variable)
        && !assignedNames.contains(name)) {
      terms.subjects.put(
          name, new Term(Primitive.INPUT, value.width(), List.of(), 0, variable.name()));
    }
  }

  /** Whether a variable holds a NIR value, and not a machine operand. */
  abstract boolean isNirValue(Code.Variable variable);

  void declareStatic(String name, Term value) {
    variables.remove(name);
    terms.runTimeVariables.remove(name);
    terms.subjects.remove(name);
    terms.locals.put(name, value);
  }

  /** Declares a parameter or a variable of a pattern. */
  void declareInput(String name, int width, Place place) {
    if (place == Place.CONST) {
      declareStatic(name, Terms.input(name, width));
    } else {
      declare(name, new Code.Variable(name, width, place));
    }
  }

  /** Whether the expression's value is known when the shader is compiled. */
  boolean isStatic(Expr expr) {
    if (expr instanceof Name name) {
      return !variables.containsKey(name.text());
    } else if (expr instanceof Expr.Unary unary) {
      return isStatic(unary.operand());
    } else if (expr instanceof Expr.Binary binary) {
      return isStatic(binary.left()) && isStatic(binary.right());
    } else if (expr instanceof Expr.Slice slice) {
      return isStatic(slice.value());
    } else if (expr instanceof Expr.Choice choice) {
      return isStatic(choice.ifTrue()) && isStatic(choice.ifFalse());
    } else if (expr instanceof Expr.Call call) {
      String name = call.name().text();
      if (BuiltIns.isAboutValue(name)) {
        return true;
      }
      boolean builds =
          !BuiltIns.NAMES.contains(name)
              && scope.require(call.name(), Set.of()) instanceof Item.Callable callee
              && !callee.kind().equals("fn");
      return !builds && call.arguments().stream().allMatch(argument -> isStatic(argument.value()));
    }
    return true;
  }

  final Code fitting(Expr expr, int width) {
    Code code = code(expr, width);
    if (!(code instanceof Code.Static ? code.width() == width : fits(code, width))) {
      throw new CheckFailure(
          expr.span(),
          "this has " + code.width() + " bits where " + width + " are needed",
          "convert it to " + width + " bits");
    }
    return code;
  }

  final Code code(Expr expr, int hint) {
    return scope.step(expr.span(), () -> byKind(expr, hint));
  }

  private Code byKind(Expr expr, int hint) {
    if (isStatic(expr)) {
      return new Code.Static(StaticTerms.check(terms, terms.narrow(expr, hint), expr));
    } else if (expr instanceof Name name && variables.get(name.text()) != null) {
      return variables.get(name.text());
    } else if (expr instanceof Expr.Choice choice) {
      Term condition = condition(choice.condition());
      if (condition.isConstant()) {
        return code(condition.is(1) ? choice.ifTrue() : choice.ifFalse(), hint);
      }
      int known = ownWidth(choice);
      Code ifTrue = code(choice.ifTrue(), known == 0 ? hint : known);
      return new Code.Choice(condition, ifTrue, fitting(choice.ifFalse(), ifTrue.width()));
    } else if (expr instanceof Expr.Call call && callee(call) != null) {
      return call(call, hint);
    }
    return special(expr, hint);
  }

  final Term condition(Expr expr) {
    return StaticTerms.check(terms, terms.exactly(expr, 1), expr);
  }

  private Item.@Nullable Callable callee(Expr.Call call) {
    return call.member() == null
            && scope.lookUp(call.name()) instanceof Item.Callable callee
            && callableKinds().contains(callee.kind())
        ? callee
        : null;
  }

  /** The width that an expression has whatever its place, or 0. */
  private int ownWidth(Expr expr) {
    return scope.step(expr.span(), () -> ownWidthByKind(expr));
  }

  private int ownWidthByKind(Expr expr) {
    if (isStatic(expr)) {
      return terms.adapts(expr) ? 0 : terms.term(expr, 0).width();
    } else if (expr instanceof Expr.Choice choice) {
      Term condition = condition(choice.condition());
      return Math.max(
          condition.is(0) ? 0 : ownWidth(choice.ifTrue()),
          condition.is(1) ? 0 : ownWidth(choice.ifFalse()));
    } else if (expr instanceof Expr.Call call) {
      Item.Callable callee = callee(call);
      if (callee != null) {
        List<Integer> widths =
            candidates(callee, call).stream().map(Signature::width).distinct().toList();
        return widths.size() == 1 ? widths.get(0) : 0;
      }
    }
    return code(expr, 0).width();
  }

  private List<Signature> candidates(Item.Callable callee, Expr.Call call) {
    List<Signature> instances = scope.instances(callee);
    if (callee.generics().isEmpty() && call.widths().isEmpty()) {
      return instances;
    }
    List<Integer> given = call.widths().stream().map(terms::width).toList();
    List<Signature> candidates =
        instances.stream().filter(instance -> startsWith(instance.generics(), given)).toList();
    List<@Nullable Expr> arguments = arguments(call, instances.get(0));
    List<String> seen = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      Expr argument = arguments.get(i);
      int index = i;
      int width = argument == null ? 0 : ownWidth(argument);
      seen.add(width == 0 ? "any" : Integer.toString(width));
      if (width != 0) {
        candidates =
            candidates.stream()
                .filter(instance -> instance.parameters().get(index).width() == width)
                .toList();
      }
    }
    if (candidates.isEmpty()) {
      throw new CheckFailure(
          call.span(),
          "no '"
              + callee.name().text()
              + "' takes operands of these widths: "
              + String.join(", ", seen),
          "convert the operands, or restrict the widths; there are " + instances);
    }
    return candidates;
  }

  static boolean startsWith(List<Integer> widths, List<Integer> prefix) {
    return prefix.size() <= widths.size() && widths.subList(0, prefix.size()).equals(prefix);
  }

  /** The expression for each parameter, or null where the call leaves it to its default. */
  private static List<@Nullable Expr> arguments(Expr.Call call, Signature callee) {
    List<String> names = callee.parameters().stream().map(Parameter::name).toList();
    List<@Nullable Expr> arguments = new ArrayList<>();
    names.forEach(name -> arguments.add(null));
    for (int i = 0; i < call.arguments().size(); i++) {
      Expr.Argument argument = call.arguments().get(i);
      Name label = argument.label();
      int index = label == null ? i : names.indexOf(label.text());
      if (label != null && index < 0) {
        throw Declarations.unknown(label, "operand", names);
      }
      if (index >= names.size() || arguments.get(index) != null) {
        throw new CheckFailure(
            argument.value().span(),
            "'" + callee.name() + "' has no place for this operand",
            "its operands are " + names);
      }
      arguments.set(index, argument.value());
    }
    return arguments;
  }

  final Code.Call call(Expr.Call call, int hint) {
    Item.Callable item = callee(call);
    if (item == null) {
      scope.require(call.name(), Set.of());
      throw new CheckFailure(
          call.name().span(),
          "'" + call.name().text() + "' cannot be called here",
          "call one of: " + String.join(", ", new TreeSet<>(callableKinds())));
    }
    List<Signature> candidates = candidates(item, call);
    List<Signature> chosen =
        candidates.size() == 1
            ? candidates
            : candidates.stream().filter(c -> c.width() == hint).toList();
    if (chosen.size() != 1) {
      throw new CheckFailure(
          call.span(),
          "the width of '" + call.name().text() + "' is not clear here",
          "write one of " + candidates);
    }
    Signature callee = chosen.get(0);
    Place place = resultPlace(callee, 0, call.span());
    List<@Nullable Expr> written = arguments(call, callee);
    List<Code> arguments = new ArrayList<>();
    for (int i = 0; i < written.size(); i++) {
      arguments.add(argument(callee, i, written.get(i), call));
    }
    checkPrecondition(item, callee, arguments, call.span());
    return new Code.Call(callee, arguments, place);
  }

  private void checkPrecondition(
      Item.Callable item, Signature callee, List<Code> arguments, Span use) {
    Expr where = item.where();
    if (where != null) {
      List<Term> operands =
          arguments.stream()
              .map(argument -> argument instanceof Code.Static known ? known.term() : Terms.FALSE)
              .toList();
      if (MeaningChecker.precondition(item, where, callee, scope, operands).is(0)) {
        throw new CheckFailure(
            use,
            "these operands break the 'where' clause of " + callee + " (" + where.span() + ")",
            "correct the constant, or restrict the widths");
      }
    }
  }

  private Code argument(Signature callee, int index, @Nullable Expr written, Expr.Call call) {
    Parameter parameter = callee.parameters().get(index);
    if (written == null) {
      Long fallback = parameter.fallback();
      if (fallback == null) {
        throw new CheckFailure(
            call.span(),
            "'" + callee.name() + "' needs its operand '" + parameter.name() + "'",
            "add it");
      }
      return new Code.Static(Term.constant(parameter.width(), fallback));
    }
    if (parameter.isConstant()) {
      Term value = StaticTerms.check(terms, terms.exactly(written, parameter.width()), written);
      if (value.isConstant()
          && !parameter.members().isEmpty()
          && value.value() >= parameter.members().size()) {
        throw new CheckFailure(
            written.span(),
            "this is no member of the operand's enumeration",
            "use one of " + parameter.members());
      }
      return new Code.Static(value);
    }
    Code argument =
        parameter.place() == Place.SOME
            ? firstDwords(written, parameter.width())
            : fitting(written, parameter.width());
    checkArgument(callee, index, argument, written.span());
    return argument;
  }

  /** Registers for the first dwords of an operand. The arms of a choice may differ in number. */
  private Code firstDwords(Expr expr, int width) {
    if (expr instanceof Expr.Choice choice) {
      Term condition = condition(choice.condition());
      return condition.isConstant()
          ? firstDwords(condition.is(1) ? choice.ifTrue() : choice.ifFalse(), width)
          : new Code.Choice(
              condition, firstDwords(choice.ifTrue(), width), firstDwords(choice.ifFalse(), width));
    }
    Code code = code(expr, Integer.SIZE);
    if (code.width() % Integer.SIZE != 0 || code.width() > width || code instanceof Code.Off) {
      throw new CheckFailure(
          expr.span(),
          "this is not 1 to " + width / Integer.SIZE + " whole dwords",
          "join as many as the instruction reads");
    }
    return new Code.Tuple(code instanceof Code.Tuple tuple ? tuple.parts() : List.of(code), width);
  }
}
