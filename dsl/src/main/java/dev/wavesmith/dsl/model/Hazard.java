package dev.wavesmith.dsl.model;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hazard that instructions of a target can meet, with its groups and selectors worked out. The
 * runtime's record of the same name says what each part means.
 */
public record Hazard(String name, List<Registers> variables, List<Stage> steps, Fix fix) {
  /** In place of a variable's index. */
  public static final int NO_VARIABLE = -1;

  /** All vector registers, or the scalar ones whose codes are set in 128 bits. */
  public record Registers(boolean isVector, long low, long high) {}

  /** A step, and what makes it harmless again. */
  public record Stage(List<Event> events, List<Expiry> until) {}

  /** So many instructions. */
  public record Expiry(int count, List<Event> events) {}

  /** Instructions, by their place in the target's list, that meet some conditions. */
  public record Event(BitSet opcodes, List<Access> accesses, List<Value> values) {}

  /** What an instruction does with registers; {@code operand} is empty for any. */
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
    PLUS
  }

  /**
   * An instruction; each operand is a variable's register, or else its value.
   *
   * @param asked all that the hazard asks of its operands, if that is one value or one "plus"
   */
  public record Fix(
      int opcode, List<Integer> variables, List<Long> values, @Nullable Value asked) {}
}
