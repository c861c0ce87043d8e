package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Limits;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Keeps the state of a running wave out of what the compiler evaluates. */
final class StaticTerms {
  private static final Set<Primitive> RUN_TIME =
      EnumSet.of(
          Primitive.LANE_ID,
          Primitive.EXEC,
          Primitive.NEXT_PC,
          Primitive.LANE,
          Primitive.FOLD,
          Primitive.LOAD,
          Primitive.TEXELS);

  private StaticTerms() {}

  static Term check(TermChecker checker, Term term, Expr written) {
    if (!checker.effects.isEmpty()) {
      throw new CheckFailure(
          written.span(),
          "this has an effect, and the compiler only evaluates it",
          "use an operation or instruction for the effect");
    }
    if (term.isConstant()) {
      return term;
    }
    limitSize(List.of(term), written.span());
    term.forEachNode(
        node -> {
          if (RUN_TIME.contains(node.primitive())) {
            throw new CheckFailure(
                written.span(),
                "'" + node.primitive().spelling() + "' is not known when the shader is compiled",
                "use an operation or instruction that gives it");
          }
        });
    return term;
  }

  /** Refuses formulas that would not fit in one Java method. */
  static void limitSize(List<Term> formulas, Span place) {
    int[] nodes = {0};
    new Term(Primitive.DWORDS, 0, formulas, 0, "").forEachNode(node -> nodes[0]++);
    if (nodes[0] > Limits.FORMULA_NODES) {
      throw new CheckFailure(
          place,
          "this formula has more than " + Limits.FORMULA_NODES + " operations",
          "simplify it, or share parts with 'let'");
    }
  }
}
