package dev.wavesmith.dsl.model;

import java.util.List;

/**
 * What an operation or instruction does in one lane.
 *
 * @param results a formula for each result, in order
 * @param effects in order, after all formulas have been evaluated
 */
public record Meaning(List<Term> results, List<Effect> effects) {
  /** The effects that there are. */
  public enum Action {
    /** Space, address, a value of at most 32 bits, and the access's size as for a LOAD. */
    STORE,
    /** The address of the instruction to run next. */
    JUMP,
    /** Ends the wave. */
    HALT,
    /** Waits for the other waves of the workgroup. */
    SYNCHRONIZE
  }

  /** An action that happens where its guard is true. */
  public record Effect(Action action, Term guard, List<Term> arguments) {}
}
