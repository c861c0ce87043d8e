package dev.wavesmith.compiler.object;

import dev.wavesmith.CompileException;
import dev.wavesmith.KernelInfo.Binding;
import dev.wavesmith.KernelInfo.DescriptorKind;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.nir.KernelSignature;
import dev.wavesmith.compiler.nir.LiteralSampler;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.nir.Shader.Resource;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.compiler.resource.DescriptorWriter;
import dev.wavesmith.core.machine.Hardware;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Where a shader's inputs lie among the kernel's arguments: the push constants, then a slot for
 * each (set, binding) in ascending order, then the workgroup counts. An OpenCL kernel has them
 * where its signature says.
 */
public final class ArgumentLayout {
  private static final int ALIGNMENT = 16;

  private final Shader shader;
  private final Hardware hardware;
  private final List<Resource> resources;
  private final List<Argument> arguments = new ArrayList<>();

  // By resource number.
  private final int[] offsets;
  private final ResourceKind[] slotKinds;

  private final boolean isKernel;
  private final int workgroupCounts;
  private int bytes;

  public ArgumentLayout(Shader shader, Hardware hardware) {
    this.shader = shader;
    this.hardware = hardware;
    resources = shader.resources();
    offsets = new int[resources.size()];
    slotKinds = new ResourceKind[resources.size()];
    KernelSignature kernel = shader.kernel();
    isKernel = kernel != null;
    workgroupCounts = kernel == null ? layOutBindings(shader) : layOut(kernel);
    int limit = hardware.entry("entry", "max_argument_bytes");
    if (bytes > limit) {
      throw new UnsupportedFeatureException(
          "%s take %d bytes of kernel arguments; the limit is %d"
              .formatted(
                  isKernel ? "the parameters" : "the push constants and descriptors",
                  bytes,
                  limit));
    }
  }

  /** Returns the offset of the workgroup counts, as the next does. */
  private int layOutBindings(Shader shader) {
    if (shader.pushConstantBytes() > 0) {
      int padded = Elf.alignUp(shader.pushConstantBytes(), ALIGNMENT);
      add(Argument.PUSH_CONSTANTS, "", Argument.BY_VALUE, padded);
    }
    List<Integer> order = inBindingOrder();
    for (int first = 0, end = 0; first < order.size(); first = end) {
      while (end < order.size() && compare(order.get(first), order.get(end)) == 0) {
        end++;
      }
      addSlot(order.subList(first, end));
    }
    pad(Argument.PADDING, Argument.BY_VALUE);
    int counts = add("", "", Argument.WORKGROUPS_X, Integer.BYTES);
    add("", "", Argument.WORKGROUPS_Y, Integer.BYTES);
    add("", "", Argument.WORKGROUPS_Z, Integer.BYTES);
    pad("", Argument.HIDDEN_PADDING);
    return counts;
  }

  private int layOut(KernelSignature kernel) {
    for (KernelSignature.Parameter parameter : kernel.parameters()) {
      arguments.add(
          new Argument(
              parameter.name(),
              "",
              valueKind(parameter.kind()),
              parameter.offset(),
              parameter.bytes()));
    }
    for (KernelSignature.Hidden hidden : KernelSignature.Hidden.values()) {
      for (int axis = 0; axis < hidden.axes; axis++) {
        String kind =
            "hidden_"
                + hidden.name().toLowerCase(Locale.ROOT)
                + (hidden.axes == 1 ? "" : "_" + "xyz".charAt(axis));
        arguments.add(new Argument("", "", kind, kernel.offsetOf(hidden, axis), hidden.bytes));
      }
    }
    bytes = Elf.alignUp(kernel.bytes(), ALIGNMENT);
    for (int i = 0; i < resources.size(); i++) {
      int binding = resources.get(i).binding();
      if (binding >= (isLiteral(i) ? LiteralSampler.STATES : kernel.parameters().size())) {
        throw new CompileException("resource " + i + " is no argument and no literal sampler");
      }
      slotKinds[i] = resources.get(i).kind();
      offsets[i] = isLiteral(i) ? 0 : kernel.parameters().get(binding).offset();
    }
    return kernel.offsetOf(KernelSignature.Hidden.BLOCK_COUNT, 0);
  }

  private static String valueKind(KernelSignature.Kind kind) {
    return switch (kind) {
      case BY_VALUE -> Argument.BY_VALUE;
      case GLOBAL_POINTER, CONSTANT_POINTER -> Argument.BUFFER;
      case LOCAL_POINTER -> Argument.LOCAL;
      case READ_ONLY_IMAGE, WRITE_ONLY_IMAGE, READ_WRITE_IMAGE -> Argument.IMAGE;
      case SAMPLER -> Argument.SAMPLER;
    };
  }

  public Shader shader() {
    return shader;
  }

  public Hardware hardware() {
    return hardware;
  }

  /** A Vulkan shader's slots, in their order. */
  public List<Binding> bindings() {
    Map<Integer, Resource> slots = new TreeMap<>();
    for (int resource = 0; resource < resources.size() && !isKernel; resource++) {
      slots.merge(offsets[resource], resources.get(resource), ArgumentLayout::merged);
    }
    return slots.entrySet().stream().map(slot -> binding(slot.getValue(), slot.getKey())).toList();
  }

