package dev.wavesmith.dsl;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Hand-written code asks for roles and features. It names no instruction and no processor. */
class FactsStayInDefinitionsTest {
  private static final Path ROOT = Path.of(System.getProperty("wavesmith.root"));
  private static final Pattern WORD = Pattern.compile("\\w+");

  /** Also catches names that the definitions do not have yet. */
  private static final Pattern FORBIDDEN_SHAPE =
      Pattern.compile("(s|v|ds)_[a-z]\\w+|\\w*(gfx|rdna|cdna|navi|vega)_?\\d\\w*|rdna|cdna|gcn");

  private static final Set<String> definedNames = new HashSet<>();

  @BeforeAll
  static void readDefinitions() throws IOException {
    for (Target target : Definitions.check(Definitions.read(ROOT.resolve("isa-defs"))).targets()) {
      definedNames.add(target.processor());
      target.instructions().stream()
          .filter(instruction -> !instruction.encodings().isEmpty())
          .map(Instruction::name)
          .forEach(definedNames::add);
    }
  }

  private static List<String> forbiddenWords(String line) {
    return WORD.matcher(line.toLowerCase(Locale.ROOT))
        .results()
        .map(MatchResult::group)
        .filter(word -> definedNames.contains(word) || FORBIDDEN_SHAPE.matcher(word).matches())
        .toList();
  }

  @Test
  void theSearchFindsInstructionsAndProcessors() {
    assertThat(
            forbiddenWords("if (isGfx11) emit(BUFFER_LOAD_B32, \"v_unheard_of\"); // on gfx1100"))
        .containsExactly("isgfx11", "buffer_load_b32", "v_unheard_of", "gfx1100");
  }

  @Test
  void mainCodeNamesNone() throws IOException {
    List<Path> sources = new ArrayList<>();
    for (String module :
        List.of(
            "dsl",
            "generator",
            "runtime/core",
            "runtime/compiler",
            "runtime/emulator",
            "runtime/cli")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(module).resolve("src/main/java"))) {
        files.filter(Files::isRegularFile).forEach(sources::add);
      }
    }
    List<String> found = new ArrayList<>();
    for (Path source : sources) {
      List<String> lines = Files.readAllLines(source);
      for (int i = 0; i < lines.size(); i++) {
        for (String word : forbiddenWords(lines.get(i))) {
          found.add(ROOT.relativize(source) + ":" + (i + 1) + ": " + word);
        }
      }
    }

    assertThat(sources).isNotEmpty();
    assertThat(found).isEmpty();
  }
}
