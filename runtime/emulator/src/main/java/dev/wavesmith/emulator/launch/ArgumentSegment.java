package dev.wavesmith.emulator.launch;

import dev.wavesmith.CompileException;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.compiler.object.Argument;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.memory.GlobalMemory;
import dev.wavesmith.emulator.memory.JobResources;
import dev.wavesmith.emulator.memory.Junk;
import dev.wavesmith.emulator.memory.Region;
import dev.wavesmith.emulator.object.Kernel;
import java.util.List;

/** Lays out a kernel's own and hidden arguments as its metadata says. The gaps hold junk. */
final class ArgumentSegment {
  private static final String HIDDEN = "hidden_";

  private final Kernel kernel;
  private final Launch launch;
  private final GlobalMemory memory;
  private final JobResources resources;
  private final Region segment;
  private final long staticSharedBytes;
  private long sharedBytes;

  ArgumentSegment(Kernel kernel, Launch launch, List<KernelArgument> given, GlobalMemory memory) {
    this.kernel = kernel;
    this.launch = launch;
    this.memory = memory;
    resources = new JobResources(kernel.isa().hardware(), memory);
    segment = Region.writable("the arguments", new byte[kernel.argumentSegmentBytes()]);
    new Junk().fill(segment.bytes());
    staticSharedBytes = Integer.toUnsignedLong(kernel.setting("shared_bytes"));
    sharedBytes = staticSharedBytes;
    List<Argument> own = kernel.arguments().stream().filter(this::isOwn).toList();
    if (own.size() != given.size()) {
      throw new CompileException(
          "the kernel takes %d arguments, not %d".formatted(own.size(), given.size()));
    }
    for (int i = 0; i < own.size(); i++) {
      put(i, own.get(i), given.get(i));
    }
    for (Argument argument : kernel.arguments()) {
      if (argument.valueKind().startsWith(HIDDEN)
          && !argument.valueKind().equals(Argument.HIDDEN_PADDING)) {
        put(argument, hidden(argument.valueKind().substring(HIDDEN.length())));
      }
    }
  }

  byte[] bytes() {
    return segment.bytes();
  }

  /** What the local arguments add to the kernel's own shared memory. */
  long addedSharedBytes() {
    return sharedBytes - staticSharedBytes;
  }

  private boolean isOwn(Argument argument) {
    boolean isPadding =
        argument.name().equals(Argument.PADDING)
            && argument.typeName().isEmpty()
            && !KernelJob.isFor(kernel);
    return !argument.valueKind().startsWith(HIDDEN) && !isPadding;
  }

  private void put(int index, Argument argument, KernelArgument given) {
    String kind = argument.valueKind();
    if (!List.of(
            Argument.BY_VALUE, Argument.BUFFER, Argument.LOCAL, Argument.IMAGE, Argument.SAMPLER)
        .contains(kind)) {
      throw new UnsupportedFeatureException(
          "argument %d is of the kind '%s', which the emulator cannot pass".formatted(index, kind));
    } else if (given instanceof KernelArgument.Value value
        && (kind.equals(Argument.BY_VALUE) || kind.equals(Argument.BUFFER))
        && value.bytes().size() == argument.bytes()) {
      put(argument, value.bytes().bytes());
    } else if (given instanceof KernelArgument.Buffer buffer && isBufferDescriptor(argument)) {
      Memory contents = buffer.memory();
      Resource whole = new Resource.Buffer(contents, 0, contents.size());
      put(argument, resources.describe(whole, ResourceKind.STORAGE_BUFFER));
    } else if (given instanceof KernelArgument.Buffer buffer && kind.equals(Argument.BUFFER)) {
      put(argument, memory.addressOf(buffer.memory()));
    } else if (given instanceof KernelArgument.Described described
        && kind.equals(
            described.resource() instanceof Resource.Sampling
                ? Argument.SAMPLER
                : Argument.IMAGE)) {
      put(
          argument,
          memory.map(
              Region.readOnly(
                  "the descriptor of argument " + index, describe(index, described.resource()))));
    } else if (given instanceof KernelArgument.Local local && kind.equals(Argument.LOCAL)) {
      if (local.bytes() < 0) {
        throw new CompileException("argument " + index + " has a negative size");
      }
      long alignment = Math.max(1, kernel.limits().pointeeAlignment(argument));
      sharedBytes = (sharedBytes + alignment - 1) / alignment * alignment;
      put(argument, sharedBytes);
      sharedBytes += local.bytes();
    } else {
      throw new CompileException(
          "argument %d must be %s"
              .formatted(
                  index,
                  switch (kind) {
                    case Argument.BUFFER -> "a buffer";
                    case Argument.LOCAL -> "local memory";
                    case Argument.IMAGE -> "an image";
                    case Argument.SAMPLER -> "a sampler";
                    default ->
                        isBufferDescriptor(argument)
                            ? "a buffer"
                            : "a value of " + argument.bytes() + " bytes";
                  }));
    }
  }

  private boolean isBufferDescriptor(Argument argument) {
    return List.of("storage_buffer", "uniform_buffer").contains(argument.typeName())
        && argument.bytes() == kernel.isa().hardware().descriptor("buffer").bytes();
  }

  private void put(Argument argument, byte[] value) {
    System.arraycopy(value, 0, bytes(), argument.offset(), value.length);
  }

  private byte[] describe(int index, Resource resource) {
    try {
      if (resource instanceof Image image) {
        return ImageObject.of(resources.describe(image, ResourceKind.IMAGE), image.info().format());
      } else if (resource instanceof Resource.TexelBuffer buffer) {
        return ImageObject.of(
            resources.describe(buffer, ResourceKind.TEXEL_BUFFER), buffer.format());
      }
      return resources.describe(resource, ResourceKind.SAMPLER);
    } catch (IllegalArgumentException e) {
      throw new CompileException("argument " + index + ": " + e.getMessage(), e);
    }
  }

  /** Gives the images what the kernel has left in them. */
  void finish() {
    resources.finish();
  }

  private void put(Argument argument, long value) {
    segment.store(argument.offset(), Math.min(argument.bytes(), Long.BYTES), value);
  }

  private long hidden(String kind) {
    int axis = kind.matches(".*_[xyz]") ? kind.charAt(kind.length() - 1) - 'x' : -1;
    return switch (axis < 0 ? kind : kind.substring(0, kind.length() - 2)) {
      case "block_count" -> launch.global().size(axis) / launch.local().size(axis);
      case "group_size" -> launch.local().size(axis);
      case "remainder" -> launch.global().size(axis) % launch.local().size(axis);
      case "global_offset" -> launch.offset().size(axis);
      case "grid_dims" -> launch.dimensions();
      case "dynamic_lds_size" -> addedSharedBytes();
      case "private_base", "shared_base" ->
          kernel.isa().hardware().table("register_values").getOrDefault("src_" + kind, 0L)
              >>> Integer.SIZE;
      // Compilers list these services of the runtime whether or not the code uses them.
      case "printf_buffer",
          "hostcall_buffer",
          "heap_v1",
          "default_queue",
          "completion_action",
          "multigrid_sync_arg",
          "queue_ptr" ->
          memory.map(Region.absent(HIDDEN + kind));
      default ->
          throw new UnsupportedFeatureException(
              "the emulator does not know the argument '" + HIDDEN + kind + "'");
    };
  }
}
