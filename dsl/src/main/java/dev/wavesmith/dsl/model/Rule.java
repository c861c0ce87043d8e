package dev.wavesmith.dsl.model;

import dev.wavesmith.dsl.diagnostic.Span;
import java.util.List;

/**
 * A rule at one choice of widths.
 *
 * @param orders the pattern as written, then with operands of commutative operations exchanged
 * @param condition over constants and queries; constant true if there is none
 * @param assumptions a bit for each member of the enumeration Assumption that the rule needs
 */
public record Rule(
    String name,
    String doc,
    Span span,
    List<Pattern.Node> orders,
    Term condition,
    int assumptions,
    List<Step> body,
    Contract contract) {

  public Pattern.Node pattern() {
    return orders.get(0);
  }

  public Signature root() {
    return pattern().op();
  }
}
