package dev.wavesmith.emulator.launch;

import dev.wavesmith.CompileException;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.machine.Dispatch;
import dev.wavesmith.emulator.machine.Emulator;
import dev.wavesmith.emulator.machine.Profile;
import dev.wavesmith.emulator.memory.GlobalMemory;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kernel of any AMDHSA code object on the emulator, as a runtime would start it.
 *
 * @param global the work-items along each axis
 * @param local those of a workgroup; the last one along an axis may have fewer
 * @param offset what OpenCL adds to the global ids
 * @param dimensions how many axes the kernel is told that there are
 */
public record Launch(Grid global, Grid local, Grid offset, int dimensions) {
  private static final int AXES = 3;

  /** A kernel may do in one work-item what a shader leaves to many. */
  private static final long STEP_LIMIT = 50_000_000;

  /** Throws {@link CompileException} if a size is not positive. */
  public Launch {
    for (int axis = 0; axis < AXES; axis++) {
      if (global.size(axis) < 1 || local.size(axis) < 1) {
        throw new CompileException(
            "a grid and a workgroup have at least 1 work-item along an axis");
      }
    }
    if (dimensions < 1 || dimensions > AXES) {
      throw new CompileException("a grid has 1 to 3 dimensions, not " + dimensions);
    }
  }

  /** Without an offset, and with the axes up to the last that has several work-items. */
  public static Launch of(Grid global, Grid local) {
    return new Launch(
        global, local, new Grid(0, 0, 0), global.z() > 1 ? 3 : global.y() > 1 ? 2 : 1);
  }

  /**
   * Runs a kernel to its end. Bad input is a {@link CompileException}, and what goes wrong in the
   * run a {@link DeviceFault}.
   *
   * @param arguments the kernel's own, without the hidden ones
   */
  public void run(byte[] codeObject, String kernel, List<KernelArgument> arguments) {
    run(new CodeObjectFile(codeObject).kernel(kernel), arguments);
  }

  /** The same for a kernel that has been read. Each run starts with the object's data as new. */
  public void run(Kernel kernel, List<KernelArgument> arguments) {
    run(kernel, arguments, null);
  }

  /** The same; a profile gets what ran. */
  public void run(Kernel kernel, List<KernelArgument> arguments, @Nullable Profile profile) {
    run(kernel, arguments, STEP_LIMIT, profile);
  }

  /** The same, with another bound on the instructions of a workgroup. */
  public void run(
      Kernel kernel, List<KernelArgument> arguments, long stepLimit, @Nullable Profile profile) {
    checkWorkgroup(kernel);
    GlobalMemory memory = new GlobalMemory();
    ArgumentSegment segment = new ArgumentSegment(kernel, this, arguments, memory);
    Emulator.run(
        kernel,
        memory,
        new Dispatch(
            workgroups(), local, global, dimensions, segment.bytes(), segment.addedSharedBytes()),
        stepLimit,
        profile);
    segment.finish();
  }

  private Grid workgroups() {
    return new Grid(
        (global.x() - 1) / local.x() + 1,
        (global.y() - 1) / local.y() + 1,
        (global.z() - 1) / local.z() + 1);
  }

  private void checkWorkgroup(Kernel kernel) {
    List<Integer> sizes = List.of(local.x(), local.y(), local.z());
    Kernel.Limits limits = kernel.limits();
    if (!kernel.workgroupSize().isEmpty() && !kernel.workgroupSize().equals(sizes)) {
      throw new CompileException(
          "the kernel needs workgroups of %s, not %s".formatted(kernel.workgroupSize(), sizes));
    } else if ((double) local.x() * local.y() * local.z() > limits.maxWorkgroupSize()) {
      throw new CompileException(
          "the kernel takes at most %d work-items in a workgroup, not %s"
              .formatted(limits.maxWorkgroupSize(), sizes));
    }
    for (int axis = 0; axis < AXES; axis++) {
      if (limits.needsWholeWorkgroups() && global.size(axis) % local.size(axis) != 0) {
        throw new CompileException(
            "the kernel needs whole workgroups, but %d is no multiple of %d"
                .formatted(global.size(axis), local.size(axis)));
      }
    }
  }
}
