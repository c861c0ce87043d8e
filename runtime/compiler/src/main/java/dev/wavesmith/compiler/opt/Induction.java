package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;

/** Finds what holds of a loop's phi in every round, which facts about single operations cannot. */
final class Induction {
  private Induction() {}

  /**
   * Describes the new phi that stands for one of the source.
   *
   * @param test an IF whose condition is false whenever the new phi is reached, or NONE
   */
  static void describe(NirBuilder builder, int rebuilt, Nir source, int phi, int test) {
    int next = source.operand(phi, 1);
    long maySet = source.maySet(phi);
    if (source.op(next) == Ops.IADD_32 && source.operand(next, 0) == phi) {
      long steps = source.maySet(source.operand(phi, 0)) | source.maySet(source.operand(next, 1));
      maySet &= steps | -steps;
    }
    long atMost = source.atMost(phi);
    int leaves = test == Nir.NONE ? Nir.NONE : source.operand(test, 0);
    if (leaves != Nir.NONE && source.op(leaves) == Ops.UGE_32 && source.operand(leaves, 0) == phi) {
      atMost = Math.min(atMost, Math.max(0, source.atMost(source.operand(leaves, 1)) - 1));
    }
    builder.describe(rebuilt, atMost, maySet, (source.variation(next) & Nir.VARIES_BY_LANE) != 0);
  }
}
