package dev.wavesmith.emulator.machine;

import dev.wavesmith.compiler.object.CodeObjectWriter;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.dispatch.Scheduler;
import dev.wavesmith.emulator.isa.DecodeException;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.memory.GlobalMemory;
import dev.wavesmith.emulator.memory.Junk;
import dev.wavesmith.emulator.memory.Region;
import dev.wavesmith.emulator.object.Kernel;
import dev.wavesmith.generated.machine.Parameters;
import org.jspecify.annotations.Nullable;

/**
 * Runs one dispatch of a kernel, strictly: whatever hardware might get wrong, or only happen to get
 * right, is a {@link DeviceFault}. Registers, shared memory and scratch memory start with junk.
 */
public final class Emulator extends Scheduler<Wave> {
  private final Kernel kernel;
  private final InstructionSet isa;
  private final long entryAddress;
  private final int sgprCount;
  private final int vgprCount;
  private final int scratchBytes;
  private final Region shared;
  private final WaveStarter starter;
  private final Executor executor;
  private final Hazards hazards;
  private final Junk junk = new Junk();

  /** By position in the code, once it has run. */
  private final @Nullable Step[] steps;

  private Emulator(
      Kernel kernel,
      GlobalMemory memory,
      byte[] arguments,
      Grid workgroups,
      Grid invocations,
      long stepLimit) {
    super(workgroups, invocations, kernel.isa().hardware().waveSize(), stepLimit);
    this.kernel = kernel;
    isa = kernel.isa();
    Parameters limits = isa.target().parameters();
    requireAtMost(invocations.count(), limits.maxWorkgroupSize(), "invocations in a workgroup");
    sgprCount = allotted("sgpr_blocks", Operand.FIRST_VGPR);
    int allVgprs =
        (kernel.setting("vgpr_blocks") + 1) * isa.hardware().entry("entry", "vgpr_block");
    vgprCount = Math.min(allVgprs, allotted("accumulator_offset", allVgprs));
    requireAtMost(vgprCount, limits.vgprCount(), "vector registers");
    scratchBytes = kernel.setting("uses_scratch") == 0 ? 0 : kernel.setting("scratch_bytes");
    requireAtMost(
        Integer.toUnsignedLong(scratchBytes), limits.maxScratchBytes(), "bytes of scratch memory");
    int sharedBytes = kernel.setting("shared_bytes");
    requireAtMost(
        Integer.toUnsignedLong(sharedBytes), limits.maxSharedBytes(), "bytes of shared memory");
    shared = Region.writable("shared memory", new byte[sharedBytes]);
    entryAddress = memory.map(Region.readOnly("the code object", kernel.image())) + kernel.entry();
    long argumentAddress = memory.map(Region.readOnly("the kernel's arguments", arguments));
    starter = new WaveStarter(kernel, workgroups, invocations, argumentAddress);
    hazards = new Hazards(isa.hardware());
    executor = new Executor(isa, memory, shared);
    steps = new Step[kernel.code().length];
  }

  /**
   * Runs a kernel to its end.
   *
   * @param stepLimit the most instructions that the waves of one workgroup may run
   */
  public static void run(
      Kernel kernel,
      GlobalMemory memory,
      byte[] arguments,
      Grid workgroups,
      Grid invocations,
      long stepLimit) {
    new Emulator(kernel, memory, arguments, workgroups, invocations, stepLimit).run();
  }

  /** Runs a Vulkan shader's kernel on a job's resources; the job's own shader is not looked at. */
  public static void run(Kernel kernel, ComputeJob job, long stepLimit) {
    GlobalMemory memory = new GlobalMemory();
    byte[] arguments = ArgumentPacker.pack(kernel, job, memory);
    run(
        kernel,
        memory,
        arguments,
        Grid.workgroupsOf(job),
        Grid.of(kernel.workgroupSize()),
        stepLimit);
  }

  /** The registers that a field of the kernel descriptor counts, if the processor has it. */
  private int allotted(String field, int otherwise) {
    return isa.hardware().descriptor("kernel").has(field)
        ? (kernel.setting(field) + 1) * isa.hardware().entry(CodeObjectWriter.BLOCKS, field)
        : otherwise;
  }

  private static void requireAtMost(long count, int limit, String what) {
    if (count > limit) {
      throw new DeviceFault(
          "the kernel asks for %d %s; the limit is %d".formatted(count, what, limit));
    }
  }

  @Override
  protected void startWorkgroup() {
    junk.fill(shared.bytes());
  }

  @Override
  protected Wave newWave() {
    return new Wave(isa.hardware(), vgprCount, scratchBytes);
  }

  @Override
  protected void start(Wave wave) {
    wave.reset(junk);
    starter.start(wave);
  }

  @Override
  protected boolean resume(Wave wave) {
    Executor.Flow flow;
    do {
      countStep();
      Step step = stepAt(wave.position);
      wave.waits.issue(step);
      hazards.issue(wave.hazards, step.issued);
      flow = executor.perform(wave, step, entryAddress + (long) step.end * Integer.BYTES);
      if (flow == Executor.Flow.END) {
        return false;
      } else if (flow == Executor.Flow.BARRIER) {
        wave.waits.checkBarrier();
      }
      wave.position = positionOf(executor.target() - entryAddress);
    } while (flow == Executor.Flow.GO_ON);
    return true;
  }

  private int positionOf(long offset) {
    if (offset < 0 || offset / Integer.BYTES >= steps.length || offset % Integer.BYTES != 0) {
      throw new DeviceFault(
          "it goes on to offset " + offset + ", which is outside the kernel's code");
    }
    return (int) (offset / Integer.BYTES);
  }

  private Step stepAt(int position) {
    Step step = steps[position];
    if (step == null) {
      try {
        step = new Step(isa, isa.decoder().decode(kernel.code(), position), sgprCount, vgprCount);
      } catch (DecodeException e) {
        InstructionText known = isa.text(kernel.code(), position);
        throw new DeviceFault(
            known == null || known.problem() != null
                ? String.valueOf(e.getMessage())
                : "the definitions give %s no meaning with these operands and modifiers"
                    .formatted(known.form().name()),
            e);
      }
      steps[position] = step;
    }
    return step;
  }

  @Override
  protected String position(Wave wave) {
    String offset = "at offset 0x" + Integer.toHexString(wave.position * Integer.BYTES);
    InstructionText instruction = isa.text(kernel.code(), wave.position);
    return (instruction == null ? "the code " : "'" + instruction.text() + "' ") + offset;
  }
}
