package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.emulator.job.DeviceFault;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Runs a dispatch's workgroups one after another, and their waves in turns. A wave runs on until it
 * reaches a barrier, so a missing barrier shows as a wrong value.
 *
 * @param <W> the state of a wave, which is used again once the wave has ended
 */
public abstract class Scheduler<W extends Scheduler.Seat> {
  /** The most instructions that the waves of one workgroup run, unless another bound is given. */
  public static final long DEFAULT_STEP_LIMIT = 20_000_000;

  /** A whole dispatch may run so many times the instructions of one workgroup. */
  private static final int DISPATCH_FACTOR = 200;

  /** A wave's place in the dispatch. */
  public static class Seat {
    private long workgroup;
    private int firstInvocation;
    private long lanes;

    /** The workgroup's index in its {@link Grid}. */
    public final long workgroup() {
      return workgroup;
    }

    /** The local index of the invocation in lane 0. */
    public final int firstInvocation() {
      return firstInvocation;
    }

    /** The lanes that have an invocation. */
    public final long lanes() {
      return lanes;
    }
  }

  protected final Grid workgroups;
  protected final Grid invocations;
  protected final int waveSize;
  private final long stepLimit;
  private long steps;
  private long earlierSteps;

  protected Scheduler(Grid workgroups, Grid invocations, int waveSize, long stepLimit) {
    this.workgroups = workgroups;
    this.invocations = invocations;
    this.waveSize = waveSize;
    this.stepLimit = stepLimit;
  }

  protected abstract void startWorkgroup();

  /** The invocations that a workgroup has, which may be fewer at the edge of the grid. */
  protected Grid invocationsOf(long workgroup) {
    return invocations;
  }

  protected abstract W newWave();

  protected abstract void start(W wave);

  /** Runs a wave, and returns true at a barrier or false at its end. */
  protected abstract boolean resume(W wave);

  /** The instruction that a wave is at, for a message. */
  protected abstract String position(W wave);

  protected final void countStep() {
    if (++steps > stepLimit) {
      throw new DeviceFault("the workgroup has not ended after " + stepLimit + " instructions");
    }
  }

  /** Throws {@link DeviceFault}, which says where it happened. */
  public final void run() {
    double waves = Math.ceil((double) invocations.count() / waveSize) * (double) workgroups.count();
    if (waves > stepLimit) {
      throw new DeviceFault("the dispatch has more waves than the limit of " + stepLimit);
    }
    Deque<W> ended = new ArrayDeque<>();
    Deque<W> atBarrier = new ArrayDeque<>();
    for (long workgroup = 0; workgroup < workgroups.count(); workgroup++) {
      earlierSteps += steps;
      steps = 0;
      if (earlierSteps / DISPATCH_FACTOR > stepLimit) {
        throw new DeviceFault(
            "the dispatch has not ended after " + DISPATCH_FACTOR * stepLimit + " instructions");
      }
      startWorkgroup();
      long count = invocationsOf(workgroup).count();
      for (int first = 0; first < count; first += waveSize) {
        W wave = ended.isEmpty() ? newWave() : ended.pop();
        Seat seat = wave;
        seat.workgroup = workgroup;
        seat.firstInvocation = first;
        seat.lanes = Bits.ones((int) Math.min(waveSize, count - first));
        start(wave);
        (takeTurn(wave) ? atBarrier : ended).add(wave);
      }
      // Each other wave has its turn before one goes on. A wave that has ended holds nobody up.
      while (!atBarrier.isEmpty()) {
        W wave = atBarrier.remove();
        (takeTurn(wave) ? atBarrier : ended).add(wave);
      }
    }
  }

  private boolean takeTurn(W wave) {
    try {
      return resume(wave);
    } catch (DeviceFault fault) {
      throw new DeviceFault(
          "%s: %s (wave %d of workgroup %s)"
              .formatted(
                  position(wave),
                  fault.getMessage(),
                  wave.firstInvocation() / waveSize,
                  workgroups.describe(wave.workgroup())),
          fault);
    }
  }
}
