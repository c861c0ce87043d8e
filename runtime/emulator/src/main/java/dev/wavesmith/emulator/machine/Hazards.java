package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Hardware.Expiry;
import dev.wavesmith.core.machine.Hardware.Hazard;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.emulator.isa.Registers;
import dev.wavesmith.emulator.job.DeviceFault;

/** Holds a wave to the {@code hazard} rows. */
final class Hazards {
  /** One row. */
  private static final class Watch {
    final Hazard hazard;
    final Expiry[] expiries;

    /** By expiry, how many instructions of its class have run. */
    final long[] seen;

    /** By expiry, then by register: the count from which the register is safe to read. */
    final long[][] safeAt;

    Watch(Hazard hazard) {
      this.hazard = hazard;
      expiries = hazard.expiries().toArray(Expiry[]::new);
      seen = new long[expiries.length];
      safeAt = new long[expiries.length][Operand.FIRST_VIRTUAL];
    }

    boolean isSafe(int register) {
      for (int i = 0; i < expiries.length; i++) {
        if (seen[i] >= safeAt[i][register]) {
          return true;
        }
      }
      return (register >= Operand.FIRST_VGPR) != hazard.onVgprs();
    }
  }

  private final Watch[] watches;
  private final Registers registers;

  Hazards(Hardware hardware) {
    watches = hardware.hazards().stream().map(Watch::new).toArray(Watch[]::new);
    registers = new Registers(hardware);
  }

  void reset() {
    for (Watch watch : watches) {
      for (int i = 0; i < watch.expiries.length; i++) {
        watch.seen[i] += watch.expiries[i].count();
      }
    }
  }

  void issue(Step step) {
    for (Watch watch : watches) {
      if (step.info.isIn(watch.hazard.reader())) {
        check(watch, step);
      }
      boolean isWriter = step.info.isIn(watch.hazard.writer());
      for (int i = 0; i < watch.expiries.length; i++) {
        if (step.info.isIn(watch.expiries[i].instructionClass())) {
          watch.seen[i]++;
        }
        for (int w = 0; isWriter && w < step.writes.length; w++) {
          watch.safeAt[i][step.writes[w]] = watch.seen[i] + watch.expiries[i].count();
        }
      }
    }
  }

  private void check(Watch watch, Step step) {
    for (int register : step.reads) {
      if (!watch.isSafe(register)) {
        throw new DeviceFault(
            "it reads %s too soon, against the hazard '%s'"
                .formatted(registers.name(register, 1).orElseThrow(), watch.hazard.name()));
      }
    }
  }
}
