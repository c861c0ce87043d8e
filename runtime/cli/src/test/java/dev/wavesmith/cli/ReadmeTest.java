package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.conformance.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The README shows what the product really holds and prints. */
class ReadmeTest {
  private static List<String> linesOfBlocks(String language) throws IOException {
    return Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(Environment.root().resolve("README.md")))
        .results()
        .flatMap(block -> block.group(1).lines())
        .map(String::strip)
        .filter(line -> !line.isEmpty())
        .toList();
  }

  @Test
  void theExampleCompilesToTheAssemblyShown() throws IOException {
    Path example = Environment.root().resolve("examples/saxpy.comp");
    String assembly =
        Invocation.of("compile", example, "--target", "gfx1100", "--emit", "asm").succeeded();

    assertThat(linesOfBlocks("asm")).isNotEmpty();
    assertThat(assembly.lines().map(String::strip).toList())
        .containsAtLeastElementsIn(linesOfBlocks("asm"))
        .inOrder();
  }

  @Test
  void theRulesShownAreInTheDefinitions() throws IOException {
    StringBuilder definitions = new StringBuilder();
    for (Path file : Environment.files(Environment.root().resolve("isa-defs"), ".isa")) {
      definitions.append(Files.readString(file));
    }

    assertThat(linesOfBlocks("isa")).isNotEmpty();
    assertThat(linesOfBlocks("isa").stream().filter(line -> definitions.indexOf(line) < 0).toList())
        .isEmpty();
  }
}
