package dev.wavesmith.dsl.check;

import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.tools.Form.Aspect;
import dev.wavesmith.dsl.check.FormatChecker.Layout;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Instruction.Encoding;
import dev.wavesmith.dsl.model.Instruction.Slot;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Parameter;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the operands of an instruction to the fields of a format that have their names. */
final class EncodingChecker {
  /** The format has no place for one of the instruction's operands. */
  static final class DoesNotBind extends CheckFailure {
    private static final long serialVersionUID = 1L;

    DoesNotBind(Name instruction, String format, String operand) {
      super(
          instruction.span(),
          format + " has no field for the operand '" + operand + "'",
          "name the operand as its field, or use another format");
    }
  }

  /** Ends the name of a field that holds the upper bits of an immediate. */
  static final String UPPER = ".upper";

  private static final int MAX_BITS = 128;
  private static final String OPCODE_FIELD = "op";
  private static final List<String> ASPECTS =
      Arrays.stream(Aspect.values()).map(aspect -> aspect.name().toLowerCase(Locale.ROOT)).toList();

  private final Layout layout;
  private final List<Item.Field> fields;
  private final int results;
  private final Item.OpcodeRow row;
  private final List<Parameter> operands = new ArrayList<>();
  private final List<Integer> fixedMask;
  private final List<Integer> fixedBits;
  private final List<Slot> slots = new ArrayList<>();

  EncodingChecker(Layout layout, Item.OpcodeRow row, Signature instruction) {
    this.layout = layout;
    this.row = row;
    fields = layout.rows(Item.Field.class);
    results = instruction.results().size();
    operands.addAll(instruction.results());
    operands.addAll(instruction.parameters());
    fixedMask = new ArrayList<>(Collections.nCopies(layout.bits() / 32, 0));
    fixedBits = new ArrayList<>(fixedMask);
  }

  Encoding bind(
      int opcodeOffset, Scope scope, OperandKinds kinds, Set<String> registers, String suffix) {
    if (layout.bits() > MAX_BITS) {
      throw new CheckFailure(
          row.instruction().span(),
          "an instruction with a meaning has at most " + MAX_BITS + " bits",
          "use a shorter format");
    }
    List<String> fieldNames = fields.stream().map(field -> field.name().text()).toList();
    Map<String, Long> given = TargetChecker.byName(row.fixed(), scope, fieldNames, "field");
    if (!fieldNames.contains(OPCODE_FIELD)) {
      throw new CheckFailure(
          layout.span(),
          layout.name() + " has opcodes, but no field for them",
          "name that field 'op'");
    }
    given.put(OPCODE_FIELD, scope.number(row.number()) + opcodeOffset);
    layout.rows(Item.Fixed.class).forEach(fixed -> fix(fixed.bits(), fixed.value()));
    for (Item.Field field : fields) {
      Long value = given.get(field.name().text());
      if (value != null) {
        fix(field.bits(), FormatChecker.requireFit(value, field.bits(), row.number().span()));
      } else if (!bindField(field, kinds)) {
        fix(field.bits(), field.fallback());
      }
    }
    Map<Integer, String> fixedRegisters = new TreeMap<>();
    Map<Integer, Integer> ties = new TreeMap<>();
    for (Item.Implied implied : layout.rows(Item.Implied.class)) {
      int operand = indexOf(implied.operand().text());
      int other = indexOf(implied.sameAs().text());
      if (operand >= 0 && registers.contains(implied.sameAs().text())) {
        fixedRegisters.put(operand, implied.sameAs().text());
      } else if (!registers.contains(implied.sameAs().text())
          && !fieldNames.contains(implied.sameAs().text())) {
        List<String> known = new ArrayList<>(fieldNames);
        known.addAll(registers);
        throw Declarations.unknown(implied.sameAs(), "field or register", known);
      } else if (operand >= 0 && other >= 0) {
        if (other != 0
            || operand < results
            || results == 0
            || operands.get(0).width() != operands.get(operand).width()) {
          throw new CheckFailure(
              implied.operand().span(),
              "only an input can be tied, and only to a first result of its width",
              "check the operands of " + row.instruction().text());
        }
        ties.put(operand, other);
      }
    }
    Encoding encoding =
        new Encoding(
            layout.name(),
            row.spelling().text(),
            suffix,
            fixedMask,
            fixedBits,
            slots,
            fixedRegisters,
            ties,
            row.instruction().span());
    for (int i = 0; i < operands.size(); i++) {
      boolean isState =
          operands.get(i).place() == Place.SCC || operands.get(i).place() == Place.EXEC;
      if (!isState
          && encoding.slot(i, Aspect.VALUE) == null
          && !fixedRegisters.containsKey(i)
          && !ties.containsKey(i)) {
        throw new DoesNotBind(row.instruction(), layout.name(), operands.get(i).name());
      }
    }
    return encoding;
  }

