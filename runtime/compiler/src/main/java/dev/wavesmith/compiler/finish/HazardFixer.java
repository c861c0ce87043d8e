package dev.wavesmith.compiler.finish;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.MachineEmitter;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Operand;
import java.util.List;

/**
 * Puts a hazard's fix before a read that would come too soon after a write. It also does so before
 * a branch, so that no hazard reaches a label from anywhere but the line above.
 */
public final class HazardFixer {
  private final Program program;
  private final MachineEmitter emitter;

  /** The recent writes: each is its operand, and then what is left of each expiry. */
  private final IntList writes = new IntList();

  public HazardFixer(Program program, MachineEmitter emitter) {
    this.program = program;
    this.emitter = emitter;
  }

  public void fix() {
    int origin = program.hardware.counters().size();
    for (Hardware.Hazard hazard : program.hardware.hazards()) {
      InstructionList in = program.takeCode();
      writes.clear();
      for (int at = 0; at < in.size(); at++) {
        while (!writes.isEmpty()
            && (InstructionList.isBranch(in.opcode(at)) || readsTooSoon(hazard, in, at))) {
          emitter.madeBy(origin);
          emitter.emit(hazard.fix());
          record(hazard, program.code(), program.code().size() - 1);
        }
        program.code().addFrom(in, at);
        record(hazard, in, at);
      }
      origin++;
    }
  }

  private boolean readsTooSoon(Hardware.Hazard hazard, InstructionList in, int at) {
    for (int i = in.resultCount(at); in.isIn(at, hazard.reader()) && i < in.operandCount(at); i++) {
      int read = in.operand(at, i);
      for (int entry = 0;
          Operand.isRegister(read) && entry < writes.size();
          entry += 1 + hazard.expiries().size()) {
        if (Operand.overlap(read, writes.get(entry))) {
          return true;
        }
      }
    }
    return false;
  }

  private void record(Hardware.Hazard hazard, InstructionList code, int at) {
    List<Hardware.Expiry> expiries = hazard.expiries();
    int kept = 0;
    for (int entry = 0; entry < writes.size(); entry += 1 + expiries.size()) {
      boolean isOver = false;
      writes.set(kept, writes.get(entry));
      for (int i = 0; i < expiries.size(); i++) {
        int left =
            writes.get(entry + 1 + i) - (code.isIn(at, expiries.get(i).instructionClass()) ? 1 : 0);
        writes.set(kept + 1 + i, left);
        isOver |= left == 0;
      }
      kept += isOver ? 0 : 1 + expiries.size();
    }
    writes.truncate(kept);
    for (int i = 0; code.isIn(at, hazard.writer()) && i < code.resultCount(at); i++) {
      if (program.isInVgprs(code.operand(at, i)) == hazard.onVgprs()) {
        writes.add(code.operand(at, i));
        expiries.forEach(expiry -> writes.add(expiry.count()));
      }
    }
  }
}
