package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Checks the statements of a rule, function or role. */
final class StepChecker {
  /** Sets the locals of different blocks apart, and cannot be part of a written name. */
  private static final char LOCAL_MARK = '#';

  private final CodeChecker code;
  private final Name owner;
  private final int resultWidth;
  private final Set<String> assignedNames;
  private int locals;
  private int nirDepth;

  private StepChecker(CodeChecker code, Name owner, int resultWidth, List<Statement> body) {
    this.code = code;
    this.owner = owner;
    this.resultWidth = resultWidth;
    assignedNames = code.assignedNames;
    assignedNames.addAll(assignedIn(body));
  }

  /** Checks a body that gives a result of {@code resultWidth} bits, or none if that is 0. */
  static List<Step> check(List<Statement> body, CodeChecker code, Name owner, int resultWidth) {
    if (resultWidth == 0) {
      requireNoEarlyReturn(body, true);
    }
    List<Step> steps = new StepChecker(code, owner, resultWidth, body).block(body);
    if (resultWidth != 0 && !returns(steps)) {
      throw new CheckFailure(
          owner.span(), "'" + owner.text() + "' can end without a result", "end it with 'return'");
    }
    return steps;
  }

  /** Without a result, {@code return} only marks the last call. */
  private static void requireNoEarlyReturn(List<Statement> statements, boolean endsBody) {
    for (int i = 0; i < statements.size(); i++) {
      boolean isLast = endsBody && i == statements.size() - 1;
      Statement statement = statements.get(i);
      if (statement instanceof Statement.Return result
          && !(isLast && result.value() instanceof Expr.Call)) {
        throw new CheckFailure(
            result.value().span(),
            "there is no result to return here",
            "write a plain call, and choose with 'if' and 'else'");
      } else if (statement instanceof Statement.If branch) {
        requireNoEarlyReturn(branch.then(), isLast);
        requireNoEarlyReturn(branch.otherwise(), isLast);
      }
    }
  }

  static boolean isLocal(Code.Variable variable) {
    return variable.name().indexOf(LOCAL_MARK) >= 0;
  }

  /** The values that some steps may return. */
  static List<Code> results(List<Step> steps) {
    List<Code> results = new ArrayList<>();
    for (Step step : steps) {
      if (step instanceof Step.Return result) {
        results.add(result.value());
      } else if (step instanceof Step.Decide decide) {
        results.addAll(results(decide.then()));
        results.addAll(results(decide.otherwise()));
      }
    }
    return results;
  }

  private static boolean returns(List<Step> steps) {
    Step last = steps.isEmpty() ? null : steps.get(steps.size() - 1);
    return last instanceof Step.Return
        || (last instanceof Step.Decide decide
            && returns(decide.then())
            && returns(decide.otherwise()));
  }

  private static Set<String> assignedIn(List<Statement> statements) {
    Set<String> names = new TreeSet<>();
    for (Statement statement : statements) {
      if (statement instanceof Statement.Assign assign) {
        names.add(assign.name().text());
      } else if (statement instanceof Statement.If branch) {
        names.addAll(assignedIn(branch.then()));
        names.addAll(assignedIn(branch.otherwise()));
      } else if (statement instanceof Statement.While loop) {
        names.addAll(assignedIn(loop.body()));
      }
    }
    return names;
  }

  private List<Step> block(List<Statement> statements) {
    Map<String, Code> outerVariables = new HashMap<>(code.variables);
    Map<String, Term> outerStatics = new HashMap<>(code.terms.locals);
    List<Step> steps = new ArrayList<>();
    // What follows a return that these widths always reach is for other widths.
    for (int i = 0; i < statements.size() && !returns(steps); i++) {
      statement(statements.get(i), steps);
    }
    code.variables.clear();
    code.terms.locals.clear();
    code.terms.runTimeVariables.clear();
    code.terms.subjects.clear();
    outerVariables.forEach(code::declare);
    outerStatics.forEach(code::declareStatic);
    return steps;
  }

