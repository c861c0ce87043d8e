package dev.wavesmith.emulator.isa;

import dev.wavesmith.core.assembly.InstructionParts;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.tools.Lanes;
import dev.wavesmith.core.tools.MnemonicMeanings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The meanings of a target by mnemonic. It does not change once it is made. */
public final class Repertoire {
  /** An operand of a meaning; its traits are those of {@link InstructionInfo}. */
  record Parameter(String name, int width, int traits, @Nullable Long fallback) {
    boolean has(int anyOf) {
      return (traits & anyOf) != 0;
    }

    /** Null if there is neither a field nor a default, or if the parameter is too narrow. */
    @Nullable Long takeFrom(InstructionParts parts) {
      if (!parts.hasField(name)) {
        return fallback;
      }
      long value = parts.takeField(name);
      boolean isHeld = value < 0 ? width >= Integer.SIZE : (value & ~Bits.ones(width)) == 0;
      return isHeld ? value & Bits.ones(width) : null;
    }
  }

  /** {@code operands} has the results first. */
  record Meaning(int body, String name, int results, List<Parameter> operands) {
    List<Parameter> inputs() {
      return operands.subList(results, operands.size());
    }
  }

  /** A meaning of a mnemonic, where some fields have these values. */
  record Entry(int opcode, Meaning meaning, InstructionInfo info, Map<String, Long> fields) {}

  private static final Map<String, Integer> PLACES =
      Map.of(
          "CONST", InstructionInfo.IMMEDIATE,
          "MASK", InstructionInfo.MASK,
          "SOME", InstructionInfo.SOME,
          "SCC", InstructionInfo.SCC,
          "EXEC", InstructionInfo.EXEC);

  private final MnemonicMeanings generated;
  private final Hardware hardware;
  private final List<Meaning> meanings = new ArrayList<>();
  private final Map<String, Meaning> meaningsByName = new HashMap<>();
  private final Map<String, List<Entry>> entries = new HashMap<>();

  /** By list, then from the name after {@code as} to the one before. */
  private final Map<String, Map<String, String>> lists = new HashMap<>();

  Repertoire(Hardware compiled, MnemonicMeanings generated) {
    this.generated = generated;
    List<InstructionInfo> instructions = new ArrayList<>(compiled.instructions());
    for (String row : generated.table().split(";", -1)) {
      String[] words = row.split(" ", -1);
      switch (words[0]) {
        case "" -> {}
        case "meaning" -> addMeaning(words, compiled.waveSize());
        case "entry" -> instructions.add(addEntry(words, instructions.size()));
        default ->
            lists.computeIfAbsent(words[0], list -> new LinkedHashMap<>()).put(words[2], words[1]);
      }
    }
    hardware =
        new Hardware(
            compiled.processor(),
            compiled.waveSize(),
            compiled.features(),
            List.copyOf(instructions),
            compiled.tables(),
            compiled.inlineFloats(),
            compiled.descriptors(),
            compiled.counters(),
            generated.allHazards());
  }

  private void addMeaning(String[] words, int waveSize) {
    List<Parameter> operands =
        Arrays.stream(words, 3, words.length).map(word -> parameter(word, waveSize)).toList();
    Meaning meaning = new Meaning(meanings.size(), words[1], Integer.parseInt(words[2]), operands);
    meanings.add(meaning);
    meaningsByName.put(meaning.name(), meaning);
  }

  private static Parameter parameter(String word, int waveSize) {
    String[] parts = word.split(":", -1);
    int place = PLACES.getOrDefault(parts[2], 0);
    return new Parameter(
        parts[0],
        place == InstructionInfo.MASK ? waveSize : Integer.parseInt(parts[1]),
        place | (parts[3].isEmpty() ? 0 : InstructionInfo.FLOAT),
        parts[4].isEmpty() ? null : Long.valueOf(parts[4]));
  }

  private InstructionInfo addEntry(String[] words, int opcode) {
    Meaning meaning = meanings.get(Integer.parseInt(words[2]));
    List<InstructionInfo.Slot> slots = new ArrayList<>();
    for (Parameter operand : meaning.operands()) {
      slots.add(new InstructionInfo.Slot(operand.name(), operand.width(), operand.traits()));
    }
    InstructionInfo info =
        new InstructionInfo(
            meaning.name(), Integer.parseInt(words[3]), false, meaning.results(), slots);
    Map<String, Long> fields = new HashMap<>();
    for (int i = 4; i < words.length; i++) {
      String[] parts = words[i].split(":", -1);
      fields.put(parts[0], Long.valueOf(parts[1]));
    }
    entries
        .computeIfAbsent(words[1], key -> new ArrayList<>())
        .add(new Entry(opcode, meaning, info, fields));
    return info;
  }

  /** The target's tables, with an opcode for each entry and the hazards of those too. */
  public Hardware hardware() {
    return hardware;
  }

  /** Performs a meaning, and returns whether it has a body. */
  public boolean run(int body, Lanes lanes) {
    return generated.run(body, lanes);
  }

  List<Entry> entries(String mnemonic, String suffix) {
    return entries.getOrDefault(mnemonic + ":" + suffix, List.of());
  }

  /** The rows of a {@code meanings} item with a reserved name, by their last word. */
  Map<String, String> list(String name) {
    return lists.getOrDefault(name, Map.of());
  }

  List<Meaning> meaningsIn(String list) {
    return list(list).values().stream()
        .map(name -> Objects.requireNonNull(meaningsByName.get(name)))
        .toList();
  }
}
