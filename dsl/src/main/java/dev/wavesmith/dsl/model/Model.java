package dev.wavesmith.dsl.model;

import dev.wavesmith.dsl.diagnostic.Span;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checked definitions. Lists of rules are in the order in which they are tried.
 *
 * @param hash names the text of the definitions, whatever its line ends
 * @param operations every NIR opcode, in the order of their numbers
 * @param functions those that are the same for all processors
 * @param modifiers the operation that each operand modifier performs
 * @param parameters the numbers that each target must give
 * @param classes instruction classes, in the order of their bits
 */
public record Model(
    String hash,
    Map<String, List<String>> enumerations,
    List<Operation> operations,
    List<Routine> functions,
    List<Rule> rewrites,
    List<Rule> upperBounds,
    List<Rule> possibleBits,
    Map<String, List<SpirvRow>> spirv,
    Map<String, String> modifiers,
    List<String> parameters,
    List<String> classes,
    List<Target> targets) {

  /**
   * A NIR opcode.
   *
   * @param precondition what its constant operands must satisfy
   * @param meaning null for an intrinsic, whose meaning each target has
   */
  public record Operation(Signature signature, Term precondition, @Nullable Meaning meaning) {}

  /** A NIR function or a role. */
  public record Routine(Signature signature, List<Step> body) {}

  /**
   * A SPIR-V number.
   *
   * @param instances of the operation or function that it stands for, if any
   * @param value of the enumeration member that it stands for, or -1
   */
  public record SpirvRow(
      String name, int number, List<Signature> instances, int value, Span span) {}
}
