package dev.wavesmith.emulator.machine;

import dev.wavesmith.CompileException;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.dispatch.Scheduler;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.memory.GlobalMemory;
import dev.wavesmith.emulator.memory.JobResources;
import dev.wavesmith.emulator.memory.Junk;
import dev.wavesmith.emulator.memory.Region;
import dev.wavesmith.emulator.object.Kernel;
import dev.wavesmith.generated.machine.Parameters;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs one dispatch of a kernel, strictly: whatever hardware might get wrong, or only happen to get
 * right, is a {@link DeviceFault}. Registers, shared memory and scratch memory start with junk.
 */
public final class Emulator extends Scheduler<Wave> {
  /** For each lane of a kernel whose calls need a stack of unknown size. */
  private static final int DYNAMIC_STACK_BYTES = 16 * 1024;

  private static final int MAX_WORKGROUP_SCRATCH_BYTES = 1 << 28;

  private final Dispatch dispatch;
  private final InstructionSet isa;
  private final int[] code;
  private final long codeAddress;
  private final int entryPosition;
  private final int vgprCount;
  private final int scratchBytes;
  private final Region shared;
  private final WaveStarter starter;
  private final Executor executor;
  private final Hazards hazards;
  private final Junk junk = new Junk();
  private final Steps steps;
  private final LoopWatch loops;
  private final @Nullable Stopwatch stopwatch;

  private Emulator(
      Kernel kernel,
      GlobalMemory memory,
      Dispatch dispatch,
      long stepLimit,
      @Nullable Profile profile) {
    super(dispatch.workgroups, dispatch.invocations, kernel.isa().hardware().waveSize(), stepLimit);
    this.dispatch = dispatch;
    isa = kernel.isa();
    Parameters limits = isa.target().parameters();
    requireAtMost(invocations.count(), limits.maxWorkgroupSize(), "invocations in a workgroup");
    Allotment allotment = Allotment.of(kernel);
    requireAtMost(allotment.vgprs(), limits.vgprCount(), "vector registers");
    vgprCount = allotment.vgprs() + allotment.accumulators();
    int fixedScratch = kernel.setting("uses_scratch") == 0 ? 0 : kernel.setting("scratch_bytes");
    requireAtMost(
        Integer.toUnsignedLong(fixedScratch), limits.maxScratchBytes(), "bytes of scratch memory");
    scratchBytes = fixedScratch + kernel.setting("uses_dynamic_stack") * DYNAMIC_STACK_BYTES;
    long lanes = (invocations.count() + waveSize - 1) / waveSize * waveSize;
    requireAtMost(
        lanes * scratchBytes, MAX_WORKGROUP_SCRATCH_BYTES, "bytes of scratch memory a workgroup");
    long sharedBytes =
        Integer.toUnsignedLong(kernel.setting("shared_bytes")) + dispatch.addedSharedBytes;
    requireAtMost(sharedBytes, limits.maxSharedBytes(), "bytes of shared memory");
    shared = Region.writable("shared memory", new byte[(int) sharedBytes]);
    long imageAddress = kernel.image().load(memory, isa.hardware());
    code = kernel.image().code();
    codeAddress = imageAddress + kernel.image().codeStart();
    entryPosition = (kernel.entry() - kernel.image().codeStart()) / Integer.BYTES;
    long descriptorAddress = imageAddress + kernel.entry() - kernel.setting("entry_offset");
    starter = new WaveStarter(kernel, dispatch, userValues(memory, descriptorAddress));
    hazards = new Hazards(isa.repertoire().hardware());
    executor = new Executor(isa, memory, shared, dispatch.allowsUnalignedShared);
    steps = new Steps(kernel, allotment);
    loops = new LoopWatch(isa.hardware());
    stopwatch = profile == null ? null : new Stopwatch(isa.hardware(), profile.of(kernel));
  }

