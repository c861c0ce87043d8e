package dev.wavesmith.emulator.job;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/**
 * One Vulkan compute dispatch, for any {@link ComputeDevice}.
 *
 * <p>A binding that the shader does not declare is ignored.
 */
public record ComputeJob(
    Shader shader,
    PushConstants pushConstants,
    List<Binding> bindings,
    int groupsX,
    int groupsY,
    int groupsZ) {

  public ComputeJob {
    bindings = List.copyOf(bindings);
  }

  /** Each allocation that the shader can reach, once: the bound ones, then the addressed ones. */
  public List<Memory> memories() {
    Set<Memory> found = new LinkedHashSet<>();
    for (Binding binding : bindings) {
      for (Resource element : binding.elements()) {
        if (element instanceof Resource.Buffer buffer) {
          found.add(buffer.memory());
        } else if (element instanceof Resource.TexelBuffer buffer) {
          found.add(buffer.memory());
        } else if (element instanceof Image image) {
          found.addAll(image.levels());
        } else if (element instanceof Resource.Combined combined) {
          found.addAll(combined.image().levels());
        }
      }
    }
    found.addAll(new TreeMap<>(pushConstants.addresses()).values());
    return new ArrayList<>(found);
  }
}
