package dev.wavesmith.compiler.opt;

import dev.wavesmith.compiler.machine.Occupancy;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.Rewriter;
import dev.wavesmith.generated.nir.NirBuilder;

/**
 * Moves each loop's test to its bottom, which saves a branch a round, and what does not change out
 * of it. It also flattens small branches, so the lowering rules stay on for the selects from that.
 */
final class LoopOptimizer extends Rebuilder {
  private final Rewriter rules;
  private final LoopNest loops = new LoopNest();
  private final Invariants invariants;
  private final Flattener flattener = new Flattener(this);

  /** Whether the code being built is a copy that comes before its loop. */
  private boolean isBeforeLoop;

  LoopOptimizer(NirBuilder builder, Rewriter rules, Occupancy occupancy) {
    super(builder);
    this.rules = rules;
    invariants = new Invariants(loops, occupancy);
  }

  @Override
  void prepare() {
    builder.lowerWith(rules);
    loops.analyze(source, live);
    invariants.choose(source, live);
  }

  @Override
  boolean flatten(int start) {
    boolean isTaken = flattener.takes(start);
    if (isTaken) {
      flattener.flatten(start);
    }
    return isTaken;
  }

  @Override
  int testToRotate(int loop) {
    int test = loops.topTest(loops.startingAt(loop));
    isBeforeLoop = test != Nir.NONE;
    return test;
  }

  @Override
  void beforeLoop(int loop) {
    for (int value = invariants.firstBefore(loops.startingAt(loop));
        value != Nir.NONE;
        value = invariants.next(value)) {
      builder.forbid(source.forbidden(value));
      define(value, copy(value));
      builder.nir().inheritLine(source, value);
    }
    isBeforeLoop = false;
  }

  @Override
  int rebuild(int value) {
    int leftLoop = invariants.leftLoop(value);
    boolean isBuilt =
        leftLoop != LoopNest.NO_LOOP && !(isBeforeLoop && leftLoop == loops.around(value));
    return isBuilt ? map(value) : copy(value);
  }
}
