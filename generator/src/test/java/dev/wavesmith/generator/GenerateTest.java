package dev.wavesmith.generator;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.Hashes;
import dev.wavesmith.dsl.model.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generates from the real definitions. */
final class GenerateTest {
  private static final Path DEFINITIONS = Path.of(System.getProperty("wavesmith.root"), "isa-defs");
  private static final Map<String, String> FILES = new TreeMap<>();

  private static Map<String, String> generate(Map<String, String> sources) {
    Model model = Definitions.check(sources);
    Map<String, String> files = new TreeMap<>(Generate.compiler(model).files());
    files.putAll(Generate.tools(model).files());
    return files;
  }

  @BeforeAll
  static void generateOnce() throws IOException {
    FILES.putAll(generate(Definitions.read(DEFINITIONS)));
  }

  /** Runs in another JVM, where identity hashes and the order of Set.of and Map.of differ. */
  public static void main(String[] args) throws IOException {
    System.out.print(Hashes.of(generate(Definitions.read(DEFINITIONS)).toString()));
  }

  @Test
  void anotherJvmGivesTheSameBytes(@TempDir Path folder) throws Exception {
    Path hash = folder.resolve("hash");
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dwavesmith.root=" + DEFINITIONS.getParent(),
                "-cp",
                System.getProperty("java.class.path"),
                GenerateTest.class.getName())
            .redirectOutput(hash.toFile())
            .redirectError(folder.resolve("errors").toFile())
            .start();
    int status = other.waitFor();
    assertWithMessage(Files.readString(folder.resolve("errors"))).that(status).isEqualTo(0);
    assertThat(Files.readString(hash)).isEqualTo(Hashes.of(FILES.toString()));
  }

  @Test
  void anEditChangesOnlyTheCodeThatItIsAbout() throws IOException {
    Map<String, String> sources = new TreeMap<>(Definitions.read(DEFINITIONS));
    sources.compute(
        "amd/gfx11/mnemonics.isa",
        (file, text) -> text.replace("s_mul_i32 = 44", "s_mul_i32 = 63"));
    sources.compute(
        "rules/algebra/arithmetic.isa",
        (file, text) -> text.replace("isub(x, x) => 0", "isub(x, x) => 77"));
    Map<String, String> edited = generate(sources);

    Map<String, List<String>> newLines = new TreeMap<>();
    edited.forEach(
        (file, text) -> {
          Set<String> old = FILES.get(file).lines().collect(Collectors.toSet());
          text.lines()
              .filter(line -> !old.contains(line))
              .forEach(
                  line ->
                      newLines
                          .computeIfAbsent(
                              Path.of(file).getFileName().toString(), name -> new ArrayList<>())
                          .add(line.strip()));
        });
    assertThat(newLines.keySet())
        .containsExactly(
            "Encodings.java",
            "Forms.java",
            "PackedDialect.java",
            "Provenance.java",
            "Rewrites.java");
    assertThat(newLines.get("Rewrites.java"))
        .containsExactly(
            "return b.constant(8, 77L);",
            "return b.constant(16, 77L);",
            "return b.constant(32, 77L);",
            "return b.constant(64, 77L);");
    // SOP2 starts with the bits 10, and has its opcode from bit 23 on.
    newLines
        .get("Encodings.java")
        .forEach(line -> assertThat(line).contains("0x9f800000) /* s_mul_i32 */"));
    newLines.get("Forms.java").forEach(line -> assertThat(line).contains("0x9f800000"));
  }
}
