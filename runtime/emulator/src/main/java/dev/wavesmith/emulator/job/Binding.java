package dev.wavesmith.emulator.job;

import java.util.List;

/** The descriptors of one (set, binding): one element, or those of an array in order. */
public record Binding(
    int set, int binding, DescriptorType type, List<Resource> elements, String name) {
  /**
   * The set that stands for an OpenCL kernel's arguments, by their numbers or, unless those are
   * empty, their names. There a uniform buffer holds the bytes of an argument that goes by value.
   */
  public static final int KERNEL_ARGUMENTS = -1;

  public Binding {
    elements = List.copyOf(elements);
  }

  public Binding(int set, int binding, DescriptorType type, List<Resource> elements) {
    this(set, binding, type, elements, "");
  }

  /** A whole allocation as a storage buffer of set 0. */
  public static Binding storage(int binding, Memory memory) {
    return new Binding(
        0, binding, DescriptorType.STORAGE_BUFFER, List.of(new Resource.Buffer(memory)));
  }
}
