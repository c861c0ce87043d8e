package dev.wavesmith.reliability;

import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** A kind of input, and how to damage and use it. A {@link Campaign} makes it without arguments. */
interface Mutations {
  /**
   * One damaged input.
   *
   * @param name says where it is from and what it is for, and ends as its file should
   * @param isAccepted uses it, and is false after a clear refusal; anything thrown is a failure
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Mutant(String name, byte[] bytes, BooleanSupplier isAccepted) {}

  Mutant mutant(SplittableRandom random);
}
