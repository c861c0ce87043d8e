package dev.wavesmith;

import dev.wavesmith.KernelInfo.Binding;
import dev.wavesmith.KernelInfo.DescriptorKind;
import dev.wavesmith.compiler.nir.KernelSignature;
import dev.wavesmith.compiler.nir.KernelSignature.Hidden;
import dev.wavesmith.compiler.nir.KernelSignature.Kind;
import dev.wavesmith.compiler.nir.KernelSignature.Parameter;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.compiler.resource.DescriptorWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Packs the kernel arguments of a dispatch. It is not thread-safe. What does not fit the kernel
 * throws {@link IllegalArgumentException}; anything can be set again for another dispatch.
 *
 * <pre>{@code
 * byte[] arguments =
 *     kernel.newArguments().pushConstants(bytes).buffer(0, 0, address, size).workgroups(4, 1, 1).pack();
 * }</pre>
 */
public final class DispatchArguments {
  private static final int AXES = 3;
  private static final String PUSH_CONSTANTS = "the push constants";
  private static final String GRID = "the size of the grid";

  private final ArgumentLayout layout;
  private final Shader shader;
  private final List<Binding> bindings;
  private final List<Parameter> parameters;
  private final byte[] packed;
  private final int[] localBytes;
  private final Set<String> missing = new LinkedHashSet<>();
  private int dynamicSharedBytes;

  DispatchArguments(ArgumentLayout layout) {
    this.layout = layout;
    shader = layout.shader();
    bindings = layout.bindings();
    KernelSignature kernel = shader.kernel();
    parameters = kernel == null ? List.of() : kernel.parameters();
    packed = new byte[layout.bytes()];
    localBytes = new int[parameters.size()];
    if (kernel == null && shader.pushConstantBytes() > 0) {
      missing.add(PUSH_CONSTANTS);
    }
    bindings.forEach(binding -> missing.add(name(binding.set(), binding.binding())));
    for (int index = 0; index < parameters.size(); index++) {
      missing.add(name(index));
    }
    missing.add(GRID);
  }

  /** Sets a shader's push constants. Bytes beyond those that it declares are left out. */
  public DispatchArguments pushConstants(byte[] bytes) {
    require(shader.kernel() == null, "an OpenCL kernel has no push constants");
    int declared = shader.pushConstantBytes();
    require(
        bytes.length >= declared,
        "the push constants take " + declared + " bytes, not " + bytes.length);
    return put(PUSH_CONSTANTS, 0, Arrays.copyOf(bytes, declared));
  }

  /** Binds a storage or uniform buffer, given by its device address and its size. */
  public DispatchArguments buffer(int set, int binding, long address, long bytes) {
    DescriptorKind kind = find(set, binding).kind();
    require(
        kind == DescriptorKind.STORAGE_BUFFER || kind == DescriptorKind.UNIFORM_BUFFER,
        name(set, binding) + " is no buffer, but " + kind);
    require(bytes >= 0, "a buffer cannot have a negative size");
    return descriptor(set, binding, DescriptorWriter.of(layout.hardware()).buffer(address, bytes));
  }

  /** Binds what {@link Descriptors} has built. Zeros leave the binding null. */
  public DispatchArguments descriptor(int set, int binding, byte[] descriptor) {
    Binding slot = find(set, binding);
    String name = name(set, binding);
    require(!slot.isArray(), name + " is an array; give the address of its descriptors");
    require(
        descriptor.length == slot.descriptorBytes(),
        name + " takes " + slot.descriptorBytes() + " bytes, not " + descriptor.length);
    return put(name, slot.offset(), descriptor);
  }

  /** Binds an array of descriptors, which lie one after another at a device address. */
  public DispatchArguments descriptorArray(int set, int binding, long address) {
    Binding slot = find(set, binding);
    require(slot.isArray(), name(set, binding) + " is no array");
    return put(name(set, binding), slot.offset(), littleEndian(address, Long.BYTES));
  }

  /** Sets a parameter of an OpenCL kernel that goes by value, as little-endian bytes. */
  public DispatchArguments value(int index, byte[] bytes) {
    Parameter parameter = parameter(index);
    require(
        parameter.kind() == Kind.BY_VALUE && parameter.bytes() == bytes.length,
        name(index) + " is no value of " + bytes.length + " bytes");
    return put(name(index), parameter.offset(), bytes);
  }

  /** Sets a pointer parameter, or the device address of an image's or a sampler's descriptor. */
  public DispatchArguments address(int index, long address) {
    Parameter parameter = parameter(index);
    require(
        parameter.kind() != Kind.BY_VALUE && parameter.kind() != Kind.LOCAL_POINTER,
        name(index) + " takes no address");
    return put(name(index), parameter.offset(), littleEndian(address, Long.BYTES));
  }

