package dev.wavesmith.emulator.interpreter;

import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.emulator.dispatch.Scheduler;
import dev.wavesmith.emulator.memory.Region;
import java.util.Arrays;

/** The state of one wave in the interpreter. */
final class Subgroup extends Scheduler.Seat {
  /** By row, as {@link Values} numbers them, then by lane. */
  final long[][] rows;

  /** By lane, all its local variables. */
  final Region[] variables;

  /** By the start of a construct, the lanes that wait at its END. */
  final long[] waiting;

  /** By IF, the lanes that take its second arm. */
  final long[] otherwise;

  /** By lane, the edge by which it came to the END that it waits at. */
  final int[] edges;

  long active;
  int position;

  Subgroup(Nir nir, long[][] rows, int waveSize, int variableBytes) {
    this.rows = rows;
    variables = new Region[waveSize];
    Arrays.setAll(variables, lane -> Region.writable("the variables", new byte[variableBytes]));
    waiting = new long[nir.size()];
    otherwise = new long[nir.size()];
    edges = new int[waveSize];
  }
}
