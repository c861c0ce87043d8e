package dev.wavesmith.dsl.model;

import dev.wavesmith.core.hazard.Hazard;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The meanings that the emulator finds by an instruction's text, where no encoding of the compiler
 * has its bits. Targets that have the same one share this object.
 *
 * @param meanings they have no encodings
 * @param entries for one mnemonic, in the order in which they are tried
 * @param lists the rows of each {@code meanings} item that has a reserved name
 * @param hazards their opcodes count the target's instructions, and then the entries
 */
public record Repertoire(
    List<Instruction> meanings,
    List<Entry> entries,
    Map<String, List<Row>> lists,
    List<Hazard> hazards) {

  /**
   * A meaning of a mnemonic in the formats with one suffix.
   *
   * @param classes those of the meaning and of the formats
   * @param fields the values that some fields must have
   */
  public record Entry(
      String mnemonic, String suffix, int meaning, Set<String> classes, Map<String, Long> fields) {}

  /** {@code name as other}; without the {@code as}, both are the same. */
  public record Row(String name, String other) {}
}
