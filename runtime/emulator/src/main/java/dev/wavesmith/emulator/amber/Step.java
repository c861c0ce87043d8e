package dev.wavesmith.emulator.amber;

import dev.wavesmith.emulator.job.ComputeJob;
import java.util.List;
import java.util.function.Consumer;

/** A command of a script, ready to run. */
record Step(int line, Consumer<Runner> action) {
  /** What a step can ask of the run that it is part of. */
  interface Runner {
    void dispatch(ComputeJob job);

    void perform(List<Step> steps);
  }
}
