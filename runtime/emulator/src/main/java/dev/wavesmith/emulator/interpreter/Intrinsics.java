package dev.wavesmith.emulator.interpreter;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.memory.GlobalMemory;
import dev.wavesmith.emulator.memory.JobResources;
import dev.wavesmith.emulator.memory.MemoryLanes;
import dev.wavesmith.emulator.memory.Region;
import dev.wavesmith.generated.nir.Space;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The interpreter's memory, and the intrinsics that have no formula. */
final class Intrinsics extends MemoryLanes {
  final JobResources bound;
  private final Shader shader;
  private final ComputeJob job;
  private final Hardware hardware;
  private final Grid workgroups;
  private final Grid invocations;
  private final Region pushConstants;
  private final Region tables;
  private final int[] variableOffsets;

  /** By resource number, the descriptors of its binding once they are used. */
  private final @Nullable Region[] resources;

  Intrinsics(Shader shader, ComputeJob job, Hardware hardware, GlobalMemory global, Region shared) {
    super(hardware, global, shared, Integer.BYTES);
    this.shader = shader;
    this.job = job;
    this.hardware = hardware;
    bound = new JobResources(hardware, global);
    workgroups = Grid.workgroupsOf(job);
    invocations = Grid.of(shader.workgroupSize());
    byte[] pushed = job.pushConstants().resolve(global::addressOf);
    pushConstants =
        Region.readOnly("the push constants", Arrays.copyOf(pushed, shader.pushConstantBytes()));
    tables = Region.readOnly("the constant tables", new byte[shader.tables().limit()]);
    shader.tables().get(0, tables.bytes());
    resources = new Region[shader.resources().size()];
    variableOffsets = new int[shader.variableBytes().size() + 1];
    for (int i = 0; i < shader.variableBytes().size(); i++) {
      variableOffsets[i + 1] = variableOffsets[i] + ((shader.variableBytes().get(i) + 3) & ~3);
    }
  }

  /** The size of all of one invocation's variables. */
  int variableBytes() {
    return variableOffsets[variableOffsets.length - 1];
  }

  /** Performs an intrinsic in the running lanes, as a generated body would. */
  void perform(OpTable.Info op, Subgroup wave) {
    for (long rest = running; rest != 0; rest &= rest - 1) {
      int lane = Long.numberOfTrailingZeros(rest);
      switch (op.name()) {
        case "local_id" ->
            out[0][lane] = invocations.id(wave.firstInvocation() + lane, (int) in[0][lane]);
        case "workgroup_id" -> out[0][lane] = workgroups.id(wave.workgroup(), (int) in[0][lane]);
        case "workgroup_count" -> out[0][lane] = workgroups.size((int) in[0][lane]);
        case "resource" -> loadDescriptor(lane, op.width());
        case "load_variable" ->
            out[0][lane] =
                wave.variables[lane].load(variableAt(lane, op.width()), bytes(op.width()))
                    & Bits.ones(op.width());
        case "store_variable" -> {
          int width = op.generics().get(0);
          wave.variables[lane].store(variableAt(lane, width), bytes(width), in[2][lane]);
        }
        // Memory is always in order here.
        case "release", "acquire" -> {}
        default -> throw new DeviceFault("only lowering makes it, so it cannot be interpreted");
      }
    }
  }

  @Override
  protected Region region(int space, int lane) {
    return switch (space) {
      case Space.ARGUMENT_SPACE -> pushConstants;
      case Space.TABLE_SPACE -> tables;
      default -> throw new DeviceFault("scratch memory exists only after lowering");
    };
  }

  private static int bytes(int width) {
    return width == 1 ? Integer.BYTES : width / Byte.SIZE;
  }

  private long variableAt(int lane, int width) {
    int variable = (int) in[0][lane];
    long offset = in[1][lane];
    int size = shader.variableBytes().get(variable);
    if (offset + bytes(width) > size) {
      throw new DeviceFault(
          "an access at offset %d is outside the variable (%d bytes)".formatted(offset, size));
    }
    return variableOffsets[variable] + offset;
  }

  private void loadDescriptor(int lane, int width) {
    int number = (int) in[0][lane];
    ResourceKind kind = shader.resources().get(number).kind();
    long offset = in[1][lane] * ArgumentLayout.descriptorBytes(kind, hardware);
    if (in[2][lane] != 0 && kind == ResourceKind.COMBINED_TEXTURE_SAMPLER) {
      offset += ArgumentLayout.descriptorBytes(ResourceKind.TEXTURE, hardware);
    }
    Region elements = resources[number];
    if (elements == null) {
      elements = describe(shader.resources().get(number));
      resources[number] = elements;
    }
    for (int row = 0; row < rows(width); row++, offset += Integer.BYTES) {
      out[row][lane] = elements.load(offset, Integer.BYTES);
    }
  }

  private Region describe(Shader.Resource resource) {
    String name = "set " + resource.set() + ", binding " + resource.binding();
    for (Binding binding : job.bindings()) {
      if (binding.set() == resource.set() && binding.binding() == resource.binding()) {
        return Region.readOnly("the descriptors of " + name, bound.of(binding, resource.kind()));
      }
    }
    throw new DeviceFault(name + " is not bound");
  }
}
