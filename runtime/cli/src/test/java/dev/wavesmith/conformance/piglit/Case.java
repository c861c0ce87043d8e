package dev.wavesmith.conformance.piglit;

import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.launch.KernelArgument;
import dev.wavesmith.emulator.launch.Launch;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** One run of a kernel, with its arguments and the values that it must give. */
record Case(Map<String, String> settings, List<String> inputs, List<String> outputs) {
  /** What a case that leaves the workgroup's size open gets at most, along x. */
  private static final int OPEN_WORKGROUP = 64;

  String name() {
    return settings.getOrDefault("name", "") + " (" + settings.get("kernel_name") + ")";
  }

  /** Runs it, and gives the first value that is wrong. */
  Optional<String> run(CodeObjectFile object) {
    SortedMap<Integer, KernelArgument> arguments = new TreeMap<>();
    Map<Integer, String> lines = new HashMap<>();
    for (String input : inputs) {
      int index = Integer.parseInt(input.split("\\s", 2)[0]);
      lines.put(index, input);
      arguments.put(
          index,
          Images.isSampler(input)
              ? Images.sampler(input)
              : new Values(Images.asBuffer(input)).asInput());
    }
    List<Values> expected = new ArrayList<>();
    for (String output : outputs) {
      Values values = new Values(Images.asBuffer(output));
      expected.add(values);
      lines.putIfAbsent(values.index, output);
      arguments.putIfAbsent(values.index, values.asOutput());
    }
    launch()
        .run(
            object.kernel(settings.get("kernel_name")),
            arguments.entrySet().stream()
                .map(given -> Images.around(lines.get(given.getKey()), given.getValue()))
                .toList());
    return expected.stream()
        .flatMap(
            values ->
                values
                    .mismatch(((KernelArgument.Buffer) arguments.get(values.index)).memory())
                    .stream())
        .findFirst();
  }

  private Launch launch() {
    int dimensions = Integer.parseInt(settings.getOrDefault("dimensions", "1"));
    Grid global = grid(settings.getOrDefault("global_size", "1 1 1"), dimensions, 1);
    int widest = Math.min(global.x(), OPEN_WORKGROUP);
    while (global.x() % widest != 0) {
      widest--;
    }
    return new Launch(
        global,
        grid(settings.getOrDefault("local_size", widest + " 1 1"), dimensions, 1),
        grid(settings.getOrDefault("global_offset", "0 0 0"), dimensions, 0),
        dimensions);
  }

  private static Grid grid(String text, int dimensions, int beyond) {
    int[] sizes = Arrays.stream(text.split("\\s+")).mapToInt(Integer::parseInt).toArray();
    return new Grid(
        sizes[0], dimensions > 1 ? sizes[1] : beyond, dimensions > 2 ? sizes[2] : beyond);
  }
}
