package dev.wavesmith.core.machine;

import dev.wavesmith.core.hazard.Hazard;
import java.util.ArrayList;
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
   * are left. Instructions of the in-order classes finish in the order of their issue.
   *
   * @param inOrder classes, a bit each
   * @param anyOrder classes, a bit each
   * @param writesInOrder whether those that finish in order also write their registers in order
   */
  public record Counter(String name, int inOrder, int anyOrder, boolean writesInOrder) {}

  /** The instructions on a counter that finish in order, or the others. */
  public record Queue(int counter, int classes, int exceptClasses, boolean isInOrder) {
    public boolean takes(InstructionInfo instruction) {
      return instruction.isIn(classes) && !instruction.isIn(exceptClasses);
    }
  }

  public List<Queue> queues() {
    List<Queue> queues = new ArrayList<>();
    for (int i = 0; i < counters.size(); i++) {
      Counter counter = counters.get(i);
      if (counter.inOrder() != 0) {
        queues.add(new Queue(i, counter.inOrder(), counter.anyOrder(), true));
      }
      if (counter.anyOrder() != 0) {
        queues.add(new Queue(i, counter.anyOrder(), 0, false));
      }
    }
    return List.copyOf(queues);
  }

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
