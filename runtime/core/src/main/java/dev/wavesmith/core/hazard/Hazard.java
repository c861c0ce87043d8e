package dev.wavesmith.core.hazard;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of instructions that must not run. Others may come between its steps.
 *
 * @param variables each stands for the same register, out of its set, in all steps
 * @param fix goes before the last step, as often as it takes to end the hazard
 */
public record Hazard(String name, List<Registers> variables, List<Stage> steps, Fix fix) {
  /** In place of a variable's index. */
  public static final int NO_VARIABLE = -1;

  /** All vector registers, or the scalar ones whose codes are set in 128 bits. */
  public record Registers(boolean isVector, long low, long high) {}

  /**
   * A step, which any one of the events takes.
   *
   * @param until any one of these, before the next step, ends the sequence; if there are none,
   *     those of the step before go on counting
   */
  public record Stage(List<Event> events, List<Expiry> until) {}

  /** So many instructions, each of which counts as the first of the events that it is. */
  public record Expiry(int count, List<Event> events) {}

  /** One of some instructions, where it meets all of the conditions. */
  public record Event(BitSet opcodes, List<Access> accesses, List<Value> values) {}

  /**
   * The instruction reads or writes a variable's register, or one of a set.
   *
   * @param isPair whether the other register of its aligned pair will do
   * @param operand the operand's name, "mask" for a lane mask, "high" for a register's high half,
   *     or empty for any
   */
  public record Access(
      boolean isNegated,
      boolean reads,
      boolean writes,
      boolean isPair,
      int variable,
      Registers registers,
      String operand) {}

  /** What is asked of an immediate operand. */
  public record Value(String operand, Test test, int number) {}

  /** How an immediate operand counts. */
  public enum Test {
    EQUAL,
    DIFFERENT,
    /** The instruction counts as many more times as the operand says, up to the number. */
    PLUS
  }

  /**
   * An instruction; each operand is a variable's register, or else its value.
   *
   * @param asked all that the hazard asks of its operands, if that is one value or one "plus"
   */
  public record Fix(
      int opcode, List<Integer> variables, List<Long> values, @Nullable Value asked) {}

  /** A set of opcodes, from the first of each run and the one after its last. */
  public static BitSet opcodes(String runs) {
    BitSet opcodes = new BitSet();
    String[] bounds = runs.split(" ", -1);
    for (int i = 0; i < bounds.length; i += 2) {
      opcodes.set(Integer.parseInt(bounds[i]), Integer.parseInt(bounds[i + 1]));
    }
    return opcodes;
  }
}
