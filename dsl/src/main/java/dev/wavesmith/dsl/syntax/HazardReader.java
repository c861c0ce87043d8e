package dev.wavesmith.dsl.syntax;

import dev.wavesmith.dsl.parser.DefinitionsParser;
import dev.wavesmith.dsl.syntax.Expr.Name;
import java.util.ArrayList;
import java.util.List;

/** Turns the parse trees of hazards and groups into syntax. */
final class HazardReader {
  private final ExprReader in;

  HazardReader(ExprReader in) {
    this.in = in;
  }

  Item.Hazard hazard(DefinitionsParser.HazardItemContext node) {
    return new Item.Hazard(
        in.name(node.name()),
        node.variable().stream().map(this::variable).toList(),
        in.optional(node.expr()),
        node.hazardStep().stream().map(this::step).toList(),
        in.call(node.call()));
  }

  List<Event> events(DefinitionsParser.EventsContext node) {
    return node.event().stream().map(this::event).toList();
  }

  private Event.Variable variable(DefinitionsParser.VariableContext node) {
    List<Name> names = node.name().stream().map(in::name).toList();
    return new Event.Variable(names.get(0), names.subList(1, names.size()));
  }

  private Event.Stage step(DefinitionsParser.HazardStepContext node) {
    return new Event.Stage(
        events(node.events()), node.expiry().stream().map(this::expiry).toList());
  }

  private Event.Expiry expiry(DefinitionsParser.ExpiryContext node) {
    Expr count =
        node.expr() != null
            ? in.expr(node.expr())
            : new Expr.Int(in.span(node), node.INT() == null ? 1 : in.number(node.INT()));
    return new Event.Expiry(count, events(node.events()));
  }

  private Event event(DefinitionsParser.EventContext node) {
    List<Expr> selectors =
        node.selector().stream()
            .map(one -> one.name() != null ? in.reference(one.name()) : in.text(one.STRING()))
            .toList();
    List<Event.Access> accesses = new ArrayList<>();
    List<Event.Value> values = new ArrayList<>();
    for (DefinitionsParser.EventConditionContext condition : node.eventCondition()) {
      if (condition instanceof DefinitionsParser.AccessConditionContext access) {
        accesses.add(
            new Event.Access(
                access.negated != null,
                access.verb.getText(),
                access.pair != null,
                in.name(access.name(0)),
                access.name().size() > 1 ? in.name(access.name(1)) : null));
      } else if (condition instanceof DefinitionsParser.ValueConditionContext value) {
        values.add(
            new Event.Value(
                in.name(value.name()), value.operator.getText(), in.smallNumber(value.INT())));
      }
    }
    return new Event(selectors.get(0), selectors.subList(1, selectors.size()), accesses, values);
  }
}
