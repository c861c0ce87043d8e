package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.hazard.Sequences;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.emulator.dispatch.Scheduler;
import dev.wavesmith.emulator.isa.MeaningBinder;
import dev.wavesmith.emulator.memory.Junk;
import dev.wavesmith.emulator.memory.Region;

/** The state of one wave. Each register is a zero-extended dword. */
final class Wave extends Scheduler.Seat {
  // The rows of the table that says where the modes are kept.
  static final String FLUSHES = "flushes";
  static final String INDEXING = "indexing";

  /** By operand code, so the named registers are among them. */
  final long[] sgprs = new long[Operand.FIRST_VGPR];

  /** By register, then by lane. */
  final long[][] vgprs;

  /** By lane. */
  final Region[] scratch;

  final ScratchBase scratchBase = new ScratchBase();
  final Waits waits;
  final Sequences hazards = new Sequences();

  /** The instruction that runs, in dwords from the start of the object's code. */
  int position;

  Wave(Hardware hardware, int vgprCount, int scratchBytes) {
    vgprs = new long[vgprCount][hardware.waveSize()];
    scratch = new Region[hardware.waveSize()];
    for (int lane = 0; lane < scratch.length; lane++) {
      scratch[lane] = Region.writable("scratch memory", new byte[scratchBytes]);
    }
    waits = new Waits(hardware);
  }

  /** A mode that the definitions lack is kept under the code of the constant 0, and stays 0. */
  static int stateRegister(Hardware hardware, String mode) {
    return hardware
        .table(MeaningBinder.WAVE_STATE)
        .getOrDefault(mode, (long) hardware.entry("constants", "zero_code"))
        .intValue();
  }

  /** The scalar register that says to which registers an indexed instruction goes. */
  static int indexRegister(Hardware hardware) {
    return hardware.table("registers").getOrDefault("m0", 0L).intValue();
  }

  void reset(Junk junk) {
    junk.fill(sgprs);
    for (long[] register : vgprs) {
      junk.fill(register);
    }
    for (Region lane : scratch) {
      junk.fill(lane.bytes());
    }
    waits.reset();
    hazards.clear();
  }

  /** One scalar register, or two if the width is 64. */
  long scalar(int first, int width) {
    return width == Long.SIZE ? sgprs[first] | sgprs[first + 1] << Integer.SIZE : sgprs[first];
  }

  void setScalar(int first, int width, long value) {
    sgprs[first] = value & 0xffff_ffffL;
    if (width == Long.SIZE) {
      sgprs[first + 1] = value >>> Integer.SIZE;
    }
  }
}
