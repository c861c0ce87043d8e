package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.Scope.ValueType;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.syntax.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns the body of an operation, instruction or helper into formulas for its results. */
final class MeaningChecker {
  private final Item.Callable item;
  private final TermChecker terms;

  /** The widths of the results, by name. */
  private final Map<String, Integer> results = new LinkedHashMap<>();

  private final Map<String, Term> assigned = new HashMap<>();

  private MeaningChecker(Item.Callable item, TermChecker terms) {
    this.item = item;
    this.terms = terms;
    item.results().forEach(result -> results.put(result.name().text(), width(result, terms)));
  }

  /** The meaning of an instance; null if its definition has no body. */
  static @Nullable Meaning check(Item.Callable item, Signature instance, Scope scope) {
    return item.body() == null
        ? null
        : scope.shared("meaning", instance, () -> meaning(item, instance, scope));
  }

  private static Meaning meaning(Item.Callable item, Signature instance, Scope scope) {
    TermChecker terms = withInputs(item, instance, scope);
    List<Term> results = new MeaningChecker(item, terms).run();
    List<Term> formulas = new ArrayList<>(results);
    for (Meaning.Effect effect : terms.effects) {
      formulas.add(effect.guard());
      formulas.addAll(effect.arguments());
      if (instance.kind().isOpcode()
          && (effect.action() != Meaning.Action.STORE || !instance.has("writes"))) {
        throw new CheckFailure(
            item.name().span(),
            "the only effect in NIR is a store, by an intrinsic that says so",
            "add the trait 'writes', or remove the effect");
      }
    }
    StaticTerms.limitSize(formulas, item.name().span());
    return new Meaning(results, terms.effects);
  }

  /** What the constant operands of an instance must satisfy. */
  static Term precondition(Item.Callable item, Signature instance, Scope scope) {
    Expr where = item.where();
    if (where == null) {
      return Terms.TRUE;
    }
    return precondition(
        item,
        where,
        instance,
        scope,
        instance.parameters().stream().map(p -> Terms.input(p.name(), p.width())).toList());
  }

  /** A {@code where} clause over given operands, of which only the constant ones count. */
  static Term precondition(
      Item.Callable item, Expr where, Signature instance, Scope scope, List<Term> operands) {
    TermChecker terms = new TermChecker(scope, scope.genericsOf(item, instance));
    for (int i = 0; i < operands.size(); i++) {
      Signature.Parameter parameter = instance.parameters().get(i);
      if (parameter.isConstant()) {
        terms.locals.put(parameter.name(), operands.get(i));
      } else {
        terms.runTimeVariables.add(parameter.name());
      }
    }
    return StaticTerms.check(terms, terms.exactly(where, 1), where);
  }

  /** Checks a helper that nothing calls. It needs some widths at which it is well typed. */
  static void checkUnused(Item.Callable helper, Scope scope) {
    CheckFailure first = null;
    for (Map<String, ValueType> generics : scope.assignments(helper.generics())) {
      try {
        TermChecker terms = new TermChecker(scope, generics);
        for (Item.Parameter parameter : helper.parameters()) {
          String name = parameter.name().text();
          terms.locals.put(name, Terms.input(name, width(parameter, terms)));
        }
        new MeaningChecker(helper, terms).run();
        return;
      } catch (CheckFailure failure) {
        first = first == null ? failure : first;
      }
    }
    throw Objects.requireNonNull(first);
  }

  private static TermChecker withInputs(Item.Callable item, Signature instance, Scope scope) {
    TermChecker terms = new TermChecker(scope, scope.genericsOf(item, instance));
    instance
        .parameters()
        .forEach(p -> terms.locals.put(p.name(), Terms.input(p.name(), p.width())));
    return terms;
  }

  /** The first result of a call, with the callee's meaning in its place; null if it has none. */
  static @Nullable Term inline(Item.Callable callee, Expr.Call call, int hint, TermChecker caller) {
    if (callee.body() == null || callee.kind().equals("function") || callee.kind().equals("role")) {
      throw new CheckFailure(
          call.name().span(),
          "'" + callee.name().text() + "' has no formula",
          "call a 'fn', or something with a meaning");
    }
    caller.scope.used.add(callee.name().text());
    List<Expr> written = BuiltIns.arguments(call, callee.parameters().size());
    Map<String, ValueType> generics = new HashMap<>();
    for (int i = 0; i < Math.min(call.widths().size(), callee.generics().size()); i++) {
      generics.put(
          callee.generics().get(i).name().text(),
          caller.scope.type(call.widths().get(i), caller.generics));
    }
    Term[] arguments = new Term[written.size()];
    for (int i = 0; i < arguments.length; i++) {
      String generic = unboundGeneric(callee, callee.parameters().get(i), generics);
      if (generic != null && !caller.adapts(written.get(i))) {
        arguments[i] = caller.term(written.get(i), 0);
        generics.put(generic, new ValueType(arguments[i].width(), false));
      }
    }
    String resultGeneric =
        callee.results().isEmpty()
            ? null
            : unboundGeneric(callee, callee.results().get(0), generics);
    if (resultGeneric != null && hint != 0) {
      generics.put(resultGeneric, new ValueType(hint, false));
    }
    checkGenerics(callee, call, generics, caller.scope);
    TermChecker inner = caller.inside(call.name(), generics);
    for (int i = 0; i < arguments.length; i++) {
      Item.Parameter parameter = callee.parameters().get(i);
      Term argument =
          arguments[i] != null
              ? arguments[i]
              : caller.exactly(written.get(i), width(parameter, inner));
      inner.locals.put(parameter.name().text(), argument);
    }
    try {
      List<Term> results = new MeaningChecker(callee, inner).run();
      return results.isEmpty() ? null : results.get(0);
    } catch (CheckFailure failure) {
      if (!callee.generics().isEmpty()) {
        String widths =
            callee.generics().stream()
                .map(generic -> Integer.toString(inner.width(generic.name())))
                .collect(Collectors.joining(", ", "<", ">"));
        failure.calledAs(callee.name().text() + widths, call.span());
      }
      throw failure;
    }
  }

