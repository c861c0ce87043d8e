package dev.wavesmith.dsl;

import dev.wavesmith.dsl.diagnostic.Diagnostic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The definitions that tests start from. */
final class Samples {
  static final Path ROOT = Path.of(System.getProperty("wavesmith.root"));
  static final Path CASES = ROOT.resolve("dsl/src/test/resources/definitions");

  private Samples() {}

  static String text(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Some definitions, beside a small processor. */
  static Map<String, String> withToy(String text) {
    return Map.of("toy.isa", text(CASES.resolve("toy.isa")), "case.isa", text);
  }

  /** The code blocks of one language in the reference, joined. */
  static String documented(String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(text(ROOT.resolve("docs/language.md")))
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }

  static List<Diagnostic> errors(Map<String, String> sources) {
    try {
      Definitions.check(sources);
      return List.of();
    } catch (DefinitionException failure) {
      return failure.diagnostics();
    }
  }
}
