package dev.wavesmith.core.nir;

/** A set of rules that replace an instruction while it is built. */
public interface Rewriter {
  /**
   * Matches the last instruction. A rule that fires calls {@link Builder#retract} first.
   *
   * @return what stands for the instruction, or {@link Builder#NO_MATCH}
   */
  int rewrite(int value);
}
