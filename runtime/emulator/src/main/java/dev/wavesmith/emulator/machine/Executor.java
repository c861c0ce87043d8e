package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.tools.Toolbox;
import dev.wavesmith.emulator.isa.Bound;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.isa.Repertoire;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.memory.GlobalMemory;
import dev.wavesmith.emulator.memory.MemoryLanes;
import dev.wavesmith.emulator.memory.Region;
import dev.wavesmith.generated.nir.Space;
import java.util.Arrays;

/** Performs instructions on waves: reads the operands, runs the generated body, writes back. */
final class Executor extends MemoryLanes {
  /** What an instruction leaves its wave to do. */
  enum Flow {
    GO_ON,
    BARRIER,
    END
  }

  private final Toolbox toolbox;
  private final Repertoire repertoire;
  private final int waveSize;
  private final int execRegister;
  private final long[][] spareRows;
  private final long[][] heldRows;
  private Region[] scratch = {};
  private ScratchBase scratchBase = new ScratchBase();
  private Flow flow = Flow.GO_ON;
  private long target;

  Executor(InstructionSet isa, GlobalMemory global, Region shared, boolean allowsUnaligned) {
    super(
        isa.hardware(),
        global,
        shared,
        allowsUnaligned ? 1 : isa.hardware().entry("access_alignment", "shared"));
    Hardware hardware = isa.hardware();
    toolbox = isa.toolbox();
    repertoire = isa.repertoire();
    waveSize = hardware.waveSize();
    execRegister = hardware.register("exec");
    spareRows = new long[MAX_ROWS][waveSize];
    heldRows = new long[MAX_ROWS][waveSize];
    Arrays.setAll(out, row -> new long[waveSize]);
  }

  /** Performs an instruction; {@code next} is the address of the one after it. */
  Flow perform(Wave wave, Step step, long next) {
    scratch = wave.scratch;
    scratchBase = wave.scratchBase;
    exec = wave.scalar(execRegister, waveSize);
    nextPc = next;
    target = next;
    flow = Flow.GO_ON;
    Action[] actions = step.actions;
    long ran = run(wave, actions[0]);
    if (actions.length == 1) {
      write(wave, actions[0], out, ran);
    } else {
      // Both halves of a dual instruction read their sources before either writes.
      for (int row = 0; row < MAX_ROWS; row++) {
        long[] made = out[row];
        out[row] = heldRows[row];
        heldRows[row] = made;
      }
      write(wave, actions[1], out, run(wave, actions[1]));
      write(wave, actions[0], heldRows, ran);
    }
    return flow;
  }

  /** The address at which the wave goes on after the last instruction. */
  long target() {
    return target;
  }

  /** Leaves the results in {@code out}, and gives the lanes that ran. */
  private long run(Wave wave, Action action) {
    int lanes = action.isVector ? waveSize : 1;
    int row = 0;
    for (Port input : action.inputs) {
      for (int i = 0; i < input.rows; i++, row++) {
        in[row] = input.read(wave, i, spareRows[row], lanes, exec);
      }
    }
    running = !action.isVector ? 1 : action.ignoresExec ? Bits.ones(waveSize) : exec;
    for (Stage filter : action.laneFilters) {
      running &= filter.lanes(exec);
    }
    if (!(action.body == Bound.COMPILED
        ? toolbox.runInstruction(action.opcode, this)
        : repertoire.run(action.body, this))) {
      throw new DeviceFault("the definitions give it no meaning");
    }
    return running;
  }

  private static void write(Wave wave, Action action, long[][] rows, long ran) {
    int row = 0;
    for (Port result : action.results) {
      for (int i = 0; i < result.rows; i++) {
        result.write(wave, i, rows[row++], ran);
      }
    }
  }

  @Override
  protected Region region(int space, int lane) {
    if (space == Space.SCRATCH_BASE_SPACE) {
      return scratchBase.setting;
    } else if (space != Space.SCRATCH_SPACE) {
      throw new DeviceFault("its meaning names a memory space that only NIR has");
    }
    scratchBase.requireSetUp();
    return scratch[lane];
  }

  @Override
  protected long loadGlobal(long address, int bytes) {
    return ScratchBase.isInterleaved(address)
        ? scratch[ScratchBase.laneAt(address, waveSize)].load(
            ScratchBase.offsetAt(address, waveSize), bytes)
        : super.loadGlobal(address, bytes);
  }

  @Override
  protected void storeGlobal(long address, int bytes, long value) {
    if (ScratchBase.isInterleaved(address)) {
      scratch[ScratchBase.laneAt(address, waveSize)].store(
          ScratchBase.offsetAt(address, waveSize), bytes, value);
    } else {
      super.storeGlobal(address, bytes, value);
    }
  }

  @Override
  public void jump(long address) {
    target = address;
  }

  @Override
  public void halt() {
    flow = Flow.END;
  }

  @Override
  public void synchronize() {
    flow = Flow.BARRIER;
  }
}
