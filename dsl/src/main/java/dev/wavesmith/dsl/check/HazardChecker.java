package dev.wavesmith.dsl.check;

import dev.wavesmith.core.hazard.Hazard;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.syntax.Event;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Checks the hazards of a target, and keeps those that its instructions can meet. */
final class HazardChecker {
  // What the matcher has bits for.
  private static final int MAX_HAZARDS = 64;
  private static final int MAX_STEPS = 8;
  private static final int MAX_VARIABLES = 2;
  private static final int MAX_EXPIRIES = 6;
  private static final int MAX_COUNT = 255;

  private final Scope scope;
  private final boolean hasAllInstructions;
  private final List<Instruction> instructions;
  private final EventChecker events;
  private final Map<String, Long> namedRegisters;
  private final Map<String, Long> namedDwords;

  // Of the hazard that is being checked.
  private List<String> variableNames = List.of();
  private List<Hazard.Registers> variables = List.of();

  /** The opcodes of the {@code further} instructions follow those of the set. */
  HazardChecker(
      Scope scope,
      InstructionSet instructionSet,
      List<Instruction> further,
      Map<String, Map<String, Long>> tables) {
    this.scope = scope;
    hasAllInstructions = instructionSet.isComplete();
    instructions =
        Stream.concat(instructionSet.byName().values().stream(), further.stream()).toList();
    events = new EventChecker(scope.declarations, instructions);
    namedRegisters = tables.getOrDefault("registers", Map.of());
    namedDwords = tables.getOrDefault("register_dwords", Map.of());
  }

  List<Hazard> check(Diagnostics diagnostics) {
    List<Hazard> hazards = new ArrayList<>();
    for (Item.Hazard item : scope.declarations.all(Item.Hazard.class)) {
      diagnostics.attempt(
          () -> {
            Expr condition = item.condition();
            if (hasAllInstructions && (condition == null || scope.number(condition) != 0)) {
              hazard(item).ifPresent(hazards::add);
              requireAtMost(hazards.size(), MAX_HAZARDS, item.name(), "hazards on a processor");
            }
          });
    }
    BitSet counted = new BitSet();
    hazards.stream()
        .flatMap(hazard -> hazard.steps().stream())
        .flatMap(step -> step.until().stream())
        .filter(expiry -> expiry.count() > 1)
        .forEach(expiry -> expiry.events().forEach(event -> counted.or(event.opcodes())));
    return hazards.stream().map(hazard -> keptApartIfCounted(hazard, counted)).toList();
  }

  /** Two waits cannot become one instruction where a hazard counts them. */
  private static Hazard keptApartIfCounted(Hazard hazard, BitSet counted) {
    Hazard.Fix fix = hazard.fix();
    Hazard.Value asked = fix.asked();
    return asked == null || asked.test() == Hazard.Test.PLUS || !counted.get(fix.opcode())
        ? hazard
        : new Hazard(
            hazard.name(),
            hazard.variables(),
            hazard.steps(),
            new Hazard.Fix(fix.opcode(), fix.variables(), fix.values(), null));
  }

  private static void requireAtMost(int count, int limit, Name place, String what) {
    if (count > limit) {
      throw new CheckFailure(
          place.span(), "there can be at most " + limit + " " + what, "join some, or remove some");
    }
  }

  private Optional<Hazard> hazard(Item.Hazard item) {
    requireAtMost(item.variables().size(), MAX_VARIABLES, item.name(), "variables in a hazard");
    requireAtMost(item.steps().size(), MAX_STEPS, item.name(), "steps in a hazard");
    List<Name> names = item.variables().stream().map(Event.Variable::name).toList();
    Declarations.requireDistinct(names, "variables");
    variableNames = names.stream().map(Name::text).toList();
    variables = item.variables().stream().map(variable -> registers(variable.sets())).toList();

    List<Hazard.Stage> steps = new ArrayList<>();
    List<Hazard.Expiry> lastUntil = List.of();
    for (Event.Stage step : item.steps()) {
      requireAtMost(step.until().size(), MAX_EXPIRIES, item.name(), "parts in an 'until'");
      List<Hazard.Expiry> until = step.until().stream().map(this::expiry).toList();
      steps.add(new Hazard.Stage(events.check(step.events(), this::access), until));
      lastUntil = until.isEmpty() ? lastUntil : until;
    }
    if (steps.size() < 2 || !steps.get(steps.size() - 1).until().isEmpty()) {
      throw new CheckFailure(
          item.name().span(),
          "a hazard ends with a 'then' that has no 'until'",
          "add the instruction that comes too soon");
    }
    if (steps.stream().anyMatch(step -> step.events().isEmpty())) {
      return Optional.empty();
    }
    Hazard.Fix call = fix(item.fix());
    Hazard.Event ending =
        lastUntil.stream()
            .flatMap(expiry -> expiry.events().stream())
            .filter(event -> isAlways(event, call))
            .findFirst()
            .orElseThrow(
                () ->
                    new CheckFailure(
                        item.fix().span(),
                        "this instruction does not end the hazard",
                        "name one that the last 'until' counts"));
    List<Hazard.Value> asked = ending.values();
    Hazard.Fix fix =
        new Hazard.Fix(
            call.opcode(),
            call.variables(),
            call.values(),
            asked.size() == 1 && asked.get(0).test() != Hazard.Test.DIFFERENT
                ? asked.get(0)
                : null);
    return Optional.of(new Hazard(item.name().text(), variables, steps, fix));
  }

