package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.hazard.Hazard;
import dev.wavesmith.core.hazard.HazardMatcher;
import dev.wavesmith.core.hazard.Issued;
import dev.wavesmith.core.hazard.Sequences;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.emulator.isa.Decoded;
import dev.wavesmith.emulator.isa.Registers;
import dev.wavesmith.emulator.job.DeviceFault;

/** Holds waves to the {@code hazard} rows. */
final class Hazards {
  private final Hardware hardware;
  private final HazardMatcher matcher;

  Hazards(Hardware hardware) {
    this.hardware = hardware;
    matcher = new HazardMatcher(hardware);
  }

  static Issued issued(Decoded instruction) {
    Issued issued = new Issued(instruction.form().opcode(), instruction.info());
    for (int i = 0; i < instruction.info().operandCount(); i++) {
      issued.setOperand(i, instruction.operand(i), instruction.value(i));
    }
    return issued;
  }

  /** Checks an instruction against the hazards that have begun in its wave, and adds it to them. */
  void issue(Sequences begun, Issued instruction) {
    int completed = matcher.completed(begun, instruction, HazardMatcher.ALL);
    if (completed != HazardMatcher.NONE) {
      Hazard hazard = hardware.hazards().get(completed);
      String use =
          hazard.variables().isEmpty()
              ? "comes"
              : "uses "
                  + new Registers(hardware).name(matcher.register(completed, 0), 1).orElse("");
      throw new DeviceFault(
          "it %s too soon, against the hazard '%s'".formatted(use, hazard.name()));
    }
    matcher.issue(begun, instruction, HazardMatcher.ALL);
  }
}
