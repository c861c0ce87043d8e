package dev.wavesmith.core.machine;

import dev.wavesmith.core.nir.Nir;

/**
 * What generated selection rules ask of the pass that runs them. Rules are chosen from the last NIR
 * instruction to the first, so that a value which all its users absorb is never computed, and then
 * emitted in order.
 */
public interface Selection {
  Nir nir();

  /** Whether a value is a constant or lives in scalar registers. */
  boolean isScalar(int value);

  boolean isUniform(int value);

  boolean isUnused(int value);

  boolean isUsedOnce(int value);

  /** Whether the same lanes are active at two instructions. */
  boolean hasSameLanes(int earlier, int later);

  /** Notes that a chosen rule takes a value, in an operand that can have these modifiers. */
  void need(int value, int modifiers);

  /** Notes that a chosen rule takes a uniform boolean in SCC. */
  void needScc(int value);

  /** Records the next of the values that a chosen rule's pattern bound. */
  void bind(int value);

  int bound(int choice, int index);

  /** The operand for a value that {@link #need} announced. */
  int use(int value, int modifiers);

  /** Puts a value that {@link #needScc} announced into SCC. */
  int useScc(int value);
}
