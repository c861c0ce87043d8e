package dev.wavesmith.compiler.rules;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.Folder;
import java.util.stream.IntStream;

/** Runs NIR for one lane with the constant folder. An input is a variable, by its number. */
final class Evaluator {
  private Evaluator() {}

  /** The bits of each value that ran; null for the others. */
  static Long[] run(Nir nir, long[] inputs) {
    Long[] values = new Long[nir.size()];
    for (int at = 0; at < nir.size(); at++) {
      values[at] = nir.op(at) <= Nir.UNDEF ? Long.valueOf(nir.bits(at)) : null;
    }
    for (int at = 0; at < nir.size(); at++) {
      switch (nir.op(at)) {
        case Nir.NOP, Nir.CONST, Nir.UNDEF, Nir.PHI, Nir.BLOCK -> {}
        case Nir.IF -> at = values[nir.operand(at, 0)] != 0 ? at : nir.link(at);
        case Nir.ELSE -> at = join(nir, nir.link(at), 0, values);
        case Nir.LOOP -> join(nir, at, 0, values);
        // The loops of the definitions have one exit.
        case Nir.EXIT -> at = join(nir, nir.end(nir.link(at)), 0, values);
        case Nir.END -> {
          int start = nir.link(at);
          at =
              nir.op(start) == Nir.LOOP
                  ? join(nir, start, 1, values)
                  : join(nir, at, nir.isReached(nir.link(start)) ? 1 : 0, values);
        }
        default ->
            values[at] =
                nir.has(at, OpTable.READS)
                    ? inputs[nir.constantOperand(at, 0)] & Bits.ones(nir.width(at))
                    : Folder.fold(nir.op(at), operands(nir, at, values));
      }
    }
    return values;
  }

  static long[] operands(Nir nir, int value, Long[] values) {
    return IntStream.range(0, nir.operandCount(value))
        .mapToLong(i -> values[nir.operand(value, i)])
        .toArray();
  }

  private static int join(Nir nir, int marker, int edge, Long[] values) {
    Long[] before = values.clone();
    for (int phi = nir.nextPhi(marker); phi != Nir.NONE; phi = nir.nextPhi(phi)) {
      values[phi] = before[nir.operand(phi, edge)];
    }
    return marker;
  }
}
