package dev.wavesmith.dsl;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.wavesmith.dsl.diagnostic.Diagnostic;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Any text gives a model or diagnostics. {@code -Dmutations=N} runs N times as many mutations. */
final class RobustnessTest {
  private static final int SCALE = Integer.getInteger("mutations", 1);
  private static final Pattern TOKEN = Pattern.compile("//.*|[\\w$]+|\\S");
  private static final List<String> ODD =
      List.of(
          "0",
          "1",
          "33",
          "65",
          "1024",
          "0xffffffffffffffff",
          "-1",
          "1.5",
          "\"\"",
          "_",
          "off",
          "exec",
          "undefined",
          "mask",
          "scc",
          "i128",
          "bool",
          "const",
          "at_most",
          "join()",
          "x${y}",
          "return",
          "{",
          "}",
          "(",
          ")");

  @Test
  void mutationsOfTheReference() {
    mutate(Map.of("example.isa", Samples.documented("isa")), 1000 * SCALE, 1);
  }

  @Test
  void mutationsOfTheRealDefinitions() throws IOException {
    mutate(Definitions.read(Samples.ROOT.resolve("isa-defs")), 4 * SCALE, 60);
  }

  private static void mutate(Map<String, String> original, int rounds, int editsPerRound) {
    List<String> files = List.copyOf(original.keySet());
    int refused = 0;
    for (int seed = 0; seed < rounds; seed++) {
      Random random = new Random(seed * 0x9e3779b97f4a7c15L);
      Map<String, String> sources = new HashMap<>(original);
      for (int edit = 0; edit < editsPerRound; edit++) {
        sources.compute(
            files.get(random.nextInt(files.size())), (file, text) -> edited(text, random));
      }
      try {
        List<Diagnostic> errors = Samples.errors(sources);
        for (Diagnostic error : errors) {
          assertThat(error.span().line())
              .isAtMost(sources.get(error.span().file()).split("\n", -1).length);
          assertThat(error.fix()).isNotEmpty();
        }
        refused += errors.isEmpty() ? 0 : 1;
      } catch (RuntimeException | StackOverflowError failure) {
        throw new AssertionError("seed " + seed, failure);
      }
    }
    assertThat(refused).isGreaterThan(rounds / 2);
  }

  /** Most edits keep the syntax, so that they reach the checker. */
  private static String edited(String text, Random random) {
    List<MatchResult> tokens =
        TOKEN.matcher(text).results().filter(token -> !token.group().startsWith("//")).toList();
    MatchResult at = tokens.get(random.nextInt(tokens.size()));
    List<MatchResult> alike =
        tokens.stream()
            .filter(
                token ->
                    Character.getType(token.group().charAt(0))
                        == Character.getType(at.group().charAt(0)))
            .toList();
    String replacement =
        switch (random.nextInt(8)) {
          case 0 -> "";
          case 1, 2, 3 -> ODD.get(random.nextInt(ODD.size()));
          default -> alike.get(random.nextInt(alike.size())).group();
        };
    return text.substring(0, at.start()) + replacement + text.substring(at.end());
  }

  private static String chain(int length, String link) {
    return IntStream.range(0, length)
        .mapToObj(i -> link.replace("NEXT", "n" + (i + 1)).replace("THIS", "n" + i) + "\n")
        .collect(Collectors.joining());
  }

  @TestFactory
  Stream<DynamicTest> hugeInputsAreRefused() {
    int many = 5000;
    Map<String, String> messages = new LinkedHashMap<>();
    messages.put("const a = " + "(".repeat(many) + "1" + ")".repeat(many), "nested too deeply");
    messages.put("const b = " + "~".repeat(many) + "1", "nested too deeply");
    messages.put("const c = 1" + " + 1".repeat(many), "more than 500 parts");
    messages.put("generation g {".repeat(many), "nested too deeply");
    messages.put("each a in (1), (2) {".repeat(40) + "}".repeat(40), "expands to more than");
    messages.put(
        "each a in (x) {" + "each a in (a + a) {".repeat(60) + "}".repeat(61),
        "more than 500 parts");
    messages.put(
        "each b in (x) {" + "each b in (${b}${b}) {".repeat(60) + "}".repeat(61),
        "does not make a name");
    messages.put("const n40 = 1\n" + chain(40, "const THIS = NEXT + NEXT"), "grows too large");
    messages.put("widths n40 = i8\n" + chain(40, "widths THIS = NEXT | NEXT"), "grows too large");
    messages.put(
        "op f(n0: i8) -> i8 {" + chain(many, "let NEXT = THIS + 1") + "return n0 }",
        "operations deep");
    messages.put(
        "op g(n0: i32) -> i8 {" + chain(40, "let NEXT = join(THIS, THIS)") + "}",
        "no value has 2048 bits");
    messages.put(
        "op h(a: i8, b: i8) -> i8 [commutative] = a rewrite r: "
            + "h(".repeat(30)
            + "x"
            + ", y)".repeat(30)
            + " => x",
        "more than 1024 variants");
    return messages.entrySet().stream()
        .map(
            entry ->
                dynamicTest(
                    entry.getKey().substring(0, 20),
                    () ->
                        assertThat(Samples.errors(Map.of("f.isa", entry.getKey())).toString())
                            .contains(entry.getValue())));
  }
}
