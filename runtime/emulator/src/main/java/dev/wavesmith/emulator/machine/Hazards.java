package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.hazard.Hazard;
import dev.wavesmith.core.hazard.HazardMatcher;
import dev.wavesmith.core.hazard.Issued;
import dev.wavesmith.core.hazard.Sequences;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.emulator.isa.Bound;
import dev.wavesmith.emulator.isa.Registers;
import dev.wavesmith.emulator.job.DeviceFault;
import java.util.ArrayList;
import java.util.List;

/** Holds waves to the {@code hazard} rows. */
final class Hazards {
  private final Hardware hardware;
  private final HazardMatcher matcher;

  Hazards(Hardware hardware) {
    this.hardware = hardware;
    matcher = new HazardMatcher(hardware);
  }

  /** The halves of a dual instruction issue as one, which has the operands of both. */
  static Issued issued(List<Bound> halves) {
    List<InstructionInfo.Slot> slots = new ArrayList<>();
    List<Integer> operands = new ArrayList<>();
    List<Long> values = new ArrayList<>();
    int results = 0;
    for (Bound half : halves) {
      InstructionInfo info = half.info();
      for (int i = 0; i < info.operandCount(); i++) {
        int at = i < info.resultCount() ? results++ : slots.size();
        int traits = info.has(i, InstructionInfo.MASK) ? InstructionInfo.MASK : 0;
        slots.add(at, new InstructionInfo.Slot(info.operandName(i), info.width(i), traits));
        operands.add(at, half.operand(i));
        values.add(at, half.value(i));
      }
    }
    Bound first = halves.get(0);
    Issued issued =
        new Issued(
            first.opcode(), new InstructionInfo(first.info().name(), 0, false, results, slots));
    for (int i = 0; i < slots.size(); i++) {
      issued.setOperand(i, operands.get(i), values.get(i));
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