  private void statement(Statement statement, List<Step> steps) {
    if (statement instanceof Statement.Let let) {
      let(let, steps);
    } else if (statement instanceof Statement.Assign assign) {
      steps.add(assign(assign));
    } else if (statement instanceof Statement.If branch) {
      branch(branch, steps);
    } else if (statement instanceof Statement.While loop) {
      Code condition = nirCondition(loop.condition());
      // The builder leaves the loop where the condition is false.
      code.fitting(
          new Expr.Call(
              loop.condition().span(),
              new Name(loop.condition().span(), "inot"),
              null,
              List.of(),
              List.of(new Expr.Argument(null, loop.condition()))),
          1);
      steps.add(new Step.Loop(condition, nirBlock(loop.body()), assignedVariables(List.of(loop))));
    } else if (statement instanceof Statement.Return result) {
      if (nirDepth > 0) {
        throw new CheckFailure(
            result.value().span(),
            "this returns from inside a branch or loop",
            "assign a local, and return it at the end");
      }
      steps.add(
          resultWidth == 0 && result.value() instanceof Expr.Call call
              ? new Step.Perform(code.call(call, 0))
              : new Step.Return(code.fitting(result.value(), resultWidth)));
    } else if (statement instanceof Statement.Perform perform) {
      steps.add(new Step.Perform(code.call(perform.call(), 0)));
    }
  }

  private void let(Statement.Let let, List<Step> steps) {
    Code value = code.code(let.value(), 0);
    String first = let.names().get(0).text();
    if (value.width() == 0) {
      throw new CheckFailure(let.value().span(), "this has no value", "remove the 'let'");
    }
    if (let.names().size() == 1 && !assignedNames.contains(first)) {
      if (value instanceof Code.Static known) {
        code.declareStatic(first, known.term());
        return;
      } else if (value instanceof Code.Variable variable
          && !assignedNames.contains(sourceName(variable))) {
        code.declare(first, value);
        return;
      }
    }
    List<Code.Variable> variables = new ArrayList<>();
    for (int i = 0; i < let.names().size(); i++) {
      Name name = let.names().get(i);
      int width = value.width();
      Signature.Place place = value.place();
      if (i > 0) {
        if (!(value instanceof Code.Call call)) {
          throw new CheckFailure(
              name.span(), "only an instruction has several results", "use one name");
        }
        place = code.resultPlace(call.callee(), i, name.span());
        width = call.callee().results().get(i).width();
      }
      variables.add(new Code.Variable(name.text() + LOCAL_MARK + locals++, width, place));
      code.declare(name.text(), variables.get(i));
    }
    steps.add(new Step.Let(variables, value));
  }

  private static String sourceName(Code.Variable variable) {
    return isLocal(variable)
        ? variable.name().substring(0, variable.name().indexOf(LOCAL_MARK))
        : variable.name();
  }

  private Step assign(Statement.Assign assign) {
    Code target = code.isStatic(assign.name()) ? null : code.code(assign.name(), 0);
    if (target instanceof Code.Variable variable && isLocal(variable)) {
      Code value = code.fitting(assign.value(), variable.width());
      if (variable.place() != Place.ANY && value.place() != variable.place()) {
        throw new CheckFailure(
            assign.value().span(),
            "this is in another kind of register than '" + assign.name().text() + "'",
            "name it with a new 'let'");
      }
      return new Step.Assign(variable, value);
    }
    if (target != null
        && code instanceof MachineCodeChecker
        && code.fitting(assign.value(), target.width()) instanceof Code.Call call
        && call.callee().kind() == Signature.Kind.INSTR) {
      return new Step.Write(target, call);
    }
    throw new CheckFailure(
        assign.name().span(),
        "'" + assign.name().text() + "' cannot be assigned this",
        "assign a local made with 'let', or give a register the result of one instruction");
  }

  private void branch(Statement.If branch, List<Step> steps) {
    if (code.isStatic(branch.condition())) {
      Term condition = code.condition(branch.condition());
      if (condition.isConstant()) {
        steps.addAll(block(condition.is(1) ? branch.then() : branch.otherwise()));
      } else {
        steps.add(new Step.Decide(condition, block(branch.then()), block(branch.otherwise())));
      }
    } else {
      Code condition = nirCondition(branch.condition());
      steps.add(
          new Step.Branch(
              condition,
              nirBlock(branch.then()),
              nirBlock(branch.otherwise()),
              assignedVariables(List.of(branch))));
    }
  }

  private Code nirCondition(Expr condition) {
    if (!(code instanceof NirCodeChecker)) {
      throw new CheckFailure(
          condition.span(),
          "'" + owner.text() + "' emits instructions, and cannot branch at run time",
          "write it as a 'lower' rule");
    }
    return code.fitting(condition, 1);
  }

  private List<Step> nirBlock(List<Statement> statements) {
    nirDepth++;
    List<Step> steps = block(statements);
    nirDepth--;
    return steps;
  }

  private List<Code.Variable> assignedVariables(List<Statement> statements) {
    return assignedIn(statements).stream()
        .map(code.variables::get)
        .filter(Code.Variable.class::isInstance)
        .map(Code.Variable.class::cast)
        .toList();
  }
}
