package dev.wavesmith.generator.audit.claim;

import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.generator.audit.formula.FormulaText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One way in which a rule can fire.
 *
 * @param constants values for some of its variables
 * @param label names those values
 */
public record RuleCase(Rule rule, Kind kind, Map<String, Long> constants, String label) {
  /** The set of rules that it is in, which says what it gives and where. */
  public enum Kind {
    REWRITE,
    UPPER_BOUND,
    POSSIBLE_BITS,
    LOWERING,
    LLVM,
    SCALAR,
    VECTOR,
    SCC,
    PSEUDO;

    /** Whether all targets have the same rules of this kind. */
    public boolean isShared() {
      return compareTo(LOWERING) < 0;
    }

    boolean isScalar() {
      return this == SCALAR || this == SCC;
    }

    boolean isMachine() {
      return compareTo(SCALAR) >= 0;
    }
  }

  /** The rule as it is; a reduction has a case for each way to combine. */
  public static List<RuleCase> all(Rule rule, Kind kind) {
    Signature root = rule.root();
    for (int i = 0; root.has(Reduction.TRAIT) && i < root.parameters().size(); i++) {
      List<String> members = root.parameters().get(i).members();
      if (!members.isEmpty() && rule.pattern().operands().get(i) instanceof Pattern.Leaf leaf) {
        return members.stream()
            .map(
                member ->
                    new RuleCase(
                        rule, kind, Map.of(leaf.name(), (long) members.indexOf(member)), member))
            .toList();
      }
    }
    return List.of(new RuleCase(rule, kind, Map.of(), ""));
  }

  /** The operations with their widths, the kind, and what the rule assumes. */
  public String describe(Model model) {
    List<String> parts = new ArrayList<>();
    parts.add(shape(rule.pattern()));
    parts.add(kind.name().toLowerCase(Locale.ROOT).replace('_', ' '));
    if (!label.isEmpty()) {
      parts.add(label);
    }
    assumptions(model.enumerations()).forEach(assumption -> parts.add("assuming " + assumption));
    return String.join(", ", parts);
  }

  List<String> assumptions(Map<String, List<String>> enumerations) {
    List<String> all = enumerations.getOrDefault("Assumption", List.of());
    return all.stream().filter(name -> (rule.assumptions() >> all.indexOf(name) & 1) != 0).toList();
  }

  private static String shape(Pattern pattern) {
    if (pattern instanceof Pattern.Node node) {
      return node.operands().stream()
          .map(RuleCase::shape)
          .collect(Collectors.joining(", ", node.op() + "(", ")"));
    } else if (pattern instanceof Pattern.Leaf leaf) {
      boolean hasPlace = leaf.place() != Place.ANY && !leaf.isConstant();
      return leaf.name() + (hasPlace ? ": " + leaf.place().name().toLowerCase(Locale.ROOT) : "");
    }
    return FormulaText.number(((Pattern.Literal) pattern).bits());
  }
}
