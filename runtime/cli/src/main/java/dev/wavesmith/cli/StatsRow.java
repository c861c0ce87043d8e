package dev.wavesmith.cli;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.Statistics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The figures of one kernel on one target. */
record StatsRow(
    String file, String kernel, String target, int waveSize, Map<Figure, Long> figures) {
  private static final String WRITER = "wavesmith stats --json";

  static StatsRow of(Path file, ShaderCompiler compiler, Statistics kernel) {
    Map<Figure, Long> figures = new TreeMap<>();
    for (Figure figure : Figure.values()) {
      figures.put(figure, (long) figure.reader.applyAsInt(kernel));
    }
    return new StatsRow(
        file.normalize().toString(),
        kernel.kernel(),
        compiler.target(),
        compiler.waveSize(),
        figures);
  }

  long get(Figure figure) {
    return Objects.requireNonNull(figures.get(figure));
  }

  /** The file, and the kernel unless it has the usual name. */
  String name() {
    return kernel.equals("main") ? file : file + ":" + kernel;
  }

  static String json(List<StatsRow> rows) {
    return Json.text(rows.stream().map(StatsRow::members).toList());
  }

  private Map<String, Object> members() {
    Map<String, Object> members = new LinkedHashMap<>();
    members.put("file", file);
    members.put("kernel", kernel);
    members.put("target", target);
    members.put("wave_size", waveSize);
    figures.forEach((figure, value) -> members.put(Json.key(figure), value));
    return members;
  }

  /** Reads what {@link #json} wrote. */
  static List<StatsRow> read(byte[] json) throws IOException {
    List<StatsRow> rows = new ArrayList<>();
    for (Map<?, ?> members : Json.read(json, Map[].class, WRITER)) {
      Map<Figure, Long> figures = new TreeMap<>();
      for (Figure figure : Figure.values()) {
        figures.put(figure, member(members, Json.key(figure), Number.class).longValue());
      }
      rows.add(
          new StatsRow(
              member(members, "file", String.class),
              member(members, "kernel", String.class),
              member(members, "target", String.class),
              member(members, "wave_size", Number.class).intValue(),
              figures));
    }
    return rows;
  }

  private static <T> T member(@Nullable Map<?, ?> members, String key, Class<T> type)
      throws IOException {
    Object value = members == null ? null : members.get(key);
    if (value == null || !type.isInstance(value)) {
      throw new IOException("it has a row without the '" + key + "' that '" + WRITER + "' writes");
    }
    return type.cast(value);
  }
}
