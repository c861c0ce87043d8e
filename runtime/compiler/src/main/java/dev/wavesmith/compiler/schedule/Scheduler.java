package dev.wavesmith.compiler.schedule;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Occupancy;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;

/**
 * Reorders a program within the registers that its waves have anyway. It gives up waves for more
 * registers only where that makes each of the others faster by clearly more.
 */
public final class Scheduler {
  private static final int MAX_TRIES = 3;

  /** What fewer waves must gain in all, in percent; the times are only guesses. */
  private static final int LEAST_GAIN = 20;

  private final Program program;
  private final Occupancy occupancy;
  private final Accesses accesses = new Accesses();
  private final Pressure pressure;
  private final ListOrder listOrder;
  private IntList best = new IntList();
  private IntList tried = new IntList();

  public Scheduler(Program program) {
    this.program = program;
    occupancy = program.occupancy;
    pressure = new Pressure(program, accesses);
    listOrder = new ListOrder(program, accesses, pressure);
  }

  /** Takes the size of a workgroup and its shared memory, which both bound the waves. */
  public void schedule(int invocations, int sharedBytes) {
    InstructionList in = program.takeCode();
    accesses.analyze(program, in);
    listOrder.prepare(in);
    int least = occupancy.leastWaves(invocations);
    int most = Math.max(1, occupancy.resident(invocations, sharedBytes, 0, 0));
    int waves = Math.max(least, pressure.measure(in));
    pressure.keepRoomFor(waves);
    double bestCost = (double) listOrder.find(in, best) / Math.min(most, waves);
    for (int tries = 1; tries < MAX_TRIES && listOrder.heldLoadsBack(); tries++) {
      int fewer = occupancy.waves(occupancy.vgprs(waves) * 5 / 4);
      if (fewer < least || occupancy.vgprs(fewer) <= occupancy.vgprs(waves)) {
        break;
      }
      waves = fewer;
      pressure.measure(in);
      pressure.keepRoomFor(waves);
      double cost = (double) listOrder.find(in, tried) / Math.min(most, waves);
      if (cost * (100 + LEAST_GAIN) < bestCost * 100) {
        IntList worse = best;
        best = tried;
        tried = worse;
        bestCost = cost;
      }
    }
    for (int i = 0; i < best.size(); i++) {
      program.code().addFrom(in, best.get(i));
    }
  }
}
