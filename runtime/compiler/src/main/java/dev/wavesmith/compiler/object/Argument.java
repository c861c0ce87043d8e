package dev.wavesmith.compiler.object;

/**
 * An entry of the metadata's {@code .args}.
 *
 * <p>Names and type names carry the layout, because ROCm refuses keys that it does not know.
 *
 * @param name {@link #PUSH_CONSTANTS}, {@link #PADDING}, a {@link #bindingName}, that of a kernel's
 *     parameter, or empty
 * @param typeName of a binding, the resource kind in lower case; an array adds {@code [LENGTH]} or
 *     {@code []}. Otherwise empty.
 */
public record Argument(String name, String typeName, String valueKind, int offset, int bytes) {
  public static final String PUSH_CONSTANTS = "push_constants";
  public static final String PADDING = "padding";

  public static final String BY_VALUE = "by_value";
  public static final String BUFFER = "global_buffer";
  public static final String LOCAL = "dynamic_shared_pointer";
  public static final String IMAGE = "image";
  public static final String SAMPLER = "sampler";
  public static final String HIDDEN_PADDING = "hidden_none";
  public static final String WORKGROUPS_X = "hidden_block_count_x";
  public static final String WORKGROUPS_Y = "hidden_block_count_y";
  public static final String WORKGROUPS_Z = "hidden_block_count_z";

  /** The name of the argument that holds a binding's descriptor, or the address of its array. */
  public static String bindingName(int set, int binding) {
    return "set" + Integer.toUnsignedString(set) + "_binding" + Integer.toUnsignedString(binding);
  }
}