  private Binding binding(Resource slot, int offset) {
    boolean isArray = slot.arrayLength() != Resource.SINGLE;
    return new Binding(
        slot.set(),
        slot.binding(),
        DescriptorKind.valueOf(slot.kind().name()),
        isArray,
        isArray ? Math.max(0, slot.arrayLength()) : 1,
        descriptorBytes(slot.kind(), hardware),
        offset);
  }

  /** Whether a resource is a sampler that the kernel states itself. */
  public boolean isLiteral(int resource) {
    return isKernel && resources.get(resource).set() == KernelSignature.LITERAL_SET;
  }

  /** The descriptor of such a sampler. */
  public IntBuffer literal(int resource) {
    byte[] descriptor =
        DescriptorWriter.of(hardware).sampler(LiteralSampler.of(resources.get(resource).binding()));
    return ByteBuffer.wrap(descriptor).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
  }

  /** Of a resource's inline descriptor, or of the 64-bit address of its array. */
  public int offset(int resource) {
    return offsets[resource];
  }

  /** Where a part of a resource lies in one element of its slot: a sampler follows its image. */
  public int partOffset(int resource, int part) {
    boolean isSampler = part != 0 || resources.get(resource).kind() == ResourceKind.SAMPLER;
    return isSampler && slotKinds[resource] == ResourceKind.COMBINED_TEXTURE_SAMPLER
        ? descriptorBytes(ResourceKind.TEXTURE, hardware)
        : 0;
  }

  /** The distance between the elements of a resource's array. */
  public int stride(int resource) {
    return descriptorBytes(slotKinds[resource], hardware);
  }

  public int workgroupCountOffset(int axis) {
    return workgroupCounts + axis * Integer.BYTES;
  }

  /** A multiple of 16. */
  public int bytes() {
    return bytes;
  }

  /** They cover every byte, padding too, because the code loads arguments in wide pieces. */
  public List<Argument> arguments() {
    return arguments;
  }

  /** The size of one element of a binding. */
  public static int descriptorBytes(ResourceKind kind, Hardware hardware) {
    return switch (kind) {
      case STORAGE_BUFFER, UNIFORM_BUFFER, TEXEL_BUFFER -> hardware.descriptor("buffer").bytes();
      case IMAGE, TEXTURE -> hardware.descriptor("image").bytes();
      case SAMPLER -> hardware.descriptor("sampler").bytes();
      case COMBINED_TEXTURE_SAMPLER ->
          hardware.descriptor("image").bytes() + hardware.descriptor("sampler").bytes();
    };
  }

  private List<Integer> inBindingOrder() {
    List<Integer> order = new ArrayList<>(resources.size());
    for (int resource = 0; resource < resources.size(); resource++) {
      order.add(resource);
    }
    order.sort(this::compare);
    return order;
  }

  private int compare(int left, int right) {
    Resource a = resources.get(left);
    Resource b = resources.get(right);
    return a.set() != b.set()
        ? Integer.compareUnsigned(a.set(), b.set())
        : Integer.compareUnsigned(a.binding(), b.binding());
  }

  private void addSlot(List<Integer> aliases) {
    Resource slot = resources.get(aliases.get(0));
    for (int alias : aliases) {
      slot = merged(slot, resources.get(alias));
    }
    String name = Argument.bindingName(slot.set(), slot.binding());
    String type = slot.kind().name().toLowerCase(Locale.ROOT);
    int offset;
    if (slot.arrayLength() == Resource.SINGLE) {
      pad(Argument.PADDING, Argument.BY_VALUE);
      offset = add(name, type, Argument.BY_VALUE, descriptorBytes(slot.kind(), hardware));
    } else {
      String length = slot.arrayLength() == Resource.UNSIZED ? "" : "" + slot.arrayLength();
      offset = add(name, type + "[" + length + "]", Argument.BY_VALUE, Long.BYTES);
    }
    for (int alias : aliases) {
      offsets[alias] = offset;
      slotKinds[alias] = slot.kind();
    }
  }

  /** What a binding must hold to serve two variables. */
  private static Resource merged(Resource a, Resource b) {
    boolean isCombined = a.kind() != b.kind() && a.kind().isSampled();
    if ((a.arrayLength() == Resource.SINGLE) != (b.arrayLength() == Resource.SINGLE)) {
      throw conflict(a, "both an array of descriptors and a single one");
    } else if (!a.kind().goesWith(b.kind())) {
      throw conflict(a, "descriptors of different types");
    }
    boolean isUnsized = a.arrayLength() == Resource.UNSIZED || b.arrayLength() == Resource.UNSIZED;
    return new Resource(
        a.set(),
        a.binding(),
        isCombined ? ResourceKind.COMBINED_TEXTURE_SAMPLER : a.kind(),
        isUnsized ? Resource.UNSIZED : Math.max(a.arrayLength(), b.arrayLength()));
  }

  private static UnsupportedFeatureException conflict(Resource resource, String what) {
    return new UnsupportedFeatureException(
        "set %d, binding %d is declared as %s".formatted(resource.set(), resource.binding(), what));
  }

  private void pad(String name, String valueKind) {
    int missing = Elf.alignUp(bytes, ALIGNMENT) - bytes;
    if (missing > 0) {
      add(name, "", valueKind, missing);
    }
  }

  private int add(String name, String typeName, String valueKind, int size) {
    int offset = bytes;
    arguments.add(new Argument(name, typeName, valueKind, offset, size));
    bytes += size;
    return offset;
  }
}
