package dev.wavesmith.core.llvm;

import dev.wavesmith.core.nir.Nir;

/** What generated LLVM rules ask of the pass that runs them. An LLVM value is a handle. */
public interface LlvmEmitter {
  /** The handle of an instruction that gives no value. */
  int NOTHING = -1;

  Nir nir();

  /** Whether the caller only asks if some rule matches, so that none may emit anything. */
  boolean isOnlyAsking();

  /** Whether a NIR value is known to be the same in all active lanes. */
  boolean isUniform(int value);

  /** What a NIR value has become. */
  int use(int value);

  int constant(int width, long bits);

  /** The same bits in a type of the same width. */
  int as(String type, int handle);

  /**
   * Appends lines, of which the last gives the result.
   *
   * @param type of the result; empty if there is none
   * @param text in which {@code {2}} stands for the value of operand 2, {@code [2:a|b]} for the
   *     choice that this constant makes, and {@code %2} for a temporary
   */
  int emit(String type, String text, int... operands);
}
