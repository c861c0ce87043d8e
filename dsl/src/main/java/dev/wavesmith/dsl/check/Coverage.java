package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Parameter;
import dev.wavesmith.dsl.model.Signature.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds uses of an operation that no rule is sure to match. */
final class Coverage {
  private Coverage() {}

  /**
   * A use that the rules may miss, as text; null if they match every use.
   *
   * @param rules all with {@code op} as their root
   * @param place where the operands that are no constants are
   */
  static @Nullable String gap(Signature op, List<Rule> rules, Place place) {
    return gap(op, rules, operand -> place);
  }

  private static @Nullable String gap(Signature op, List<Rule> rules, IntFunction<Place> places) {
    List<Pattern.Node> sure =
        rules.stream().filter(RuleOrder::isUnconditional).map(Rule::pattern).toList();
    List<List<Pattern>> choices = new ArrayList<>();
    for (Parameter parameter : op.parameters()) {
      Place place = places.apply(choices.size());
      choices.add(
          parameter.members().isEmpty()
              ? List.of(
                  new Pattern.Leaf(
                      parameter.name(),
                      parameter.width(),
                      parameter.isConstant() ? Place.CONST : place))
              : IntStream.range(0, parameter.members().size())
                  .<Pattern>mapToObj(i -> new Pattern.Literal(32, i))
                  .toList());
    }
    for (List<Pattern> operands : Scope.product(choices, op.span())) {
      Pattern use = new Pattern.Node(op, operands, Pattern.IGNORED);
      if (sure.stream().noneMatch(pattern -> Patterns.subsumes(pattern, use))) {
        return describe(op, operands);
      }
    }
    return null;
  }

  private static String describe(Signature op, List<Pattern> operands) {
    List<String> words = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      Parameter parameter = op.parameters().get(i);
      words.add(
          operands.get(i) instanceof Pattern.Literal member
              ? parameter.members().get((int) member.bits())
              : parameter.name());
    }
    return op + "(" + String.join(", ", words) + ")";
  }

  /**
   * The operands that must be scalar for one of an operation's scalar rules to be sure to match, a
   * bit each; -1 if none is sure to.
   */
  static int scalarOperands(Signature op, List<Rule> scalarRules) {
    if (gap(op, scalarRules, Place.SGPR) != null) {
      return -1;
    }
    int needed = (1 << op.parameters().size()) - 1;
    for (int i = 0; i < op.parameters().size(); i++) {
      int fewer = needed & ~(1 << i);
      if (gap(op, scalarRules, operand -> (fewer >> operand & 1) != 0 ? Place.SGPR : Place.ANY)
          == null) {
        needed = fewer;
      }
    }
    return needed;
  }
}
