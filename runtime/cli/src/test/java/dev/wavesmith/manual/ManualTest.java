package dev.wavesmith.manual;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.wavesmith.cli.Invocation;
import dev.wavesmith.compiler.spirv.Limits;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.conformance.Programs;
import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.core.nir.FlowBuilder;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's examples run, and print what it shows. */
class ManualTest {
  private static final Path ROOT = Environment.root();

  @TempDir Path folder;

  @BeforeEach
  void copyExamples() throws IOException {
    Files.createDirectories(folder.resolve("examples"));
    Files.createDirectories(folder.resolve("shaders"));
    Files.createDirectories(folder.resolve("scripts"));
    for (String place : List.of("saxpy.comp", "examples/saxpy.comp", "shaders/saxpy.comp")) {
      Files.copy(ROOT.resolve("examples/saxpy.comp"), folder.resolve(place));
    }
    Files.copy(ROOT.resolve("examples/saxpy.amber"), folder.resolve("examples/saxpy.amber"));
    Files.copy(ROOT.resolve("tests/cases/phi-swap.amber"), folder.resolve("scripts/a.amber"));
  }

  private static String blocks(String page, String language) throws IOException {
    String text =
        Pattern.compile("(?s)```" + language + "\n(.*?)```")
            .matcher(Files.readString(ROOT.resolve("docs/" + page)))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining());
    assertThat(text).isNotEmpty();
    return text;
  }

  private String transcript(List<String> commands) throws IOException {
    return Programs.java(folder, List.of("-XX:TieredStopAtLevel=1"), Transcript.class, commands);
  }

  /** A line of dots stands for any lines. The counts of a table change with every rule. */
  @ParameterizedTest
  @ValueSource(strings = {"getting-started.md", "command-line.md", "hosts.md"})
  void theCommandsPrintWhatIsShown(String page) throws IOException {
    String shown = blocks(page, "console");
    List<String> commands =
        shown.lines().filter(line -> line.startsWith("$ ")).map(line -> line.substring(2)).toList();
    String pattern =
        shown
            .lines()
            .map(
                line ->
                    line.strip().equals("...")
                        ? "(?:[^$][^\n]*+\n)*?"
                        : Pattern.quote(line)
                                .replaceAll(
                                    "(?<=\\S) {2,}[-+\\d][-+\\d.% ]*(?=\\\\E$)",
                                    "\\\\E[-+\\\\d.% ]+\\\\Q")
                                .replaceAll(" {2,}", "\\\\E +\\\\Q")
                            + "\n")
            .collect(Collectors.joining());
    assertThat(transcript(commands)).matches(pattern);
  }

  @Test
  void theExamplesOfTheHelpSucceed() throws IOException {
    List<String> examples = new ArrayList<>();
    for (String command :
        List.of(
            "--help", "compile", "stats", "coverage", "asm", "disasm", "run", "test", "targets")) {
      String help = Invocation.of(command, "--help").succeeded().replaceAll("\\\\\n *", "");
      help.substring(help.indexOf("Examples:"))
          .lines()
          .skip(1)
          .map(String::strip)
          .forEach(examples::add);
    }
    assertThat(transcript(examples)).contains("PASS scripts/a.amber");
    assertThat(Files.readString(folder.resolve("stderr"))).isEmpty();
  }

  @Test
  void theJavaOfTheApiPageRuns() throws Exception {
    Path module = folder.resolve("saxpy.spv");
    Invocation.of(
            "compile",
            folder.resolve("saxpy.comp"),
            "--target=gfx900",
            "--emit=spirv",
            "-o",
            module)
        .succeeded();
    String program =
        """
        import dev.wavesmith.*; import java.nio.*; import java.nio.file.*; import java.util.*;
        class Manual { public static void main(String[] args) throws Exception { long xAddress = 256, yAddress = 512;
        """
            + blocks("api.md", "java")
            + "}}";
    Path source = Files.writeString(folder.resolve("Manual.java"), program);
    String classPath = System.getProperty("java.class.path");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", classPath, source.toString()))
        .isEqualTo(0);
    Programs.Result result =
        Programs.run(
            folder, List.of(Programs.JAVA, "-cp", classPath + File.pathSeparator + ".", "Manual"));
    assertWithMessage(result.errors()).that(result.status()).isEqualTo(0);
    assertThat(result.out()).contains("OpFunctionEnd");
    assertThat(Files.exists(folder.resolve("saxpy.hsaco"))).isTrue();
  }

  @Test
  void theLimitsAreThoseOfTheCode() throws IOException, IllegalAccessException {
    List<Integer> limits =
        new ArrayList<>(List.of(Builder.MAX_INSTRUCTIONS, FlowBuilder.MAX_NESTING));
    for (Field limit : Limits.class.getFields()) {
      limits.add(limit.getInt(null));
    }
    String page = Files.readString(ROOT.resolve("docs/limits.md"));
    for (int limit : limits) {
      String stated =
          limit % (1 << 24) == 0
              ? (limit >> 20) + " MiB"
              : String.format(Locale.ROOT, "%,d", limit);
      assertThat(page).contains("| " + stated);
    }
  }

  @Test
  void theEditorsGrammarHasEveryKeyword() throws IOException {
    Path grammar = ROOT.resolve("dsl/src/main/antlr4/dev/wavesmith/dsl/parser/Definitions.g4");
    List<String> keywords =
        Pattern.compile("'([a-z]+)'")
            .matcher(Files.readString(grammar))
            .results()
            .map(word -> word.group(1))
            .toList();
    JsonObject editors =
        JsonParser.parseString(Files.readString(ROOT.resolve("editors/wavesmith.tmLanguage.json")))
            .getAsJsonObject();
    List<String> highlighted = new ArrayList<>();
    for (JsonElement rule : editors.getAsJsonArray("patterns")) {
      String match = Pattern.compile(rule.getAsJsonObject().get("match").getAsString()).pattern();
      highlighted.addAll(List.of(match.split("[|:)]", -1)));
    }
    assertThat(keywords).contains("rewrite");
    assertThat(highlighted).containsAtLeastElementsIn(Set.copyOf(keywords));
  }

  @Test
  @Tag("conformance")
  void theHipProgramBuildsAndPacksItsArguments() throws IOException {
    Invocation.of(
            "compile",
            folder.resolve("saxpy.comp"),
            "--target=gfx1100",
            "--reflect",
            "-o",
            folder.resolve("saxpy.hsaco"))
        .succeeded();
    Path launcher =
        Files.writeString(
            folder.resolve("wavesmith"),
            "#!/bin/sh\nexec '%s' -cp '%s' dev.wavesmith.cli.Main \"$@\"\n"
                .formatted(Programs.JAVA, System.getProperty("java.class.path")));
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    String build = blocks("hosts.md", "sh").strip();
    String script =
        "ln -s \"$0\"/examples/hip examples && %s && %s && PATH=.:$PATH ./saxpy"
            .formatted(build, build.replace("-lamdhip64", "\"$0\"/tests/hip/stand-in.c"));
    Programs.Result result =
        Programs.run(folder, List.of("sh", "-c", script, ROOT.toAbsolutePath().toString()));
    assertWithMessage(result.errors())
        .that(result.out())
        .isEqualTo("the GPU and the emulator agree\n");
  }
}
