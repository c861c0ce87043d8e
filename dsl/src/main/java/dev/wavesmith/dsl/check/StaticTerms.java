package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import java.util.EnumSet;
import java.util.Set;
import java.util.TreeSet;

/** Keeps the state of a running wave out of what the compiler evaluates. */
final class StaticTerms {
  private static final Set<Primitive> RUN_TIME =
      EnumSet.of(
          Primitive.LANE_ID,
          Primitive.EXEC,
          Primitive.NEXT_PC,
          Primitive.LANE,
          Primitive.FOLD,
          Primitive.LOAD);

  private StaticTerms() {}

  static Term check(Term term, Expr written) {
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

  /** The queries that a term makes. */
  static Set<String> queries(Term term) {
    Set<String> names = new TreeSet<>();
    term.forEachNode(
        node -> {
          if (node.primitive() == Primitive.QUERY) {
            names.add(node.name());
          }
        });
    return names;
  }
}
