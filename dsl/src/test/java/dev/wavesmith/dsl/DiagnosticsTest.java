package dev.wavesmith.dsl;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.wavesmith.dsl.diagnostic.Diagnostic;
import dev.wavesmith.dsl.diagnostic.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the files of cases. A case starts at "=== title". It must give exactly the errors that it
 * marks: «the place», and on that line "//! part of the message | part of the fix" (the fix is
 * optional).
 */
final class DiagnosticsTest {
  private record Expected(Span span, String message, String fix) {}

  @TestFactory
  List<DynamicTest> cases() {
    List<DynamicTest> tests = new ArrayList<>();
    for (String file : List.of("text", "formulas", "rules", "machine", "llvm")) {
      Arrays.stream(Samples.text(Samples.CASES.resolve(file + ".cases")).split("(?m)^=== ", -1))
          .skip(1)
          .map(text -> text.split("\n", 2))
          .forEach(
              parts ->
                  tests.add(dynamicTest(file + ": " + parts[0], () -> run(parts[0], parts[1]))));
    }
    return tests;
  }

  private static void run(String title, String marked) {
    String text = marked.replaceAll("[«»]", "");
    List<Diagnostic> actual =
        Samples.errors(
            title.startsWith("[toy]") ? Samples.withToy(text) : Map.of("case.isa", text));
    List<Expected> expected = expectations(marked.lines().toList());
    String report = title + ": " + actual;
    assertWithMessage(report)
        .that(actual.stream().map(error -> place(error.span())).toList())
        .isEqualTo(expected.stream().map(error -> place(error.span())).toList());
    for (int i = 0; i < actual.size(); i++) {
      assertWithMessage(title).that(actual.get(i).message()).contains(expected.get(i).message());
      assertWithMessage(title).that(actual.get(i).fix()).contains(expected.get(i).fix());
    }
  }

  private static String place(Span span) {
    return span + ":" + span.column() + "+" + span.length();
  }

  private static List<Expected> expectations(List<String> lines) {
    List<Expected> expected = new ArrayList<>();
    for (int line = 0; line < lines.size(); line++) {
      String[] parts = lines.get(line).split(" //! ", -1);
      String code = parts[0];
      for (int i = 1; i < parts.length; i++) {
        int start = code.indexOf('«');
        String[] words = parts[i].split(" \\| ", 2);
        expected.add(
            new Expected(
                new Span("case.isa", line + 1, start + 1, code.indexOf('»') - start - 1),
                words[0],
                words.length > 1 ? words[1] : ""));
        code = code.replaceFirst("«(.*?)»", "$1");
      }
    }
    return expected;
  }

  @Test
  void errorsOfAllFilesComeInOrder() {
    List<Diagnostic> errors =
        Samples.errors(Map.of("b.isa", "const x 1\nconst y 2\n", "a.isa", "\nconst z = missing"));
    assertThat(errors.stream().map(error -> error.span().toString()).toList())
        .containsExactly("a.isa:2", "b.isa:1", "b.isa:2")
        .inOrder();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void theCaretLinesUpHoweverTheFileWasSaved(String lineEnd) {
    String text = "\uFEFFconst a = first" + lineEnd + "\tconst\tb = second";
    assertThat(
            assertThrows(DefinitionException.class, () -> Definitions.check(Map.of("f.isa", text))))
        .hasMessageThat()
        .isEqualTo(
            """
        f.isa:1:11: error: there is no definition of 'first'
            const a = first
                      ^^^^^
            fix: define it, or check its spelling
        f.isa:2:12: error: there is no definition of 'second'
            \tconst\tb = second
            \t     \t    ^^^^^^
            fix: define it, or check its spelling
        2 errors\
        """);
  }

  @Test
  void utf16IsOneError() {
    assertThat(
            Samples.errors(Map.of("f.isa", "c\0o\0n\0s\0t\0")).stream()
                .map(Diagnostic::fix)
                .toList())
        .containsExactly("save it as UTF-8");
  }
}
