package dev.wavesmith.generator.audit.prove;

import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.claim.Obligation;
import dev.wavesmith.generator.audit.formula.Evaluator;
import dev.wavesmith.generator.audit.formula.FormulaText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Lists the values for which an obligation fails. */
final class Counterexample {
  private Counterexample() {}

  /** The formulas of an obligation, with those that it shows. */
  static List<Term> roots(Obligation obligation) {
    List<Term> roots = new ArrayList<>(List.of(obligation.assumption(), obligation.claim()));
    roots.addAll(obligation.shown().values());
    return roots;
  }

  private static List<Term> unknowns(Obligation obligation) {
    return Evaluator.inOrder(roots(obligation)).stream()
        .filter(node -> node.primitive() == Primitive.INPUT && node.arguments().size() <= 1)
        .toList();
  }

  /** The nodes whose values {@link #describe} asks for. */
  static List<Term> nodes(Obligation obligation) {
    List<Term> nodes = new ArrayList<>();
    for (Term unknown : unknowns(obligation)) {
      nodes.add(unknown);
      nodes.addAll(unknown.arguments());
    }
    obligation.shown().values().forEach(term -> nodes.addAll(parts(term)));
    return nodes;
  }

  static String describe(Obligation obligation, ToLongFunction<Term> values) {
    Map<String, Map<Long, Long>> functions = new TreeMap<>();
    Set<String> lines = new TreeSet<>();
    for (Term unknown : unknowns(obligation)) {
      if (unknown.arguments().isEmpty()) {
        lines.add(unknown.name() + " = " + text(unknown, values));
      } else {
        functions
            .computeIfAbsent(unknown.name(), name -> new TreeMap<>())
            .put(values.applyAsLong(unknown.argument(0)), values.applyAsLong(unknown));
      }
    }
    functions.forEach(
        (name, table) ->
            lines.add(
                table.entrySet().stream()
                    .map(
                        row ->
                            FormulaText.number(row.getKey())
                                + ": "
                                + FormulaText.number(row.getValue()))
                    .collect(Collectors.joining(", ", name + " at {", "}"))));
    List<String> all = new ArrayList<>(lines);
    obligation.shown().forEach((label, term) -> all.add(label + ": " + text(term, values)));
    return String.join("\n", all);
  }

  private static List<Term> parts(Term term) {
    return term.width() > Long.SIZE ? term.arguments() : List.of(term);
  }

  private static String text(Term term, ToLongFunction<Term> values) {
    return parts(term).stream()
        .map(part -> FormulaText.number(values.applyAsLong(part)))
        .collect(Collectors.joining(", "));
  }
}
