package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.nir.NirBuilder;
import java.util.function.IntConsumer;

/**
 * A loop that the reader makes up: from {@code first}, by {@code step}, while below {@code limit}.
 * The three are unsigned NIR values of one width.
 */
record CountingLoop(int first, int limit, int step, Nir.Unroll unroll) {
  /** {@code body} builds one round, and is given the counter. */
  void build(NirBuilder b, Variables variables, IntConsumer body) {
    int width = b.nir().width(limit);
    int cursor = variables.newLocal(width / Byte.SIZE);
    b.storeVariable(cursor, b.int32(0), first);
    int loop = b.beginLoop(unroll);
    int counter = b.loadVariable(width, cursor, b.int32(0));
    b.beginIf(b.uge(counter, limit));
    b.exit(loop);
    b.end();
    body.accept(counter);
    b.storeVariable(cursor, b.int32(0), b.iadd(counter, step));
    b.end();
  }
}
