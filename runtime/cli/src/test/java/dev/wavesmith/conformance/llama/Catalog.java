package dev.wavesmith.conformance.llama;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Says how to run each module of llama.cpp's Vulkan back end, by the module's name. */
final class Catalog {
  private record Entry(Pattern modules, String variant, Consumer<Workload> setUp) {}

  private final List<Entry> entries = new ArrayList<>();

  Catalog() {
    Elementwise.addTo(this);
    Rearranging.addTo(this);
    RowOperations.addTo(this);
    MatrixProducts.addTo(this);
    Convolutions.addTo(this);
    SequenceModels.addTo(this);
  }

  /** The pattern matches the start of a name, up to an underscore or the end. */
  void add(String modules, Consumer<Workload> setUp) {
    add(modules, "", setUp);
  }

  /** A further way to run the modules, mostly with other specialization constants. */
  void add(String modules, String variant, Consumer<Workload> setUp) {
    entries.add(new Entry(Pattern.compile("(?:" + modules + ")(?:_|$)"), variant, setUp));
  }

  List<Workload> workloads(String module) {
    List<Workload> workloads = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry.modules().matcher(module).lookingAt()) {
        Workload workload = new Workload(module, entry.variant());
        entry.setUp().accept(workload);
        workloads.add(workload);
      }
    }
    return workloads;
  }
}
