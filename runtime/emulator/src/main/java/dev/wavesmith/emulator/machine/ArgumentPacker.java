package dev.wavesmith.emulator.machine;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.compiler.object.Argument;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.memory.GlobalMemory;
import dev.wavesmith.emulator.memory.JobResources;
import dev.wavesmith.emulator.memory.Junk;
import dev.wavesmith.emulator.memory.Region;
import dev.wavesmith.emulator.object.Kernel;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Packs the arguments of a Vulkan dispatch, going only by the kernel's metadata. */
final class ArgumentPacker {
  private final ComputeJob job;
  private final GlobalMemory memory;
  private final JobResources resources;
  private final Map<String, Binding> bindings = new HashMap<>();

  private ArgumentPacker(ComputeJob job, GlobalMemory memory, JobResources resources) {
    this.job = job;
    this.memory = memory;
    this.resources = resources;
    for (Binding binding : job.bindings()) {
      if (!binding.elements().isEmpty()) {
        bindings.put(Argument.bindingName(binding.set(), binding.binding()), binding);
      }
    }
  }

  /** Maps what the arguments point at. Padding, and bytes that no argument covers, are junk. */
  static byte[] pack(Kernel kernel, ComputeJob job, GlobalMemory memory, JobResources resources) {
    ArgumentPacker packer = new ArgumentPacker(job, memory, resources);
    byte[] packed = new byte[kernel.argumentSegmentBytes()];
    new Junk().fill(packed);
    for (Argument argument : kernel.arguments()) {
      if (!argument.name().equals(Argument.PADDING)
          && !argument.valueKind().equals(Argument.HIDDEN_PADDING)) {
        byte[] value = Arrays.copyOf(packer.value(argument), argument.bytes());
        System.arraycopy(value, 0, packed, argument.offset(), value.length);
      }
    }
    // Our own code reads nothing beyond its arguments.
    return Arrays.copyOf(packed, kernel.setting("argument_bytes"));
  }

  private byte[] value(Argument argument) {
    return switch (argument.valueKind()) {
      case Argument.WORKGROUPS_X -> littleEndian(job.groupsX());
      case Argument.WORKGROUPS_Y -> littleEndian(job.groupsY());
      case Argument.WORKGROUPS_Z -> littleEndian(job.groupsZ());
      case Argument.BY_VALUE ->
          argument.name().equals(Argument.PUSH_CONSTANTS)
              ? job.pushConstants().resolve(memory::addressOf)
              : binding(argument);
      default -> throw notVulkan(argument);
    };
  }

  private byte[] binding(Argument argument) {
    String[] type = argument.typeName().split("\\[", 2);
    ResourceKind kind =
        Arrays.stream(ResourceKind.values())
            .filter(candidate -> candidate.name().toLowerCase(Locale.ROOT).equals(type[0]))
            .findFirst()
            .orElseThrow(() -> notVulkan(argument));
    boolean isArray = type.length > 1;
    Binding binding = bindings.get(argument.name());
    if (binding == null) {
      return unbound(argument, kind, isArray);
    }
    byte[] elements = resources.of(binding, kind);
    return isArray
        ? littleEndian(
            memory.map(Region.readOnly("the descriptors of " + argument.name(), elements)))
        : elements;
  }

  /** Vulkan lets a binding that is never used stay empty, so only an access is a fault. */
  private byte[] unbound(Argument argument, ResourceKind kind, boolean isArray) {
    long nothing =
        memory.map(Region.writable(argument.name() + ", which is not bound", new byte[0]));
    return isArray ? littleEndian(nothing) : resources.unbound(kind, nothing);
  }

  private static UnsupportedFeatureException notVulkan(Argument argument) {
    return new UnsupportedFeatureException(
        "the %s argument at offset %d is none of a Vulkan shader's"
            .formatted(argument.valueKind(), argument.offset()));
  }

  private static byte[] littleEndian(long value) {
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array();
  }
}
