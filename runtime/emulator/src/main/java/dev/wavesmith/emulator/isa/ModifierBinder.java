package dev.wavesmith.emulator.isa;

import dev.wavesmith.core.assembly.InstructionParts;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.emulator.isa.Repertoire.Entry;
import dev.wavesmith.emulator.isa.Repertoire.Meaning;
import dev.wavesmith.emulator.isa.Repertoire.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Gives a bound meaning the modifiers that the wave's modes and its remaining fields ask for. */
final class ModifierBinder {
  private static final String RESULT = "result";

  private final Repertoire repertoire;
  private final InstructionParts parts;
  private final Entry entry;
  private final Bound bound;
  private final Set<String> ownFields;
  private final List<String> names;

  /** {@code ownFields} are those that the meaning itself has taken. */
  ModifierBinder(
      Repertoire repertoire,
      InstructionParts parts,
      Entry entry,
      Bound bound,
      Set<String> ownFields) {
    this.repertoire = repertoire;
    this.parts = parts;
    this.entry = entry;
    this.bound = bound;
    this.ownFields = ownFields;
    names = entry.meaning().operands().stream().map(Parameter::name).toList();
  }

  void bind(Modes modes) {
    flushDenormals(modes);
    repertoire.meaningsIn("modifiers").forEach(this::addModifier);
  }

  private void flushDenormals(Modes modes) {
    if (repertoire.list("keeping_denormals").containsKey(entry.meaning().name())) {
      return;
    }
    for (Meaning flush : repertoire.meaningsIn("flushing")) {
      int width = flush.operands().get(0).width();
      for (int i = 0; i < names.size(); i++) {
        int bit = i < entry.meaning().results() ? 2 : 1;
        if ((modes.flushes() & bit) != 0
            && entry.info().has(i, InstructionInfo.FLOAT)
            && entry.info().width(i) == width) {
          bound.modifiers.add(new Bound.Modifier(flush.body(), i, width, true, false, List.of()));
        }
      }
    }
  }

  /** It applies if the instruction has its fields, and they do not all have its defaults. */
  private void addModifier(Meaning modifier) {
    List<Parameter> fields =
        modifier.inputs().stream().filter(input -> input.has(InstructionInfo.IMMEDIATE)).toList();
    Parameter subject = modifier.inputs().get(0);
    boolean isOnLanes = subject.has(InstructionInfo.IMMEDIATE);
    boolean isNeedless = true;
    for (Parameter field : fields) {
      boolean isThere = parts.hasField(field.name());
      if (ownFields.contains(field.name()) || (!isThere && field.fallback() == null)) {
        return;
      }
      isNeedless &= !isThere || Long.valueOf(parts.field(field.name())).equals(field.fallback());
    }
    int[] operands =
        isOnLanes
            ? new int[] {Bound.LANES}
            : IntStream.range(0, names.size()).filter(i -> suits(subject, i)).toArray();
    if (operands.length == 0) {
      return;
    }
    List<Long> constants = new ArrayList<>();
    for (Parameter field : fields) {
      constants.add(Objects.requireNonNull(field.takeFrom(parts), field.name()));
    }
    boolean takesOld =
        modifier.inputs().stream().anyMatch(input -> input.name().equals(MeaningBinder.OLD));
    for (int operand : isNeedless ? new int[0] : operands) {
      bound.modifiers.add(
          new Bound.Modifier(
              modifier.body(),
              operand,
              subject.width(),
              subject.has(InstructionInfo.FLOAT),
              takesOld,
              constants));
    }
  }

  /** A modifier of floats suits those of its width, and any other all that fills its registers. */
  private boolean suits(Parameter subject, int operand) {
    InstructionInfo info = entry.info();
    boolean isNamed =
        operand < info.resultCount()
            ? operand == 0 && subject.name().equals(RESULT)
            : names.get(operand).replace(MeaningBinder.HALF_VIEW, "").equals(subject.name());
    if (!isNamed
        || info.has(operand, InstructionInfo.MASK | InstructionInfo.SCC | InstructionInfo.EXEC)) {
      return false;
    }
    return subject.has(InstructionInfo.FLOAT)
        ? info.has(operand, InstructionInfo.FLOAT) && info.width(operand) == subject.width()
        : info.dwords(operand) * Integer.SIZE == subject.width();
  }
}
