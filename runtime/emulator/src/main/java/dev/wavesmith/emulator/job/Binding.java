package dev.wavesmith.emulator.job;

import java.util.List;

/** The descriptors of one (set, binding): one element, or those of an array in order. */
public record Binding(int set, int binding, DescriptorType type, List<Resource> elements) {
  public Binding {
    elements = List.copyOf(elements);
  }

  /** A whole allocation as a storage buffer of set 0. */
  public static Binding storage(int binding, Memory memory) {
    return new Binding(
        0, binding, DescriptorType.STORAGE_BUFFER, List.of(new Resource.Buffer(memory)));
  }
}
