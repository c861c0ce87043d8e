package dev.wavesmith.core.machine;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The tables of a processor at one wave size.
 *
 * @param instructions by opcode
 */
public record Hardware(
    String processor,
    int waveSize,
    Set<String> features,
    List<InstructionInfo> instructions,
    Map<String, Map<String, Long>> tables,
    Map<Integer, Double> inlineFloats,
    Map<String, Layout> descriptors,
    List<Counter> counters,
    List<Hazard> hazards) {

  /**
   * Counts instructions in flight; an immediate operand with its name waits until at most that many
   * are left. Instructions of one in-order class finish in the order of their issue.
   *
   * @param inOrder classes, a bit each
   * @param anyOrder classes, a bit each
   */
  public record Counter(String name, int inOrder, int anyOrder) {}

  /**
   * An instruction of the reader class must not read a register that one of the writer class wrote,
   * until any one of the expiries has come between.
   *
   * @param fix the opcode of an instruction that ends the hazard
   */
  public record Hazard(
      String name, int writer, boolean onVgprs, int reader, List<Expiry> expiries, int fix) {}

  /** So many instructions of a class. */
  public record Expiry(int instructionClass, int count) {}

  /** One of the definitions' tables; empty if there is none. Its rows have no order. */
  public Map<String, Long> table(String name) {
    return tables.getOrDefault(name, Map.of());
  }

  /** A row of one of the definitions' tables. */
  public int entry(String table, String key) {
    Long value = table(table).get(key);
    if (value == null) {
      throw new IllegalStateException(
          "the table '" + table + "' of " + processor + " has no row '" + key + "'");
    }
    return value.intValue();
  }

  /** The operand code of a named register. */
  public int register(String name) {
    return entry("registers", name);
  }

  public Layout descriptor(String name) {
    Layout layout = descriptors.get(name);
    if (layout == null) {
      throw new IllegalStateException(processor + " has no descriptor '" + name + "'");
    }
    return layout;
  }
}
