package dev.wavesmith.dsl.check;

import dev.wavesmith.core.hazard.Hazard;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Instruction;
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
import java.util.stream.Stream;

/** Works out which instructions of a target the events of hazards are about. */
final class EventChecker {
  private static final String ANY = "any";

  /** After "as": a lane mask, and the high half of a register. */
  private static final Set<String> OPERAND_SORTS = Set.of("mask", "high");

  private static final int MAX_EVENTS = 256;

  private final Declarations declarations;
  private final int count;
  private final Map<String, Item.Group> groups = new HashMap<>();
  private final Map<String, BitSet> selected = new HashMap<>();
  private final Set<String> openGroups = new HashSet<>();

  // The opcodes of the instructions that have each name or class, operand, and spelling.
  private final Map<String, BitSet> byName = new HashMap<>();
  private final Map<String, BitSet> byOperand = new HashMap<>();
  private final Map<String, BitSet> bySpelling = new HashMap<>();

  EventChecker(Declarations declarations, List<Instruction> instructions) {
    this.declarations = declarations;
    count = instructions.size();
    for (int opcode = 0; opcode < count; opcode++) {
      index(instructions.get(opcode), opcode);
    }
    declarations.all(Item.Group.class).forEach(group -> groups.put(group.name().text(), group));
  }

  /** A mnemonic counts with its format's suffix and without it. */
  private void index(Instruction instruction, int opcode) {
    note(byName, instruction.name(), opcode);
    instruction.classes().forEach(name -> note(byName, name, opcode));
    instruction.operands().forEach(operand -> note(byOperand, operand.name(), opcode));
    for (Instruction.Encoding encoding : instruction.encodings()) {
      note(bySpelling, encoding.spelling(), opcode);
      note(bySpelling, encoding.spelling() + encoding.suffix(), opcode);
    }
  }

  private void note(Map<String, BitSet> index, String key, int opcode) {
    index.computeIfAbsent(key, unused -> new BitSet()).set(opcode);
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
    BitSet having = byOperand.getOrDefault(operand.text(), new BitSet());
    if (!opcodes.isEmpty() && !opcodes.intersects(having)) {
      throw Declarations.unknown(
          operand,
          "operand",
          byOperand.entrySet().stream()
              .filter(entry -> entry.getValue().intersects(opcodes))
              .map(Map.Entry::getKey)
              .toList());
    }
    opcodes.and(having);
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
    BitSet opcodes = new BitSet();
    Item item = declarations.values.get(name.text());
    if (name.text().equals(ANY)) {
      opcodes.set(0, count);
    } else if (!(item instanceof Item.Declared declared && declared.kind().equals("class"))
        && !(item instanceof Item.Callable callable && callable.kind().equals("instr"))) {
      List<String> known = new ArrayList<>(declarations.declared("class"));
      declarations.callables("instr").forEach(own -> known.add(own.name().text()));
      known.addAll(groups.keySet());
      known.add(ANY);
      throw Declarations.unknown(name, "class, group or instruction", known);
    }
    return byName.getOrDefault(name.text(), opcodes);
  }

  private BitSet spelled(String glob) {
    String[] parts = glob.split("\\*", -1);
    BitSet opcodes = new BitSet();
    bySpelling.forEach(
        (spelling, own) -> {
          if (matches(parts, spelling)) {
            opcodes.or(own);
          }
        });
    return opcodes;
  }

  /** Whether a text starts and ends with the first and last part, and has the others in between. */
  private static boolean matches(String[] parts, String text) {
    int last = parts.length - 1;
    if (!text.startsWith(parts[0]) || !text.endsWith(parts[last])) {
      return false;
    }
    int at = parts[0].length();
    for (int i = 1; i < last; i++) {
      int found = text.indexOf(parts[i], at);
      if (found < 0) {
        return false;
      }
      at = found + parts[i].length();
    }
    return last == 0 ? at == text.length() : at <= text.length() - parts[last].length();
  }
}
