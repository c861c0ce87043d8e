package dev.wavesmith.emulator.isa;

import dev.wavesmith.core.assembly.InstructionParts;
import dev.wavesmith.core.assembly.InstructionParts.Kind;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.core.tools.MnemonicMeanings;
import dev.wavesmith.emulator.isa.Repertoire.Entry;
import dev.wavesmith.emulator.isa.Repertoire.Parameter;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the meaning of an instruction by its mnemonic, and gives each parameter the operand or
 * field of its name. A meaning fits only if it and its modifiers take all that the instruction
 * says.
 */
public final class MeaningBinder {
  /** The table of the scalar operand codes under which the emulator keeps a wave's modes. */
  public static final String WAVE_STATE = "wave_state";

  /** The constant by which a meaning says that m0 is added to some of its registers' numbers. */
  public static final String INDEXED = "indexed";

  private static final String PAIR_SEPARATOR = " :: ";
  private static final String SECOND = "2";
  static final String HALF_VIEW = "_16";
  private static final String EARLIER_VIEW = "_before";
  static final String OLD = "old";
  private static final List<String> INDEXABLE = List.of("a", "b", "c", "d");

  private final Repertoire repertoire;
  private final Hardware hardware;
  private final InstructionParts parts;
  private final Modes modes;
  private final Entry entry;

  /** What the names of its operands end in, in the text. */
  private final String ending;

  private final Bound bound;
  private final List<String> names;
  private final Set<String> ownFields = new HashSet<>();

  private MeaningBinder(
      Repertoire repertoire, InstructionParts parts, Modes modes, Entry entry, String ending) {
    this.repertoire = repertoire;
    this.parts = parts;
    this.modes = modes;
    this.entry = entry;
    this.ending = ending;
    hardware = repertoire.hardware();
    bound = new Bound(entry.opcode(), entry.meaning().body(), entry.info());
    names = entry.meaning().operands().stream().map(Parameter::name).toList();
  }

  /** One meaning, or two that run together; none if the definitions have none that fits. */
  public static List<Bound> bind(Repertoire repertoire, InstructionText text, Modes modes) {
    int separator = text.text().indexOf(PAIR_SEPARATOR);
    List<List<Entry>> choices = new ArrayList<>();
    for (Entry first : repertoire.entries(text.form().name(), text.form().suffix())) {
      if (separator < 0) {
        choices.add(List.of(first));
      } else {
        String second = text.text().substring(separator + PAIR_SEPARATOR.length()).split(" ", 2)[0];
        repertoire
            .entries(second, MnemonicMeanings.SECOND_SUFFIX)
            .forEach(other -> choices.add(List.of(first, other)));
      }
    }
    for (List<Entry> entries : choices) {
      InstructionParts parts = text.parts();
      repertoire.list("inert_fields").keySet().forEach(parts::takeField);
      if (separator >= 0) {
        parts.takeField("second");
      }
      List<Bound> all = new ArrayList<>();
      for (int i = 0; i < entries.size(); i++) {
        MeaningBinder binder =
            new MeaningBinder(repertoire, parts, modes, entries.get(i), i == 0 ? "" : SECOND);
        if (binder.fits()) {
          all.add(binder.bound);
        }
      }
      if (all.size() == entries.size() && parts.isAllTaken()) {
        return all;
      }
    }
    return List.of();
  }

  private boolean fits() {
    for (Map.Entry<String, Long> field : entry.fields().entrySet()) {
      if (!parts.hasField(field.getKey()) || parts.takeField(field.getKey()) != field.getValue()) {
        return false;
      }
      ownFields.add(field.getKey());
    }
    List<Parameter> operands = entry.meaning().operands();
    for (int i = 0; i < operands.size(); i++) {
      Parameter parameter = operands.get(i);
      if (!(parameter.has(InstructionInfo.IMMEDIATE)
          ? bindField(i, parameter)
          : bindOperand(i, parameter))) {
        return false;
      }
    }
    placeResultHalf();
    new ModifierBinder(repertoire, parts, entry, bound, ownFields).bind(modes);
    addIndex();
    return true;
  }

  private boolean bindField(int index, Parameter parameter) {
    Long value = parameter.takeFrom(parts);
    if (value != null) {
      ownFields.add(parameter.name());
      bound.operands[index] = Operand.constant(0, 1);
      bound.values[index] = value;
    }
    return value != null;
  }

  private boolean bindOperand(int index, Parameter parameter) {
    int dwords = entry.info().dwords(index);
    String name = nameInText(parameter.name());
    Long register = impliedRegister(parameter);
    if (register != null) {
      bound.operands[index] = Operand.register(register.intValue(), dwords);
      return true;
    } else if (parameter.name().equals(OLD)) {
      bound.operands[index] = bound.operands[0];
      bound.accumulators |= (bound.accumulators & 1) << index;
      return index > 0 && Operand.dwords(bound.operands[0]) == dwords;
    }
    if (parameter.has(InstructionInfo.SOME)) {
      int[] registers = parts.takeVectorRegisters(name);
      boolean fits = registers.length > 0 && registers.length <= dwords;
      if (fits) {
        bound.setRegisters(index, registers, parts.isOpenEnded(name));
      }
      return fits;
    }
    InstructionParts.Value value = parts.takeOperand(name);
    if (value.kind() == Kind.OFF) {
      bound.values[index] = parameter.fallback() == null ? 0 : parameter.fallback();
      return parameter.fallback() != null;
    }
    int modifiers = modifiers(index, parameter, name) | (value.isHigh() ? Operand.HIGH : 0);
    boolean isHigh = (modifiers & Operand.HIGH) != 0;
    if (value.dwords() != dwords || (isHigh && parameter.width() != Short.SIZE)) {
      return false;
    }
    if (value.kind() == Kind.ACCUMULATOR) {
      int first = Operand.FIRST_VGPR + modes.firstAccumulator() + value.code();
      bound.operands[index] = modifiers | Operand.register(first, dwords);
      bound.accumulators |= 1 << index;
      return true;
    }
    boolean isPlainRegister = value.kind() == Kind.REGISTER && isRegister(value.code());
    Long constant = isPlainRegister ? null : constant(index, parameter, value, isHigh);
    bound.values[index] = constant == null ? 0 : constant;
    bound.operands[index] =
        modifiers
            | (isPlainRegister
                ? Operand.register(value.code(), dwords)
                : Operand.constant(value.code(), dwords));
    return isPlainRegister || (constant != null && !parameter.has(InstructionInfo.MASK));
  }