  private static @Nullable String unboundGeneric(
      Item.Callable callee, Item.Parameter parameter, Map<String, ValueType> bound) {
    return parameter.type() instanceof Name type
            && !bound.containsKey(type.text())
            && callee.generics().stream()
                .anyMatch(generic -> generic.name().text().equals(type.text()))
        ? type.text()
        : null;
  }

  private static void checkGenerics(
      Item.Callable callee, Expr.Call call, Map<String, ValueType> generics, Scope scope) {
    String name = callee.name().text();
    if (call.widths().size() > callee.generics().size()) {
      throw new CheckFailure(
          call.span(),
          "'" + name + "' takes " + callee.generics().size() + " widths",
          "remove the extra ones");
    }
    for (Item.Generic generic : callee.generics()) {
      ValueType chosen = generics.get(generic.name().text());
      if (chosen == null) {
        throw new CheckFailure(
            call.span(),
            "nothing here tells the width of '" + name + "'",
            "write " + name + "<i32>(...)");
      }
      List<Integer> widths = scope.choices(generic).stream().map(ValueType::width).toList();
      if (!widths.contains(chosen.width())) {
        throw new CheckFailure(
            call.span(),
            "there is no '" + name + "' at " + chosen.width() + " bits",
            "use one of " + widths);
      }
    }
  }

  private static int width(Item.Parameter parameter, TermChecker terms) {
    if (parameter.type() instanceof Name type) {
      if (Set.of("mask", "scc").contains(type.text())) {
        return 1;
      } else if (type.text().equals("exec")) {
        return terms.scope.waveSize(type);
      }
    }
    return terms.width(parameter.type());
  }

  private List<Term> run() {
    List<Statement> body = item.body() == null ? List.of() : item.body();
    for (int i = 0; i < body.size(); i++) {
      statement(body.get(i), i == body.size() - 1, true);
    }
    List<Term> values = new ArrayList<>();
    for (Item.Parameter result : item.results()) {
      Term value = assigned.get(result.name().text());
      if (value == null) {
        throw new CheckFailure(
            result.name().span(),
            "this result is never given a value",
            "assign it, or end with 'return'");
      }
      values.add(value);
    }
    return values;
  }

  private void statement(Statement statement, boolean isLast, boolean isUnconditional) {
    if (statement instanceof Statement.Let let) {
      if (let.names().size() != 1) {
        throw new CheckFailure(
            let.names().get(1).span(), "a formula has one value", "use a 'let' for each name");
      }
      terms.locals.put(let.names().get(0).text(), terms.term(let.value(), 0));
    } else if (statement instanceof Statement.Assign assign && isUnconditional) {
      assign(assign.name(), assign.value());
    } else if (statement instanceof Statement.Return result
        && isLast
        && !item.results().isEmpty()) {
      assign(item.results().get(0).name(), result.value());
    } else if (statement instanceof Statement.Perform perform) {
      if (terms.call(perform.call(), 0) != null) {
        throw new CheckFailure(
            perform.call().span(), "this value is not used", "name it with 'let'");
      }
    } else if (statement instanceof Statement.If branch) {
      Term condition = terms.exactly(branch.condition(), 1);
      guarded(condition, branch.then());
      guarded(Terms.not(condition), branch.otherwise());
    } else {
      throw new CheckFailure(
          item.name().span(),
          "a meaning has no loops, and sets its declared results outside any 'if'",
          "choose between values with 'condition ? a : b'");
    }
  }

  private void assign(Name result, Expr value) {
    Integer width = results.get(result.text());
    if (width == null) {
      throw Declarations.unknown(result, "result", results.keySet());
    }
    Term term = terms.exactly(value, width);
    assigned.put(result.text(), term);
    terms.locals.put(result.text(), term);
  }

  private void guarded(Term condition, List<Statement> statements) {
    if (!condition.is(0)) {
      Term outerGuard = terms.guard;
      Map<String, Term> outerLocals = new HashMap<>(terms.locals);
      terms.guard = Terms.and(outerGuard, condition);
      statements.forEach(statement -> statement(statement, false, false));
      terms.guard = outerGuard;
      terms.locals.clear();
      terms.locals.putAll(outerLocals);
    }
  }
}
