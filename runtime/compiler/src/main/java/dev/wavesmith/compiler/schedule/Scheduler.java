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
  /** What fewer waves must gain in all, in percent; the times are only guesses. */
  private static final int LEAST_GAIN = 25;

  private final Program program;
  private final Occupancy occupancy;
  private final Accesses accesses = new Accesses();
  private final Pressure pressure;
  private final ListOrder listOrder;
  private final IntList tight = new IntList();
  private final IntList roomy = new IntList();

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
    double cost = (double) listOrder.find(in, tight) / Math.min(most, waves);
    int fewer = occupancy.waves(occupancy.vgprs(waves) * 5 / 4);
    IntList best = tight;
    if (listOrder.heldLoadsBack()
        && fewer >= least
        && occupancy.vgprs(fewer) > occupancy.vgprs(waves)) {
      pressure.measure(in);
      pressure.keepRoomFor(fewer);
      double roomyCost = (double) listOrder.find(in, roomy) / Math.min(most, fewer);
      best = roomyCost * (100 + LEAST_GAIN) < cost * 100 ? roomy : tight;
    }
    reorder(in, best);
  }

  private void reorder(InstructionList in, IntList best) {
    for (int i = 0; i < best.size(); i++) {
      program.code().addFrom(in, best.get(i));
    }
  }
}
