package dev.wavesmith.dsl;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Text that is too large or too deep gets a diagnostic. */
final class RobustnessTest {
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
