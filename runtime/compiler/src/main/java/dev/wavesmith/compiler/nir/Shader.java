package dev.wavesmith.compiler.nir;

import dev.wavesmith.core.IntList;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a shader declares beside its body.
 *
 * @param workgroupSize invocations along x, y and z
 * @param resources by the number that the resource intrinsic takes; every declared one, used or
 *     not, and aliases of one binding each have their own
 * @param variableBytes the size of each local variable, by the number that its accesses take; a
 *     boolean takes 4 bytes
 * @param tables little-endian constant data, which {@code load_table} reads
 * @param kernel null for a Vulkan shader
 */
public record Shader(
    String name,
    List<Integer> workgroupSize,
    int pushConstantBytes,
    int sharedBytes,
    List<Resource> resources,
    IntList variableBytes,
    ByteBuffer tables,
    @Nullable KernelSignature kernel) {

  /** What a binding holds. */
  public enum ResourceKind {
    STORAGE_BUFFER,
    UNIFORM_BUFFER,
    /** A storage image. */
    IMAGE,
    /** An image that is sampled or fetched. */
    TEXTURE,
    SAMPLER,
    COMBINED_TEXTURE_SAMPLER,
    TEXEL_BUFFER;

    public boolean needsImages() {
      return this != STORAGE_BUFFER && this != UNIFORM_BUFFER && this != TEXEL_BUFFER;
    }

    private boolean isBuffer() {
      return this == STORAGE_BUFFER || this == UNIFORM_BUFFER;
    }

    /** Whether it is a combined texture and sampler, or a part of one. */
    public boolean isSampled() {
      return this == TEXTURE || this == SAMPLER || this == COMBINED_TEXTURE_SAMPLER;
    }

    /** Whether one descriptor can serve as both. */
    public boolean goesWith(ResourceKind other) {
      return this == other
          || (isBuffer() && other.isBuffer())
          || (isSampled() && other.isSampled());
    }
  }

  /**
   * A variable that a descriptor backs.
   *
   * @param arrayLength {@link #SINGLE}, {@link #UNSIZED}, or the number of descriptors
   * @param isReadOnly whether it is a storage image or a texel buffer that is declared so
   */
  public record Resource(
      int set, int binding, ResourceKind kind, int arrayLength, boolean isReadOnly) {
    public static final int SINGLE = 0;
    public static final int UNSIZED = -1;

    public Resource(int set, int binding, ResourceKind kind, int arrayLength) {
      this(set, binding, kind, arrayLength, false);
    }

    public boolean canShareSlotWith(Resource other) {
      return kind.goesWith(other.kind) && (arrayLength == SINGLE) == (other.arrayLength == SINGLE);
    }
  }

  public Shader withResources(List<Resource> changed) {
    return new Shader(
        name,
        workgroupSize,
        pushConstantBytes,
        sharedBytes,
        List.copyOf(changed),
        variableBytes,
        tables,
        kernel);
  }

  /** The last axis along which a workgroup has several invocations, or else the first. */
  public int lastAxis() {
    return workgroupSize.get(2) > 1 ? 2 : workgroupSize.get(1) > 1 ? 1 : 0;
  }

  public boolean hasFixedSize() {
    return kernel == null || kernel.hasFixedSize();
  }

  /** The most that a workgroup has. */
  public int invocations() {
    return hasFixedSize()
        ? workgroupSize.get(0) * workgroupSize.get(1) * workgroupSize.get(2)
        : KernelSignature.OPEN_WORKGROUP;
  }
}
