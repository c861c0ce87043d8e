package dev.wavesmith.emulator.interpreter;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.tools.Lanes;
import dev.wavesmith.emulator.memory.Junk;
import java.util.Arrays;

/** Gives each NIR value its rows, and moves values into phis. */
final class Values {
  private final Nir nir;
  private final int waveSize;
  private final int[] firstRows;

  /** All waves share the rows of constants and undefined values. */
  private final long[][] sharedRows;

  /** What the phis after one marker are about to become, by their rows. */
  private final long[][] incoming;

  Values(Nir nir, int waveSize) {
    this.nir = nir;
    this.waveSize = waveSize;
    firstRows = new int[nir.size() + 1];
    for (int value = 0; value < nir.size(); value++) {
      firstRows[value + 1] =
          firstRows[value] + (nir.width(value) == 0 ? 0 : Lanes.rows(nir.width(value)));
    }
    sharedRows = new long[firstRows[nir.size()]][];
    incoming = new long[sharedRows.length][];
    Junk junk = new Junk();
    for (int value = 0; value < nir.size(); value++) {
      for (int row = first(value); row < end(value); row++) {
        if (nir.op(value) == Nir.PHI) {
          incoming[row] = new long[waveSize];
        } else if (nir.op(value) <= Nir.UNDEF) {
          sharedRows[row] = new long[waveSize];
          junk.fill(sharedRows[row]);
          // An undefined value may be anything, but passes take it to be the same in all lanes.
          long bits = nir.isConstant(value) ? nir.bits(value) : sharedRows[row][0];
          Arrays.fill(sharedRows[row], bits & Bits.ones(nir.width(value)));
        }
      }
    }
  }

  int first(int value) {
    return firstRows[value];
  }

  int end(int value) {
    return firstRows[value + 1];
  }

  /** The rows of a new wave. */
  long[][] newRows() {
    long[][] rows = new long[sharedRows.length][];
    Arrays.setAll(rows, row -> sharedRows[row] != null ? sharedRows[row] : new long[waveSize]);
    return rows;
  }

  /** Sets all the phis after a marker at once, in each active lane by that lane's edge. */
  void enterPhis(Subgroup wave, int marker) {
    for (int phi = nir.nextPhi(marker); phi != Nir.NONE; phi = nir.nextPhi(phi)) {
      for (long rest = wave.active; rest != 0; rest &= rest - 1) {
        int lane = Long.numberOfTrailingZeros(rest);
        int source = first(nir.operand(phi, wave.edges[lane]));
        for (int row = first(phi); row < end(phi); row++) {
          incoming[row][lane] = wave.rows[source++][lane];
        }
      }
    }
    for (int phi = nir.nextPhi(marker); phi != Nir.NONE; phi = nir.nextPhi(phi)) {
      for (int row = first(phi); row < end(phi); row++) {
        for (long rest = wave.active; rest != 0; rest &= rest - 1) {
          int lane = Long.numberOfTrailingZeros(rest);
          wave.rows[row][lane] = incoming[row][lane];
        }
      }
    }
  }
}
