package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.core.nir.Rewriter;
import dev.wavesmith.generated.nir.NirBuilder;

/** Applies a target's lowering rules, telling them where every lane of the wave is active. */
final class OperationLowering extends Rebuilder {
  private final Divergence divergence = new Divergence(op -> 0);

  /** 1 for each convergent instruction that all lanes run together. */
  private final IntList hasAllLanes = new IntList();

  private Rewriter rules = value -> Builder.NO_MATCH;
  private boolean wavesAreFull;

  OperationLowering(NirBuilder builder) {
    super(builder);
    watchesDefinitions = true;
  }

  /** {@code fullWaves} says whether the workgroup's size is a multiple of the wave's. */
  void lower(Nir from, Nir to, Rewriter lowering, boolean fullWaves) {
    rules = lowering;
    wavesAreFull = fullWaves;
    run(from, to);
  }

  @Override
  void prepare() {
    builder.lowerWith(rules);
    hasAllLanes.fill(source.size(), 0);
    boolean asks = false;
    for (int at = 0; at < source.size() && !asks; at++) {
      asks = source.has(at, OpTable.CONVERGENT) && source.width(at) != 0;
    }
    if (asks && wavesAreFull) {
      divergence.analyze(source, live);
      for (int at = 0; at < source.size(); at++) {
        int op = source.op(at);
        if ((op == Nir.IF || op == Nir.BLOCK || op == Nir.LOOP) && divergence.isDivergent(at)) {
          at = source.end(at);
        }
        hasAllLanes.set(at, 1);
      }
    }
  }

  @Override
  int defined(int value, int rebuilt) {
    if (rebuilt != Nir.NONE) {
      builder.expectUses(rebuilt, live.uses(value));
    }
    return rebuilt;
  }

  @Override
  int rebuild(int value) {
    builder.setAllLanesActive(hasAllLanes.get(value) != 0);
    return copy(value);
  }
}