  private int indexOf(String operand) {
    int index = operands.size() - 1;
    while (index >= 0 && !operands.get(index).name().equals(operand)) {
      index--;
    }
    return index;
  }

  private boolean bindField(Item.Field field, OperandKinds kinds) {
    String[] name = field.name().text().split("\\.", 2);
    Aspect aspect =
        name.length == 1 ? Aspect.VALUE : aspect(new Name(field.name().span(), name[1]));
    int index = indexOf(name[0]);
    if (index < 0) {
      return false;
    }
    Parameter operand = operands.get(index);
    boolean applies =
        switch (aspect) {
          case VALUE -> operand.place() != Place.SCC && operand.place() != Place.EXEC;
          case NEG, ABS -> operand.isFloat();
          case HIGH -> operand.width() == 16;
          case UPPER -> operand.isConstant();
          case PRESENT -> true;
        };
    if (applies) {
      OperandKind kind = aspect == Aspect.VALUE ? kind(field, operand, kinds) : null;
      slots.add(new Slot(index, aspect, field.bits().low(), field.bits().count(), kind));
    }
    return applies;
  }

  private @Nullable OperandKind kind(Item.Field field, Parameter operand, OperandKinds kinds) {
    Name name = field.kind();
    String upper = operand.name() + UPPER;
    int upperBits =
        fields.stream()
            .filter(other -> other.name().text().equals(upper))
            .mapToInt(other -> other.bits().count())
            .sum();
    if (operand.isConstant()
        ? name != null || operand.width() != field.bits().count() + upperBits
        : name == null) {
      throw new CheckFailure(
          row.instruction().span(),
          "the operand '" + operand.name() + "' does not suit its field in " + layout.name(),
          "an immediate is 'const' and as wide as its field; any other operand needs a field with 'as KIND'");
    }
    return name == null ? null : kinds.inField(name, field.bits());
  }

  private static Aspect aspect(Name part) {
    if (!ASPECTS.contains(part.text())) {
      throw Declarations.unknown(part, "part of an operand named", ASPECTS);
    }
    return Aspect.valueOf(part.text().toUpperCase(Locale.ROOT));
  }

  private void fix(Item.Range bits, long value) {
    int dword = bits.low() / 32;
    fixedMask.set(dword, fixedMask.get(dword) | (int) Bits.ones(bits.count()) << (bits.low() % 32));
    fixedBits.set(dword, fixedBits.get(dword) | (int) value << (bits.low() % 32));
  }

  /** Whether some bits would decode as either. A narrower form of one mnemonic is no clash. */
  static boolean clash(Encoding a, Encoding b) {
    boolean aWithinB = true;
    boolean bWithinA = true;
    for (int i = 0; i < Math.min(a.fixedMask().size(), b.fixedMask().size()); i++) {
      int shared = a.fixedMask().get(i) & b.fixedMask().get(i);
      if (((a.fixedBits().get(i) ^ b.fixedBits().get(i)) & shared) != 0) {
        return false;
      }
      aWithinB &= shared == b.fixedMask().get(i);
      bWithinA &= shared == a.fixedMask().get(i);
    }
    return !a.spelling().equals(b.spelling()) || aWithinB == bWithinA;
  }

  /**
   * What a shorter encoding takes and the general one does not, as words; null if nothing. A
   * literal does not count, since it can be moved to a register.
   */
  static @Nullable String beyond(Encoding shorter, Encoding general, int operand, int width) {
    OperandKind own = shorter.kind(operand);
    OperandKind other = general.kind(operand);
    if (own == null || other == null) {
      return null;
    }
    Map<String, Boolean> extras = new LinkedHashMap<>();
    extras.put(
        "a scalar register", own.sgpr() >= 0 && (other.sgpr() < 0 || other.shift() > own.shift()));
    extras.put("a vector register", own.vgpr() >= 0 && other.vgpr() < 0);
    extras.put("an inline constant", own.inline() && !other.inline());

    extras.put("off", own.off() >= 0 && other.off() < 0);
    extras.put(
        "a register of its own",
        general.ties().containsKey(operand) && !shorter.ties().containsKey(operand));
    extras.put(
        "a modifier",
        Stream.of(Aspect.NEG, Aspect.ABS, Aspect.HIGH)
            .anyMatch(
                modifier ->
                    shorter.takes(operand, modifier, width)
                        && !general.takes(operand, modifier, width)));
    return extras.entrySet().stream()
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(null);
  }
}