  private String nameInText(String parameter) {
    String own = parameter.replace(HALF_VIEW, "").replace(EARLIER_VIEW, "") + ending;
    return repertoire.list("operand_names").entrySet().stream()
        .filter(row -> row.getValue().equals(own) && parts.hasOperand(row.getKey()))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(own);
  }

  private @Nullable Long impliedRegister(Parameter parameter) {
    String name =
        parameter.has(InstructionInfo.SCC)
            ? "scc"
            : parameter.has(InstructionInfo.EXEC) ? "exec" : parameter.name();
    return hardware.table("registers").getOrDefault(name, hardware.table(WAVE_STATE).get(name));
  }

  /**
   * The codes from the first inline constant on are no registers that the emulator has, but SCC.
   */
  private boolean isRegister(int code) {
    return code >= Operand.FIRST_VGPR || code < scalarEnd() || code == hardware.register("scc");
  }

  private int modifiers(int index, Parameter parameter, String name) {
    int modifiers = 0;
    if (parameter.has(InstructionInfo.FLOAT) && index >= entry.meaning().results()) {
      modifiers |= parts.takeField(name + "_neg") == 0 ? 0 : Operand.NEG;
      modifiers |= parts.takeField(name + "_abs") == 0 ? 0 : Operand.ABS;
    }
    if (parameter.width() == Short.SIZE) {
      modifiers |= parts.takeField(name + "_high") == 0 ? 0 : Operand.HIGH;
    }
    return modifiers;
  }

  /** Null where processors differ in what it gives, or the emulator has no such register. */
  private @Nullable Long constant(
      int index, Parameter parameter, InstructionParts.Value value, boolean isHigh) {
    int width = parameter.width();
    if (index < entry.meaning().results()) {
      return null;
    } else if (value.kind() == Kind.REGISTER) {
      return hardware.table("register_values").entrySet().stream()
          .filter(row -> hardware.entry("other_registers", row.getKey()) == value.code())
          .map(Map.Entry::getValue)
          .findFirst()
          .orElse(null);
    } else if (value.kind() == Kind.LITERAL) {
      return width <= Integer.SIZE ? Long.valueOf(value.bits()) : widened(parameter, value.bits());
    } else if (isHigh || !hardware.inlineFloats().containsKey(value.code())) {
      return isHigh ? null : value.bits();
    } else if (parameter.has(InstructionInfo.FLOAT)) {
      return Floats.nearest(width, hardware.inlineFloats().getOrDefault(value.code(), 0.0));
    }
    return width == Short.SIZE ? null : value.bits();
  }

  /** A literal is the high half of a double. The definitions say how it becomes a long integer. */
  private @Nullable Long widened(Parameter parameter, long literal) {
    if (parameter.has(InstructionInfo.FLOAT)) {
      return literal << Integer.SIZE;
    }
    Long isSigned = hardware.table("signed_literals").get(entry.meaning().name());
    if (isSigned == null) {
      return literal == (int) literal ? literal : null;
    }
    return isSigned == 0 ? literal : (long) (int) literal;
  }

  /** A meaning whose result always goes to one half says so with the default of {@code d_high}. */
  private void placeResultHalf() {
    int stated = names.indexOf("d_high");
    bound.namesResultHalf = stated >= 0 || parts.isFree("d_high");
    if (stated >= 0 && bound.values[stated] != 0) {
      bound.operands[0] |= Operand.HIGH;
    }
  }

  private void addIndex() {
    int own = names.indexOf(INDEXED);
    long indexed =
        own >= 0
            ? bound.values[own]
            : entry.info().isIn(InstructionClass.VECTOR_ALU) ? modes.indexed() : 0;
    for (int bit = 0; bit < INDEXABLE.size(); bit++) {
      int i = names.indexOf(INDEXABLE.get(bit));
      if ((indexed >> bit & 1) != 0 && i >= 0 && Operand.isRegister(bound.operands[i])) {
        int first = Operand.index(bound.operands[i]);
        boolean isVector = first >= Operand.FIRST_VGPR;
        long moved = first + (isVector || own >= 0 ? Integer.toUnsignedLong(modes.index()) : 0);
        if (moved + entry.info().dwords(i) > (isVector ? Operand.FIRST_VIRTUAL : scalarEnd())) {
          throw new DeviceFault(
              "its index, %d, leads beyond the registers".formatted(modes.index()));
        }
        bound.operands[i] = Operand.withIndex(bound.operands[i], (int) moved);
      }
    }
  }

  private int scalarEnd() {
    return hardware.entry("constants", "zero_code");
  }
}
