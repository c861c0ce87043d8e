package dev.wavesmith.generator.java;

import com.palantir.javapoet.CodeBlock;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Term;
import java.util.List;

/**
 * Writes the body of a rule, function or role as Java statements. A compile-time variable is a
 * long, and any other an int.
 */
public abstract class StepWriter implements TermWriter.Context {
  protected final CodeBlock.Builder out = CodeBlock.builder();
  private TermWriter terms = new TermWriter(out, this);

  /** An int for a NIR value or machine operand; choices are already dealt with. */
  protected abstract CodeBlock expression(Code code);

  /** Writes a step that only one kind of code has. */
  protected abstract void special(Step step);

  /** A long for a query about a variable, which is empty for a query about none. */
  protected abstract CodeBlock query(String name, String variable);

  @Override
  public final CodeBlock leaf(Term term, TermWriter writer) {
    if (term.primitive() == Primitive.INPUT) {
      return CodeBlock.of("$L", Names.variable(term.name()));
    }
    return query(
        term.name(), term.arguments().isEmpty() ? "" : Names.variable(term.argument(0).name()));
  }

  public final CodeBlock.Builder out() {
    return out;
  }

  /** Writes a return of {@code otherwise} unless the condition holds. */
  public final void require(Term condition, CodeBlock otherwise) {
    if (!condition.is(1)) {
      out.beginControlFlow("if (!($L))", truth(condition))
          .addStatement("return $L", otherwise)
          .endControlFlow();
    }
  }

  public final CodeBlock known(Term term) {
    return terms.value(terms.announce(term));
  }

  protected final CodeBlock truth(Term term) {
    return terms.truth(terms.announce(term));
  }

  protected final CodeBlock code(Code code) {
    return code instanceof Code.Choice choice
        ? CodeBlock.of(
            "($L$W? $L$W: $L)",
            truth(choice.condition()),
            code(choice.ifTrue()),
            code(choice.ifFalse()))
        : expression(code);
  }

  public final void steps(List<Step> steps) {
    for (Step step : steps) {
      if (step instanceof Step.Let let) {
        out.addStatement(
            "int $L = $L", Names.variable(let.variables().get(0).name()), code(let.value()));
        if (let.variables().size() > 1) {
          special(let);
        }
      } else if (step instanceof Step.Assign assign) {
        out.addStatement("$L = $L", Names.variable(assign.variable().name()), code(assign.value()));
      } else if (step instanceof Step.Return result) {
        out.addStatement("return $L", code(result.value()));
      } else if (step instanceof Step.Perform perform) {
        out.addStatement("$L", code(perform.call()));
      } else if (step instanceof Step.Decide decide) {
        decide(decide);
      } else {
        special(step);
      }
    }
  }

  private void decide(Step.Decide decide) {
    out.beginControlFlow("if ($L)", truth(decide.condition()));
    nested(decide.then());
    if (!decide.otherwise().isEmpty()) {
      out.nextControlFlow("else");
      nested(decide.otherwise());
    }
    out.endControlFlow();
  }

  private void nested(List<Step> steps) {
    TermWriter outer = terms;
    terms = terms.nested();
    steps(steps);
    terms = outer;
  }
}
