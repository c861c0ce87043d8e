package dev.wavesmith.emulator.launch;

import dev.wavesmith.CompileException;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.object.Argument;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.machine.Profile;
import dev.wavesmith.emulator.object.Kernel;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a job whose shader is an OpenCL kernel. */
public final class KernelJob {
  private KernelJob() {}

  /** Whether a kernel of ours is OpenCL's; only those are told the dimensions of the grid. */
  public static boolean isFor(Kernel kernel) {
    return kernel.arguments().stream()
        .anyMatch(argument -> argument.valueKind().equals("hidden_grid_dims"));
  }

  /**
   * As in Amber, the specialization constants 0 to 2 size a workgroup that the kernel leaves open.
   */
  public static void run(Kernel kernel, ComputeJob job, long stepLimit, @Nullable Profile profile) {
    SortedMap<Integer, KernelArgument> arguments = new TreeMap<>();
    for (Binding binding : job.bindings()) {
      if (binding.set() != Binding.KERNEL_ARGUMENTS) {
        throw new UnsupportedFeatureException("a descriptor set for an OpenCL kernel");
      }
      int number =
          binding.name().isEmpty()
              ? binding.binding()
              : kernel.arguments().stream().map(Argument::name).toList().indexOf(binding.name());
      if (number < 0) {
        throw new CompileException("the kernel has no argument named '" + binding.name() + "'");
      }
      arguments.put(number, argument(binding));
    }
    for (int number = 0; number < arguments.size(); number++) {
      if (!arguments.containsKey(number)) {
        throw new CompileException("nothing is bound to argument " + number);
      }
    }
    List<Integer> specialized =
        IntStream.range(0, 3)
            .mapToObj(axis -> job.shader().specialization().getOrDefault(axis, 1L).intValue())
            .toList();
    Grid local = Grid.of(kernel.workgroupSize().isEmpty() ? specialized : kernel.workgroupSize());
    if (job.groupsX() > 0 && job.groupsY() > 0 && job.groupsZ() > 0) {
      Grid global =
          new Grid(
              items(job.groupsX(), local.x()),
              items(job.groupsY(), local.y()),
              items(job.groupsZ(), local.z()));
      Launch.of(global, local).run(kernel, List.copyOf(arguments.values()), stepLimit, profile);
    }
  }

  private static int items(int groups, int size) {
    if ((long) groups * size > Integer.MAX_VALUE) {
      throw new UnsupportedFeatureException("a grid of 2^31 work-items along an axis");
    }
    return groups * size;
  }

  private static KernelArgument argument(Binding binding) {
    Resource resource = binding.elements().get(0);
    if (resource instanceof Resource.Buffer buffer) {
      return binding.type() == DescriptorType.UNIFORM_BUFFER
          ? new KernelArgument.Value(buffer.memory())
          : new KernelArgument.Buffer(buffer.memory());
    }
    return new KernelArgument.Described(resource);
  }
}
