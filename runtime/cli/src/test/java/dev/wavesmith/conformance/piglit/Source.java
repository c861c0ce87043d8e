package dev.wavesmith.conformance.piglit;

import dev.wavesmith.conformance.Environment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An OpenCL C file of piglit, with the settings and the cases that the file beside it states. */
record Source(String name, Path path, Map<String, String> settings, List<Case> cases) {
  private record Section(Map<String, String> settings, List<String> inputs, List<String> outputs) {}

  static Source read(Path description) {
    List<Section> sections = new ArrayList<>();
    for (String line : lines(description)) {
      String[] pair = line.split("\\s*:\\s*", 2);
      if (line.startsWith("[")) {
        Map<String, String> inherited = sections.isEmpty() ? Map.of() : sections.get(0).settings();
        sections.add(new Section(new HashMap<>(inherited), new ArrayList<>(), new ArrayList<>()));
      } else if (pair.length == 2 && !sections.isEmpty()) {
        Section section = sections.get(sections.size() - 1);
        switch (pair[0]) {
          case "arg_in" -> section.inputs().add(pair[1]);
          case "arg_out" -> section.outputs().add(pair[1]);
          default -> section.settings().put(pair[0], pair[1]);
        }
      }
    }
    String name = description.getFileName().toString().replaceFirst("\\.test$", "");
    return new Source(
        name,
        description.resolveSibling(name + ".cl"),
        sections.get(0).settings(),
        sections.stream()
            .skip(1)
            .map(section -> new Case(section.settings(), section.inputs(), section.outputs()))
            .toList());
  }

  private static List<String> lines(Path description) {
    try {
      return Files.readString(description, StandardCharsets.ISO_8859_1)
          .replaceAll("#.*", "")
          .replaceAll("\\\\[ \\t]*\\n", " ")
          .lines()
          .map(String::strip)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Source> all() {
    return Environment.files(Environment.cached("corpus/piglit-opencl"), ".test").stream()
        .map(Source::read)
        .toList();
  }

  /** For clang. */
  List<String> options() {
    String version = settings.getOrDefault("clc_version_min", "").equals("20") ? "2.0" : "1.2";
    return List.of(
        ("-cl-std=CL" + version + " " + settings.getOrDefault("build_options", "")).split("\\s+"));
  }

  boolean needsImages() {
    return settings.containsKey("need_image_support");
  }
}