  /** Gives a parameter that points to local memory so many bytes. */
  public DispatchArguments localMemory(int index, int bytes) {
    require(parameter(index).kind() == Kind.LOCAL_POINTER, name(index) + " is no local memory");
    require(bytes >= 0, "local memory cannot have a negative size");
    localBytes[index] = bytes;
    missing.remove(name(index));
    long end = shader.sharedBytes();
    for (int i = 0; i < parameters.size(); i++) {
      Parameter local = parameters.get(i);
      if (local.kind() == Kind.LOCAL_POINTER) {
        end = (end + local.alignment() - 1) & -local.alignment();
        put(local.offset(), littleEndian(end, local.bytes()));
        end += localBytes[i];
      }
    }
    require(end <= Integer.MAX_VALUE, "the local memory is larger than any processor's");
    dynamicSharedBytes = (int) end - shader.sharedBytes();
    return this;
  }

  /** Sizes the grid in workgroups, for a shader or a kernel whose workgroup size is fixed. */
  public DispatchArguments workgroups(int x, int y, int z) {
    require(shader.hasFixedSize(), "the kernel has no workgroup size; give the work-items");
    int[] counts = {x, y, z};
    long[] global = new long[AXES];
    int[] local = shader.workgroupSize().stream().mapToInt(size -> size).toArray();
    Arrays.setAll(global, axis -> (long) counts[axis] * local[axis]);
    return workItems(global, local);
  }

  /**
   * Sizes the grid in work-items, along one to three axes. Only an OpenCL kernel can have a smaller
   * last workgroup.
   */
  public DispatchArguments workItems(long[] global, int[] local) {
    require(
        global.length == local.length && global.length >= 1 && global.length <= AXES,
        "the grid and the workgroup must have the same 1 to 3 axes");
    KernelSignature kernel = shader.kernel();
    missing.add(GRID);
    long invocations = 1;
    for (int axis = 0; axis < AXES; axis++) {
      long items = axis < global.length ? global[axis] : 1;
      int size = axis < local.length ? local[axis] : 1;
      invocations *= size;
      require(items >>> Integer.SIZE == 0, "an axis has from 0 to 2^32 - 1 work-items");
      require(
          !shader.hasFixedSize() || size == shader.workgroupSize().get(axis),
          "a workgroup must have the size " + shader.workgroupSize());
      require(
          size > 0 && invocations <= shader.invocations(),
          "a workgroup has from 1 to " + shader.invocations() + " work-items");
      put(layout.workgroupCountOffset(axis), littleEndian(items / size, Integer.BYTES));
      if (kernel == null) {
        require(items % size == 0, "a shader runs in whole workgroups");
      } else {
        put(kernel, Hidden.GROUP_SIZE, axis, size);
        put(kernel, Hidden.REMAINDER, axis, items % size);
        put(kernel, Hidden.GRID_DIMS, 0, global.length);
      }
    }
    missing.remove(GRID);
    return this;
  }

  /** The shared memory that the launch must add to the kernel's own, for {@link #localMemory}. */
  public int dynamicSharedBytes() {
    return dynamicSharedBytes;
  }

  /**
   * The bytes of the kernel's argument segment.
   *
   * @throws IllegalStateException if anything has not been set
   */
  public byte[] pack() {
    if (!missing.isEmpty()) {
      throw new IllegalStateException("not set: " + String.join("; ", missing));
    }
    return packed.clone();
  }

  private Binding find(int set, int binding) {
    return bindings.stream()
        .filter(slot -> slot.set() == set && slot.binding() == binding)
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("the kernel has no " + name(set, binding)));
  }

  private Parameter parameter(int index) {
    require(index >= 0 && index < parameters.size(), "the kernel has no " + name(index));
    return parameters.get(index);
  }

  private static String name(int set, int binding) {
    return "set " + set + ", binding " + binding;
  }

  private static String name(int index) {
    return "parameter " + index;
  }

  private DispatchArguments put(String name, int offset, byte[] bytes) {
    put(offset, bytes);
    missing.remove(name);
    return this;
  }

  private void put(KernelSignature kernel, Hidden hidden, int axis, long value) {
    put(kernel.offsetOf(hidden, axis), littleEndian(value, hidden.bytes));
  }

  private void put(int offset, byte[] bytes) {
    System.arraycopy(bytes, 0, packed, offset, bytes.length);
  }

  private static byte[] littleEndian(long value, int size) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    return Arrays.copyOf(bytes.putLong(value).array(), size);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
