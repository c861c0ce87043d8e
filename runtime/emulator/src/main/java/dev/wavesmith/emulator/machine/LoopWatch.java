package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Finds a wave that will repeat one round of a loop for ever, long before the limit on
 * instructions. It watches a round, and follows the registers that have changed to all that they
 * can change in later ones. If no branch depends on those, each round takes the same way. In doubt
 * it says nothing.
 */
final class LoopWatch {
  private static final int FIRST_WATCH = 1 << 16;
  private static final int LONGEST_ROUND = 1 << 12;
  private static final int LOADS =
      InstructionClass.SCALAR_LOAD
          | InstructionClass.VECTOR_LOAD
          | InstructionClass.SAMPLED_LOAD
          | InstructionClass.SHARED_MEMORY
          | InstructionClass.FLAT_MEMORY;
  private static final int STORES = InstructionClass.STORE | InstructionClass.VECTOR_STORE;

  /** The registers that instructions heed without naming them. */
  private final BitSet implied = new BitSet();

  private final List<Step> round = new ArrayList<>();

  // The wave at the start of the round.
  private int position;
  private long[] sgprs = {};
  private long[][] vgprs = {};

  private long steps;
  private long nextWatch;

  LoopWatch(Hardware hardware) {
    implied.set(hardware.register("exec"), hardware.register("exec") + 2);
    implied.set(Wave.stateRegister(hardware, Wave.FLUSHES));
    implied.set(Wave.stateRegister(hardware, Wave.INDEXING));
    implied.set(Wave.indexRegister(hardware));
  }

  /** For a wave that starts its turn; others may have changed memory since its last. */
  void restart() {
    steps = 0;
    nextWatch = FIRST_WATCH;
    round.clear();
  }

  /** Takes each instruction just before it runs. */
  void see(Wave wave, Step step) {
    if (++steps >= nextWatch) {
      watch(wave, step);
    }
  }

  private void watch(Wave wave, Step step) {
    if (round.isEmpty()) {
      position = wave.position;
      sgprs = wave.sgprs.clone();
      vgprs = Arrays.stream(wave.vgprs).map(long[]::clone).toArray(long[][]::new);
    } else if (wave.position == position && isEndless(changedIn(wave))) {
      throw new DeviceFault(
          "the wave is in a loop that never ends: nothing that decides it changes");
    } else if (wave.position == position || round.size() == LONGEST_ROUND) {
      nextWatch = 2 * steps;
      round.clear();
      return;
    }
    round.add(step);
  }

  private BitSet changedIn(Wave wave) {
    BitSet changed = new BitSet();
    for (int i = 0; i < sgprs.length; i++) {
      changed.set(i, sgprs[i] != wave.sgprs[i]);
    }
    for (int i = 0; i < vgprs.length; i++) {
      changed.set(Operand.FIRST_VGPR + i, !Arrays.equals(vgprs[i], wave.vgprs[i]));
    }
    return changed;
  }

  /** {@code varying} grows to all registers that may differ at the start of any later round. */
  private boolean isEndless(BitSet varying) {
    boolean stores = round.stream().anyMatch(step -> step.info.isIn(STORES));
    for (int known = -1; known < varying.cardinality(); ) {
      known = varying.cardinality();
      BitSet here = (BitSet) varying.clone();
      for (Step step : round) {
        boolean varies = (stores && step.info.isIn(LOADS)) || readsAny(step, here);
        if (here.intersects(implied) || (varies && mayJump(step))) {
          return false;
        }
        boolean writesWhole = !step.actions[0].isVector;
        for (int register : step.writes) {
          here.set(register, varies || (here.get(register) && !writesWhole));
        }
      }
      varying.or(here);
    }
    return true;
  }

  /** An image instruction's bits do not always say how many registers it reads. */
  private static boolean readsAny(Step step, BitSet registers) {
    return step.info.isIn(InstructionClass.IMAGE_MEMORY)
        || Arrays.stream(step.reads).anyMatch(registers::get);
  }

  private static boolean mayJump(Step step) {
    return step.info.isIn(InstructionClass.BRANCH | InstructionClass.NO_FALL_THROUGH);
  }
}
