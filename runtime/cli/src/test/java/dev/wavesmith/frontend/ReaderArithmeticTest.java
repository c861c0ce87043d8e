package dev.wavesmith.frontend;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.CompileException;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.spirv.ReaderOptions;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Specialization constants are the inputs, so the reader folds each shader down to its result. */
class ReaderArithmeticTest {
  private static final String TYPES =
      "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";

  private static byte[] computing(String input, String output, String expression) {
    return Reading.glsl(
        TYPES
            + """
        layout(constant_id = 0) const %1$s x = %1$s(1);
        layout(constant_id = 1) const %1$s y = %1$s(1);
        layout(binding = 0) buffer Dst { %2$s dst; };
        void main() { dst = %2$s(%3$s); }"""
                .formatted(input, output, expression));
  }

  private static long result(byte[] module, String x, String y) {
    return Reading.of(module, new ReaderOptions(null, 32, Map.of(0, x, 1, y), Map.of()))
        .stored()
        .get(0);
  }

  private static Arguments within(
      String call, double low, double high, double error, DoubleBinaryOperator exact) {
    return Arguments.of(call, low, high, error, exact);
  }

  static Stream<Arguments> functions() {
    return Stream.of(
        within("exp(x)", -20, 20, 3e-6, (x, y) -> Math.exp(x)),
        within("log(x)", 2, 1e6, 4e-7, (x, y) -> Math.log(x)),
        within("pow(x, y)", 0.1, 8, 3e-6, Math::pow),
        within("2 + sin(x)", -Math.PI, Math.PI, 1e-6, (x, y) -> 2 + Math.sin(x)),
        within("2 + tanh(x)", -100, 100, 1e-6, (x, y) -> 2 + Math.tanh(x)),
        within("atan(x)", -3, 3, 4e-6, (x, y) -> Math.atan(x)),
        within("atan(x, y)", -3e38, 3e38, 4e-6, Math::atan2),
        within("asin(x)", -1, 1, 4e-6, (x, y) -> Math.asin(x)),
        within("acos(x)", -1, 1, 4e-6, (x, y) -> Math.acos(x)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("functions")
  void functionsAreWithinTheirRelativeError(
      String call, double low, double high, double error, DoubleBinaryOperator exact) {
    byte[] module = computing("float", "float", call);
    Random random = new Random(1);
    for (int i = 0; i < 200; i++) {
      float x = (float) random.nextDouble(low, high);
      float y = (float) random.nextDouble(low, high);
      double expected = exact.applyAsDouble(x, y);
      double actual =
          Float.intBitsToFloat((int) result(module, String.valueOf(x), String.valueOf(y)));
      assertWithMessage("at %s, %s", x, y)
          .that(actual)
          .isWithin(error * Math.abs(expected))
          .of(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int      | x % y                 | -7         | 3          | 2
      int      | x % y                 | 7          | -3         | -2
      int      | x % y                 | -6         | 3          | 0
      int8_t   | x >> y                | -128       | 7          | -1
      uint64_t | x >> y                | 0xff00000000000000 | 60 | 15
      float    | x != y                | 0x7fc00000 | 1          | 1
      float    | x <= y                | 0x7fc00000 | 1          | 0
      float    | isinf(x)              | 0xff800000 | 1          | 1
      float16_t | x * y                | 1.5        | -4e0       | -6
      double   | ldexp(x, int(y))      | 0.75       | 4          | 12
      bool     | x != y                | true       | false      | 1
      """)
  void edgeValues(String type, String expression, String x, String y, int expected) {
    assertThat((int) result(computing(type, "int", expression), x, y)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "uint, -1",
    "uint, 4294967296",
    "int, 2147483648",
    "int8_t, 0x100",
    "int, 1.5",
    "float, 1e39",
    "float16_t, 70000",
    "float, NaN",
    "bool, 2",
    "uint, true"
  })
  void aLiteralMustFitItsConstant(String type, String literal) {
    byte[] module = computing(type, "int", "x != y");

    assertThat(assertThrows(CompileException.class, () -> result(module, literal, "1")))
        .hasMessageThat()
        .matches("specialization constant 0 is .*, and cannot be " + literal);
  }

  @Test
  void anUnknownIdIsAnErrorOnlyForLiterals() {
    byte[] module = computing("uint", "uint", "x + y");

    assertThat(
            Reading.of(module, new ReaderOptions(null, 32, Map.of(), Map.of(0, 6L, 7, 9L)))
                .stored())
        .containsExactly(7L);
    ReaderOptions unknown = new ReaderOptions(null, 32, Map.of(7, "9"), Map.of());
    assertThat(assertThrows(CompileException.class, () -> Reading.of(module, unknown)))
        .hasMessageThat()
        .contains("no specialization constant 7");
  }

  @Test
  void specializationSetsSizes() {
    byte[] module =
        Reading.glsl(
            """
        layout(local_size_x_id = 0, local_size_y = 2) in;
        shared uint cells[gl_WorkGroupSize.x * 3 / 2];
        void main() { cells[0] = 1; }""");

    Shader shader =
        Reading.of(module, new ReaderOptions(null, 32, Map.of(0, "10"), Map.of())).shader();

    assertThat(shader.workgroupSize()).containsExactly(10, 2, 1).inOrder();
    assertThat(shader.sharedBytes()).isEqualTo(60);
  }

  @Test
  void preciseForbidsContraction() {
    Reading reading =
        Reading.ofGlsl(
            """
        layout(binding = 0) buffer A { float x, y, z; };
        void main() { precise float exact = x * x; y = exact; z = x + x; }""");

    assertThat(reading.find("fmul").get(0)).endsWith(") forbid contraction no_nan no_signed_zero");
    assertThat(reading.find("fadd").get(0)).endsWith(")");
  }
}
