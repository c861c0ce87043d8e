package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Hazard;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.syntax.Event;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Works out which instructions of a target the events of hazards are about. */
final class EventChecker {
  private static final String ANY = "any";

  /** After "as": a lane mask, and the high half of a register. */
  private static final Set<String> OPERAND_SORTS = Set.of("mask", "high");

  private static final int MAX_EVENTS = 256;

  private final Declarations declarations;
  private final List<Instruction> instructions;
  private final Map<String, Item.Group> groups = new HashMap<>();
  private final Map<String, BitSet> selected = new HashMap<>();
  private final Set<String> openGroups = new HashSet<>();

  EventChecker(Declarations declarations, List<Instruction> instructions) {
    this.declarations = declarations;
    this.instructions = instructions;
    declarations.all(Item.Group.class).forEach(group -> groups.put(group.name().text(), group));
  }

  /** The events that the target can have; those that differ only in their instructions are one. */
  List<Hazard.Event> check(List<Event> events, Function<Event.Access, Hazard.Access> accesses) {
    List<Hazard.Event> checked = new ArrayList<>();
    for (Event event : events) {
      BitSet excepted = new BitSet();
      event.exceptions().forEach(selector -> excepted.or(plain(selector, accesses)));
      List<Hazard.Access> ownAccesses = event.accesses().stream().map(accesses).toList();
      List<Hazard.Value> ownValues = event.values().stream().map(EventChecker::value).toList();
      for (Hazard.Event base : select(event.selector(), accesses)) {
        BitSet opcodes = (BitSet) base.opcodes().clone();
        opcodes.andNot(excepted);
        keepThoseWithOperands(event, opcodes);
        add(
            checked,
            new Hazard.Event(
                opcodes,
                Stream.concat(base.accesses().stream(), ownAccesses.stream()).toList(),
                Stream.concat(base.values().stream(), ownValues.stream()).toList()));
      }
      if (checked.size() > MAX_EVENTS) {
        throw new CheckFailure(
            event.selector().span(),
            "this makes more than " + MAX_EVENTS + " alternatives",
            "nest fewer groups");
      }
    }
    return checked;
  }

  private static void add(List<Hazard.Event> events, Hazard.Event event) {
    for (Hazard.Event other : events) {
      if (other.accesses().equals(event.accesses()) && other.values().equals(event.values())) {
        other.opcodes().or(event.opcodes());
        return;
      }
    }
    if (!event.opcodes().isEmpty()) {
      events.add(event);
    }
  }

  private static Hazard.Value value(Event.Value value) {
    Hazard.Test test =
        switch (value.operator()) {
          case "==" -> Hazard.Test.EQUAL;
          case "!=" -> Hazard.Test.DIFFERENT;
          default -> Hazard.Test.PLUS;
        };
    return new Hazard.Value(value.operand().text(), test, value.number());
  }

  private void keepThoseWithOperands(Event event, BitSet opcodes) {
    for (Event.Access access : event.accesses()) {
      Name operand = access.operand();
      if (operand != null && !access.isNegated() && !OPERAND_SORTS.contains(operand.text())) {
        keepThoseWith(operand, opcodes);
      }
    }
    event.values().forEach(value -> keepThoseWith(value.operand(), opcodes));
  }

  private void keepThoseWith(Name operand, BitSet opcodes) {
    List<String> known =
        opcodes.stream()
            .mapToObj(instructions::get)
            .flatMap(instruction -> instruction.operands().stream())
            .map(Signature.Parameter::name)
            .toList();
    if (!opcodes.isEmpty() && !known.contains(operand.text())) {
      throw Declarations.unknown(operand, "operand", known);
    }
    opcodes.and(
        where(
            instruction ->
                instruction.operands().stream()
                    .anyMatch(own -> own.name().equals(operand.text()))));
  }

  private BitSet plain(Expr selector, Function<Event.Access, Hazard.Access> accesses) {
    BitSet opcodes = new BitSet();
    for (Hazard.Event event : select(selector, accesses)) {
      if (!event.accesses().isEmpty() || !event.values().isEmpty()) {
        throw new CheckFailure(
            selector.span(), "a group after 'but' can have no conditions", "use 'not'");
      }
      opcodes.or(event.opcodes());
    }
    return opcodes;
  }

  private List<Hazard.Event> select(Expr selector, Function<Event.Access, Hazard.Access> accesses) {
    BitSet opcodes;
    if (selector instanceof Expr.Text pattern) {
      opcodes = selected.computeIfAbsent('"' + pattern.text(), unused -> spelled(pattern.text()));
    } else if (selector instanceof Name name) {
      Item.Group group = groups.get(name.text());
      if (group != null) {
        return expand(name, group, accesses);
      }
      opcodes = selected.computeIfAbsent(name.text(), unused -> named(name));
    } else {
      throw new CheckFailure(
          selector.span(), "this names no instructions", "give a name, or a mnemonic in quotes");
    }
    return List.of(new Hazard.Event(opcodes, List.of(), List.of()));
  }

  private List<Hazard.Event> expand(
      Name use, Item.Group group, Function<Event.Access, Hazard.Access> accesses) {
    if (!openGroups.add(use.text())) {
      throw new CheckFailure(use.span(), "this group is part of itself", "remove it here");
    }
    try {
      return check(group.events(), accesses);
    } finally {
      openGroups.remove(use.text());
    }
  }

  private BitSet named(Name name) {
    String text = name.text();
    List<String> known = new ArrayList<>(declarations.declared("class"));
    declarations.callables("instr").forEach(item -> known.add(item.name().text()));
    known.addAll(groups.keySet());
    known.add(ANY);
    if (!known.contains(text)) {
      throw Declarations.unknown(name, "class, group or instruction", known);
    }
    return where(
        one -> text.equals(ANY) || one.name().equals(text) || one.classes().contains(text));
  }

  /** A mnemonic counts with its format's suffix and without it. */
  private BitSet spelled(String glob) {
    Predicate<String> matches =
        Pattern.compile(Pattern.quote(glob).replace("*", "\\E.*\\Q")).asMatchPredicate();
    return where(
        instruction ->
            instruction.encodings().stream()
                .anyMatch(
                    encoding ->
                        matches.test(encoding.spelling())
                            || matches.test(encoding.spelling() + encoding.suffix())));
  }

  private BitSet where(Predicate<Instruction> test) {
    BitSet opcodes = new BitSet();
    for (int opcode = 0; opcode < instructions.size(); opcode++) {
      opcodes.set(opcode, test.test(instructions.get(opcode)));
    }
    return opcodes;
  }
}
