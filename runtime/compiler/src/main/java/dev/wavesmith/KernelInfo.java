package dev.wavesmith;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.ArgumentLayout;
import java.util.List;

/** What a host must know to launch one kernel of a {@link CodeObject}. It is immutable. */
public final class KernelInfo {
  /** What a binding holds. {@link Descriptors} builds each kind. */
  public enum DescriptorKind {
    STORAGE_BUFFER,
    UNIFORM_BUFFER,
    /** A storage image. */
    IMAGE,
    /** An image that is sampled or fetched. */
    TEXTURE,
    SAMPLER,
    /** The descriptor of a texture, and then that of a sampler. */
    COMBINED_TEXTURE_SAMPLER,
    TEXEL_BUFFER
  }

  /**
   * A binding that a Vulkan shader declares.
   *
   * @param isArray whether the arguments hold the address of descriptors, and not one descriptor
   * @param count of its descriptors; 0 for an array whose length the shader leaves open
   * @param descriptorBytes the size of one descriptor
   * @param offset where the descriptor or the address lies among the arguments
   */
  public record Binding(
      int set,
      int binding,
      DescriptorKind kind,
      boolean isArray,
      int count,
      int descriptorBytes,
      int offset) {}

  /**
   * An entry of {@code .args} in the object's metadata.
   *
   * @param name may be empty
   * @param kind its {@code .value_kind}, such as {@code by_value} or {@code hidden_block_count_x}
   */
  public record Argument(String name, String kind, int offset, int bytes) {}

  private final Shader shader;
  private final ArgumentLayout layout;

  KernelInfo(ArgumentLayout layout) {
    shader = layout.shader();
    this.layout = layout;
  }

  /** The name of its symbol. */
  public String name() {
    return shader.name();
  }

  /** The size along x, y and z; empty for an OpenCL kernel that leaves it to the launch. */
  public List<Integer> workgroupSize() {
    return shader.hasFixedSize() ? shader.workgroupSize() : List.of();
  }

  /** The most invocations that a workgroup can have. */
  public int maxInvocations() {
    return shader.invocations();
  }

  /** The shared memory (LDS) that a workgroup needs, without any that arguments pass. */
  public int sharedBytes() {
    return shader.sharedBytes();
  }

  /** The size of the push constants, which start the arguments; 0 for an OpenCL kernel. */
  public int pushConstantBytes() {
    return shader.kernel() == null ? shader.pushConstantBytes() : 0;
  }

  /** In ascending order of set and binding, used or not; none for an OpenCL kernel. */
  public List<Binding> bindings() {
    return layout.bindings();
  }

  /** In the order of their offsets. An OpenCL kernel's parameters come first. */
  public List<Argument> arguments() {
    return layout.arguments().stream()
        .map(each -> new Argument(each.name(), each.valueKind(), each.offset(), each.bytes()))
        .toList();
  }

  /** The size of all arguments, with the hidden ones. */
  public int argumentBytes() {
    return layout.bytes();
  }

  /** Starts to pack the arguments of one dispatch. */
  public DispatchArguments newArguments() {
    return new DispatchArguments(layout);
  }
}
