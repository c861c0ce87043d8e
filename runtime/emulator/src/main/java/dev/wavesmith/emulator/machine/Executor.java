package dev.wavesmith.emulator.machine;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.tools.Toolbox;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.memory.GlobalMemory;
import dev.wavesmith.emulator.memory.MemoryLanes;
import dev.wavesmith.emulator.memory.Region;
import dev.wavesmith.generated.machine.InstructionClass;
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

  /** In the order in which they apply. */
  private static final int[] MODIFIERS = {Operand.HIGH, Operand.ABS, Operand.NEG};

  private final Toolbox toolbox;
  private final int waveSize;
  private final int execRegister;
  private final long[][] spareRows;
  private Region[] scratch = {};
  private ScratchBase scratchBase = new ScratchBase();
  private Flow flow = Flow.GO_ON;
  private long target;

  Executor(InstructionSet isa, GlobalMemory global, Region shared) {
    super(global, shared, isa.hardware().entry("access_alignment", "shared"));
    Hardware hardware = isa.hardware();
    toolbox = isa.toolbox();
    waveSize = hardware.waveSize();
    execRegister = hardware.register("exec");
    spareRows = new long[MAX_ROWS][waveSize];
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
    readInputs(wave, step);
    boolean ignoresExec = step.info.isIn(InstructionClass.IGNORES_EXEC);
    running = !step.isVector ? 1 : ignoresExec ? Bits.ones(waveSize) : exec;
    if (!toolbox.runInstruction(step.opcode, this)) {
      throw new DeviceFault("the definitions give it no meaning");
    }
    int row = 0;
    for (Port result : step.results) {
      for (int i = 0; i < result.rows; i++) {
        result.write(wave, i, out[row++], running);
      }
    }
    return flow;
  }

  /** The address at which the wave goes on after the last instruction. */
  long target() {
    return target;
  }

  private void readInputs(Wave wave, Step step) {
    int lanes = step.isVector ? waveSize : 1;
    int row = 0;
    for (Port input : step.inputs) {
      for (int i = 0; i < input.rows; i++, row++) {
        long[] values = input.read(wave, i, spareRows[row], lanes);
        in[row] = input.modifiers == 0 ? values : modified(input, values, spareRows[row]);
      }
    }
  }

  /** Borrows the first rows to run the operations that the modifiers name. */
  private long[] modified(Port input, long[] values, long[] result) {
    long[] firstInput = in[0];
    long[] firstOutput = out[0];
    running = Bits.ones(waveSize);
    in[0] = values;
    out[0] = result;
    for (int modifier : MODIFIERS) {
      if ((input.modifiers & modifier) != 0) {
        toolbox.runOperation(toolbox.modifierOperation(modifier, input.width), this);
        in[0] = result;
      }
    }
    in[0] = firstInput;
    out[0] = firstOutput;
    return result;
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
