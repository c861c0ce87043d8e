package dev.wavesmith.generator.audit;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.model.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The project's own definitions, as they are or with edits. */
final class RealDefinitions {
  static final Path FOLDER = Path.of(System.getProperty("wavesmith.root"), "isa-defs");

  private final Map<String, String> sources;

  RealDefinitions() throws IOException {
    sources = new HashMap<>(Definitions.read(FOLDER));
  }

  /** Replaces the first {@code old} from the definition of a rule on, or from any other text. */
  RealDefinitions edit(String start, String old, String replacement) {
    String file =
        sources.keySet().stream()
            .filter(name -> sources.get(name).contains(start))
            .sorted()
            .findFirst()
            .orElseThrow(() -> new AssertionError("no definition has " + start));
    String text = sources.get(file);
    int at = text.indexOf(old, text.indexOf(start));
    assertWithMessage("%s after %s", old, start).that(at).isAtLeast(0);
    sources.put(file, text.substring(0, at) + replacement + text.substring(at + old.length()));
    return this;
  }

  Model model() {
    return Definitions.check(sources);
  }
}