  private Hazard.Expiry expiry(Event.Expiry expiry) {
    long count = scope.number(expiry.count());
    List<Hazard.Event> checked = events.check(expiry.events(), this::access);
    if (checked.stream().anyMatch(event -> variableCount(event) > 1)) {
      throw new CheckFailure(
          expiry.count().span(), "an event after 'until' names one variable", "remove the other");
    }
    boolean namesVariable = checked.stream().anyMatch(event -> variableCount(event) > 0);
    int most = namesVariable ? 1 : MAX_COUNT;
    if (count < 1 || count > most) {
      throw new CheckFailure(
          expiry.count().span(),
          "this count is not between 1 and " + most,
          namesVariable ? "leave it out where a variable is named" : "give one that is");
    }
    return new Hazard.Expiry((int) count, checked);
  }

  private static long variableCount(Hazard.Event event) {
    return event.accesses().stream()
        .mapToInt(Hazard.Access::variable)
        .filter(variable -> variable != Hazard.NO_VARIABLE)
        .distinct()
        .count();
  }

  private Hazard.Access access(Event.Access access) {
    int variable = variableNames.indexOf(access.registers().text());
    Name operand = access.operand();
    return new Hazard.Access(
        access.isNegated(),
        !access.verb().equals("writes"),
        !access.verb().equals("reads"),
        access.isPair(),
        variable,
        variable == Hazard.NO_VARIABLE
            ? registers(List.of(access.registers()))
            : variables.get(variable),
        operand == null ? "" : operand.text());
  }

  /** "sgpr" is the numbered scalar registers, which end where the named ones begin. */
  private Hazard.Registers registers(List<Name> sets) {
    if (sets.size() == 1 && sets.get(0).text().equals("vgpr")) {
      return new Hazard.Registers(true, 0, 0);
    }
    BitSet codes = new BitSet();
    for (Name set : sets) {
      Long code = namedRegisters.get(set.text());
      if (set.text().equals("sgpr")) {
        codes.set(0, bit(namedRegisters.values().stream().min(Long::compare).orElse(0L)));
      } else if (code != null && bit(code) == code) {
        codes.set(
            bit(code), bit(code) + Math.max(1, bit(namedDwords.getOrDefault(set.text(), 1L))));
      } else {
        Set<String> known = new TreeSet<>(variableNames);
        known.addAll(namedRegisters.keySet());
        known.add("sgpr");
        known.remove(set.text());
        throw Declarations.unknown(set, "variable or scalar register", known);
      }
    }
    long[] words = Arrays.copyOf(codes.toLongArray(), 2);
    return new Hazard.Registers(false, words[0], words[1]);
  }

  private static int bit(long code) {
    return (int) code & (2 * Long.SIZE - 1);
  }

  private Hazard.Fix fix(Expr.Call call) {
    List<String> names = instructions.stream().map(Instruction::name).toList();
    int opcode = names.indexOf(call.name().text());
    if (opcode < 0) {
      throw Declarations.unknown(call.name(), "instruction", names);
    }
    List<Signature.Parameter> operands = instructions.get(opcode).operands();
    List<String> operandNames = operands.stream().map(Signature.Parameter::name).toList();
    Map<String, Expr> given = new HashMap<>();
    for (Expr.Argument argument : call.arguments()) {
      Name label = argument.label();
      if (label == null) {
        throw new CheckFailure(
            argument.value().span(), "a fix names its operands", "write name: value");
      } else if (!operandNames.contains(label.text())) {
        throw Declarations.unknown(label, "operand", operandNames);
      }
      given.put(label.text(), argument.value());
    }
    List<Integer> registers = new ArrayList<>();
    List<Long> values = new ArrayList<>();
    for (Signature.Parameter operand : operands) {
      Expr argument = given.get(operand.name());
      int variable =
          argument instanceof Name name ? variableNames.indexOf(name.text()) : Hazard.NO_VARIABLE;
      Long value =
          argument == null || !operand.isConstant()
              ? operand.fallback()
              : Long.valueOf(scope.number(argument));
      if (operand.isConstant()
          ? value == null || value >>> operand.width() != 0
          : variable == Hazard.NO_VARIABLE || !takes(opcode, registers.size(), variable)) {
        throw new CheckFailure(
            call.span(),
            "the operand '" + operand.name() + "' has no value that it can take",
            operand.isConstant() ? "give a number that fits" : "give a variable of its file");
      }
      registers.add(variable);
      values.add(value == null ? 0 : value);
    }
    return new Hazard.Fix(opcode, registers, values, null);
  }

  private boolean takes(int opcode, int operand, int variable) {
    Instruction instruction = instructions.get(opcode);
    return instruction.operands().get(operand).width() <= Integer.SIZE
        && (variables.get(variable).isVector()
            ? instruction.takesVgpr(operand)
            : instruction.takesSgpr(operand));
  }

  private boolean isAlways(Hazard.Event event, Hazard.Fix fix) {
    if (!event.opcodes().get(fix.opcode()) || !event.accesses().isEmpty()) {
      return false;
    }
    List<String> names =
        instructions.get(fix.opcode()).operands().stream().map(Signature.Parameter::name).toList();
    return event.values().stream()
        .allMatch(
            value ->
                value.test() == Hazard.Test.PLUS
                    || (fix.values().get(names.indexOf(value.operand())) == value.number())
                        == (value.test() == Hazard.Test.EQUAL));
  }
}
