package dev.wavesmith.emulator.job;

import java.util.Map;

/** A SPIR-V module, with all that decides which code it becomes. */
public final class Shader {
  /** Leaves the subgroup size to the device. */
  public static final int ANY_SUBGROUP_SIZE = 0;

  private final byte[] spirv;
  private final String entryPoint;
  private final Map<Integer, Long> specialization;
  private final int subgroupSize;

  /** The entry point {@code main}, with every default. */
  public Shader(byte[] spirv) {
    this(spirv, "main", Map.of(), ANY_SUBGROUP_SIZE);
  }

  public Shader(
      byte[] spirv, String entryPoint, Map<Integer, Long> specialization, int subgroupSize) {
    this.spirv = spirv;
    this.entryPoint = entryPoint;
    this.specialization = Map.copyOf(specialization);
    this.subgroupSize = subgroupSize;
  }

  public byte[] spirv() {
    return spirv;
  }

  public String entryPoint() {
    return entryPoint;
  }

  /**
   * The bits of each overridden constant, by its SpecId. An id that the module lacks is ignored.
   */
  public Map<Integer, Long> specialization() {
    return specialization;
  }

  /** The subgroup size that the shader requires, or {@link #ANY_SUBGROUP_SIZE}. */
  public int subgroupSize() {
    return subgroupSize;
  }
}
