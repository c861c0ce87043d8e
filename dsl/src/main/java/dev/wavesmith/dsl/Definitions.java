package dev.wavesmith.dsl;

import dev.wavesmith.dsl.check.ModelChecker;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.syntax.ItemReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads and checks definitions. */
public final class Definitions {
  private static final String EXTENSION = ".isa";
  private static final int HASH_DIGITS = 16;

  private record Parsed(List<Item> items, Diagnostics diagnostics) {
    static Parsed of(Map.Entry<String, String> file) {
      Diagnostics own = new Diagnostics();
      return new Parsed(ItemReader.read(file.getKey(), file.getValue(), own), own);
    }
  }

  private Definitions() {}

  /** The text of each definition file under a folder, by its relative path. */
  public static Map<String, String> read(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new IOException("there is no folder " + folder);
    }
    Map<String, String> sources = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file :
          paths
              .filter(path -> path.toString().endsWith(EXTENSION))
              .filter(Files::isRegularFile)
              .toList()) {
        sources.put(
            folder.relativize(file).toString().replace('\\', '/'),
            new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
      }
    }
    if (sources.isEmpty()) {
      throw new IOException("no " + EXTENSION + " files in " + folder);
    }
    return sources;
  }

  /**
   * Checks definitions, given as text by file name.
   *
   * @throws DefinitionException with all their errors
   */
  public static Model check(Map<String, String> sources) {
    Diagnostics diagnostics = new Diagnostics();
    List<Item> items = new ArrayList<>();
    Map<String, String> texts = asEditorsShow(sources);
    for (Parsed file : List.copyOf(texts.entrySet()).parallelStream().map(Parsed::of).toList()) {
      items.addAll(file.items());
      diagnostics.addAll(file.diagnostics());
    }
    Model model = ModelChecker.check(items, hash(texts), diagnostics);
    if (!diagnostics.isEmpty()) {
      throw new DefinitionException(diagnostics.inFileOrder(), texts);
    }
    return model;
  }

  /**
   * The texts in which the lines and columns of a {@code Span} count, in the order of their names.
   */
  public static Map<String, String> asEditorsShow(Map<String, String> sources) {
    Map<String, String> texts = new TreeMap<>(sources);
    texts.replaceAll(
        (file, text) -> text.replace("\uFEFF", "").replace("\r\n", "\n").replace('\r', '\n'));
    return texts;
  }

  /** The start of the SHA-256 of each file's name and lines. */
  private static String hash(Map<String, String> sources) {
    StringBuilder text = new StringBuilder();
    sources.forEach(
        (file, content) -> {
          text.append(file).append('\0');
          content.lines().forEach(line -> text.append(line).append('\n'));
          text.append('\0');
        });
    return Hashes.of(text.toString()).substring(0, HASH_DIGITS);
  }
}