  private Map<String, Long> userValues(GlobalMemory memory, long descriptorAddress) {
    long arguments = memory.map(Region.readOnly("the kernel's arguments", dispatch.arguments));
    if (!isa.hardware().descriptors().containsKey("dispatch_packet")) {
      return Map.of("argument_pointer", arguments);
    }
    Layout layout = isa.hardware().descriptor("dispatch_packet");
    byte[] packet = layout.create();
    for (int axis = 0; axis < 3; axis++) {
      layout.set(packet, "workgroup_" + "xyz".charAt(axis), invocations.size(axis));
      layout.set(packet, "grid_" + "xyz".charAt(axis), dispatch.items(axis) & 0xffff_ffffL);
    }
    layout.set(packet, "dimensions", dispatch.dimensions);
    layout.set(packet, "scratch_bytes", scratchBytes);
    layout.set(packet, "shared_bytes", shared.bytes().length);
    layout.set(packet, "kernel", descriptorAddress);
    layout.set(packet, "arguments", arguments);
    return Map.of(
        "argument_pointer",
        arguments,
        "dispatch_pointer",
        memory.map(Region.readOnly("the dispatch packet", packet)),
        "queue_pointer",
        memory.map(Region.absent("the queue")),
        "dispatch_id",
        0L,
        "scratch_size",
        (long) scratchBytes);
  }

  /**
   * Runs a kernel to its end.
   *
   * @param stepLimit the most instructions that the waves of one workgroup may run
   * @param profile gets what ran, if there is one
   */
  public static void run(
      Kernel kernel,
      GlobalMemory memory,
      Dispatch dispatch,
      long stepLimit,
      @Nullable Profile profile) {
    new Emulator(kernel, memory, dispatch, stepLimit, profile).run();
  }

  /** Runs a Vulkan shader's kernel on a job's resources; the job's own shader is not looked at. */
  public static void run(Kernel kernel, ComputeJob job, long stepLimit, @Nullable Profile profile) {
    if (kernel.workgroupSize().isEmpty()) {
      throw new CompileException("the kernel does not state the size of its workgroups");
    }
    GlobalMemory memory = new GlobalMemory();
    JobResources resources = new JobResources(kernel.isa().hardware(), memory);
    byte[] arguments = ArgumentPacker.pack(kernel, job, memory, resources);
    Grid invocations = Grid.of(kernel.workgroupSize());
    Dispatch dispatch = Dispatch.of(Grid.workgroupsOf(job), invocations, arguments);
    run(kernel, memory, dispatch, stepLimit, profile);
    resources.finish();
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
    if (stopwatch != null) {
      stopwatch.startWorkgroup();
    }
  }

  @Override
  protected Grid invocationsOf(long workgroup) {
    return dispatch.invocationsOf(workgroup);
  }

  @Override
  protected Wave newWave() {
    return new Wave(isa.hardware(), vgprCount, scratchBytes);
  }

  @Override
  protected void start(Wave wave) {
    wave.reset(junk);
    wave.position = entryPosition;
    starter.start(wave);
    if (stopwatch != null) {
      stopwatch.start(wave);
    }
  }

  @Override
  protected boolean resume(Wave wave) {
    if (stopwatch != null) {
      stopwatch.resume(wave);
    }
    loops.restart();
    Executor.Flow flow;
    do {
      countStep();
      Step step = steps.next(wave);
      loops.see(wave, step);
      wave.waits.issue(step);
      hazards.issue(wave.hazards, step.issued);
      long next = codeAddress + (long) step.end * Integer.BYTES;
      flow = executor.perform(wave, step, next);
      if (stopwatch != null) {
        stopwatch.issue(wave, step, executor.target() != next, flow == Executor.Flow.BARRIER);
      }
      if (flow == Executor.Flow.END) {
        return false;
      } else if (flow == Executor.Flow.BARRIER) {
        wave.waits.checkBarrier();
      }
      wave.position = positionOf(executor.target() - codeAddress);
    } while (flow == Executor.Flow.GO_ON);
    return true;
  }

  private int positionOf(long offset) {
    if (offset < 0 || offset / Integer.BYTES >= code.length || offset % Integer.BYTES != 0) {
      throw new DeviceFault(
          "it goes on to offset %d, which is outside the kernel's code"
              .formatted(offset - (long) entryPosition * Integer.BYTES));
    }
    return (int) (offset / Integer.BYTES);
  }

  @Override
  protected String position(Wave wave) {
    int distance = (wave.position - entryPosition) * Integer.BYTES;
    String offset = "at offset %s0x%x".formatted(distance < 0 ? "-" : "", Math.abs(distance));
    InstructionText instruction = isa.text(code, wave.position);
    return (instruction == null ? "the code " : "'" + instruction.text() + "' ") + offset;
  }
}
