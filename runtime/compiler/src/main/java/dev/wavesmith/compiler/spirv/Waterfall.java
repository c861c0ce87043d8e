package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.NirBuilder;

/**
 * A descriptor must be the same in all lanes. Where it may not be, the rest of the instruction runs
 * in a loop, in each round for the lanes that agree with the first one that is left.
 */
final class Waterfall {
  private final NirBuilder b;
  private final IntList loops = new IntList();

  Waterfall(NirBuilder b) {
    this.b = b;
  }

  void reset() {
    loops.clear();
  }

  /** Until {@link #close}, keeps the lanes that share these dwords, and makes each uniform. */
  void open(int[] dwords) {
    loops.add(b.beginLoop(Nir.Unroll.NEVER));
    int agrees = Nir.NONE;
    for (int i = 0; i < dwords.length; i++) {
      int first = b.readFirstLane(dwords[i]);
      int isSame = b.ieq(dwords[i], first);
      agrees = agrees == Nir.NONE ? isSame : b.iand(agrees, isSame);
      dwords[i] = first;
    }
    b.beginIf(agrees);
  }

  void close() {
    while (!loops.isEmpty()) {
      b.exit(loops.removeLast());
      b.end();
      b.end();
    }
  }
}
