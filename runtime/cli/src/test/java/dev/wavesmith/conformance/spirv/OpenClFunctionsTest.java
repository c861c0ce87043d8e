package dev.wavesmith.conformance.spirv;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.spirv.RowShader.Section;
import dev.wavesmith.conformance.spirv.RowShader.Spread;
import dev.wavesmith.generated.spirv.OpenCl;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The functions of OpenCL.std, in each width. The assembler turns their names into numbers. */
class OpenClFunctionsTest {
  private static final Set<String> CALLED = ConcurrentHashMap.newKeySet();
  private static final String NOT_ON_VALUES = "v(load|store).*|printf|prefetch";
  private static final int NUMBERS = 256;

  static Case newCase(String name, Shape... operands) {
    return new Case(name, operands)
        .with(Section.IMPORTS, "%opencl = OpExtInstImport \"OpenCL.std\"");
  }

  /** A function of the first operands. */
  static String call(String name, int operands) {
    CALLED.add(name);
    return IntStream.range(0, operands)
        .mapToObj(i -> " %x" + i)
        .collect(Collectors.joining("", "OpExtInst %opencl " + name, ""));
  }

  private static List<Case> allCases() {
    return Stream.of(
            OpenClMathCases.all(),
            OpenClExactCases.all(),
            OpenClIntegerCases.all(),
            OpenClGeometryCases.all())
        .flatMap(cases -> cases)
        .toList();
  }

  static Stream<Case> cases() {
    return allCases().stream()
        .filter(c -> c.toString().matches(System.getProperty("wavesmith.cases", ".*")));
  }

  /** On one target, which differs from case to case. */
  @ParameterizedTest
  @MethodSource("cases")
  void givesTheSpecifiedValues(Case c) {
    List<ShaderCompiler> targets = Devices.targets();
    c.check(List.of(targets.get(Math.floorMod(c.toString().hashCode(), targets.size()))));
  }

  @ParameterizedTest
  @MethodSource("cases")
  @Tag("conformance")
  void givesThemOnEveryTarget(Case c) {
    c.check(Devices.targets());
  }

  @Test
  void everyFunctionIsInSomeCase() {
    assertThat(allCases()).isNotEmpty();

    assertThat(CALLED)
        .containsAtLeastElementsIn(
            IntStream.range(0, NUMBERS)
                .mapToObj(OpenCl::name)
                .filter(Objects::nonNull)
                .filter(name -> !name.matches(NOT_ON_VALUES))
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"asin", "sinh", "erf", "tgamma", "log1p", "sinpi", "native_exp"})
  void whatDoublesLackIsRefusedByName(String name) {
    CompileException refusal = refusal(Shape.real(64), Shape.real(64), name + " %x0");

    assertThat(refusal).isInstanceOf(UnsupportedFeatureException.class);
    assertThat(refusal).hasMessageThat().contains(name + " at 64 bits is not supported");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sin %x0",
        "length %x0",
        "u_upsample %x0 %x0",
        "shuffle %x0 %x0",
        "nan %x0",
        "ilogb %x0"
      })
  void operandsOfTheWrongTypeAreInvalid(String instruction) {
    assertThat(refusal(Shape.WORD, Shape.WORD, instruction))
        .hasMessageThat()
        .contains("do not fit");
  }

  private static CompileException refusal(Shape operand, Shape result, String instruction) {
    RowShader shader = newCase(instruction, operand).shader;
    shader.result(result, "OpExtInst %opencl " + instruction);
    byte[] module = shader.spirv(Spread.UNIFORM);
    return assertThrows(CompileException.class, () -> Devices.compiler().compile(module));
  }

  @AfterAll
  static void printErrorsIfAsked() {
    if (Boolean.getBoolean("wavesmith.errors")) {
      Units.WORST.forEach((function, error) -> System.out.printf("%s %.2f%n", function, error));
    }
  }
}
