package dev.wavesmith.dsl.model;

import dev.wavesmith.core.hazard.Hazard;
import dev.wavesmith.dsl.text.Assembly;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A processor at one wave size, with all that it inherits.
 *
 * @param codeId the {@link #id} of the first target with the same instructions, meanings, roles and
 *     rules; such targets share those lists, and differ only in numbers, counters and hazards
 * @param instructions in the order of their numbers in generated code
 * @param intrinsics the meanings of those that have one
 * @param pseudos the meanings of pseudo-instructions
 * @param contracts of all that has clauses
 * @param functions the NIR functions that differ between processors
 * @param tables the rows of each table, by its name
 */
public record Target(
    String processor,
    int waveSize,
    String codeId,
    Set<String> features,
    Map<String, Long> parameters,
    Map<String, Map<String, Long>> tables,
    Map<Integer, Double> inlineFloats,
    List<Descriptor> descriptors,
    List<Instruction> instructions,
    Assembly assembly,
    Repertoire repertoire,
    List<Counter> counters,
    List<Hazard> hazards,
    Map<Signature, Meaning> intrinsics,
    Map<Signature, Meaning> pseudos,
    Map<Signature, Contract> contracts,
    List<Model.Routine> functions,
    List<Model.Routine> roles,
    List<Rule> lowerings,
    Selection selection,
    Llvm llvm) {

  /** A name for generated code. */
  public String id() {
    return processor + "w" + waveSize;
  }

  /** Whether this is the first of the targets that have its code. */
  public boolean ownsCode() {
    return codeId.equals(id());
  }

  /** A record of bit fields in memory. */
  public record Descriptor(String name, int bits, List<DescriptorField> fields) {}

  /** A field, and the value that it has unless another is given. */
  public record DescriptorField(String name, int low, int width, long fallback) {}

  /**
   * Counts instructions in flight. An immediate operand with its name waits until at most that many
   * are left. Instructions of the in-order classes finish in the order of their issue.
   */
  public record Counter(
      String name, Set<String> inOrder, Set<String> anyOrder, boolean writesInOrder) {}

  /**
   * The selection rules, by where they leave the result.
   *
   * @param vector also those for lane masks and for operations without a result
   * @param pseudo those that lower pseudo-instructions
   * @param scalarOperands for an operation that can be scalar, a bit for each operand that must be
   */
  public record Selection(
      List<Rule> scalar,
      List<Rule> vector,
      List<Rule> scc,
      List<Rule> pseudo,
      Map<Signature, Integer> scalarOperands) {}
}
