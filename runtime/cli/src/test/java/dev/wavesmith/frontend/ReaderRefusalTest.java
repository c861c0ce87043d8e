package dev.wavesmith.frontend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.CompileException;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.spirv.ReaderOptions;
import dev.wavesmith.conformance.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Modules that are invalid, too large or not supported. */
class ReaderRefusalTest {
  private static CompileException refusal(byte[] module) {
    return assertThrows(CompileException.class, () -> Reading.of(module, Reading.DEFAULTS));
  }

  private static void assertInvalid(byte[] module, String regex) {
    assertThat(refusal(module)).isNotInstanceOf(UnsupportedFeatureException.class);
    assertThat(refusal(module)).hasMessageThat().containsMatch(regex);
  }

  private static void assertUnsupported(byte[] module, String name) {
    assertThat(refusal(module)).isInstanceOf(UnsupportedFeatureException.class);
    assertThat(refusal(module)).hasMessageThat().contains(name);
  }

  private static String repeated(int count, String pattern) {
    return IntStream.range(0, count)
        .mapToObj(i -> pattern.replace("#+", String.valueOf(i + 1)).replace("#", String.valueOf(i)))
        .collect(Collectors.joining("\n", "\n", "\n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      %x = OpIAdd %uint %one %half                 | OpIAdd at word \\d+: the types
      %x = OpFAdd %float %x %half                  | not a value that is defined before
      %x = OpCompositeExtract %uint %one 0         | an index is out of range
      OpStore %flag %one                           | OpStore at word \\d+: %\\d+ must be of type
      OpBranch %one %next = OpLabel                | not a label of this function
      %next = OpLabel                              | has no branch at its end
      OpBranch %b %b = OpLabel %p = OpPhi %uint %one %b | no value for the predecessor
      OpBranch %b %b = OpLabel OpBranch %b %after = OpLabel | not structured
      OpBranchConditional %c %a %b %a = OpLabel OpBranch %m %b = OpLabel OpBranch %m %m = OpLabel | not structured
      OpSelectionMerge %m None OpBranchConditional %c %a %m %a = OpLabel %x = OpLogicalNot %bool %c OpBranch %m %m = OpLabel OpStore %flag %x | does not dominate
      """)
  void invalidCodeIsNamedWithItsPlace(String body, String message) {
    assertInvalid(Modules.module("", body, ""), message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      OpCapability RayQueryKHR | GLCompute | LocalSize 1 1 1       | the capability RayQueryKHR
      OpCapability Geometry    | Fragment  | OriginUpperLeft       | the execution model Fragment
      OpCapability Shader      | GLCompute | SubgroupSize 32       | the execution mode SubgroupSize
      """)
  void declarationsAreRefusedByName(String capability, String model, String mode, String name) {
    assertUnsupported(
        Reading.assemble(
            capability
                + " OpMemoryModel Logical GLSL450 OpEntryPoint "
                + model
                + " %main \"main\" OpExecutionMode %main "
                + mode
                + " %void = OpTypeVoid"),
        name);
  }

  @Test
  void instructionsAreRefusedByName() {
    assertUnsupported(Modules.module("", "%x = OpDPdx %float %half", ""), "OpDPdx");
    assertUnsupported(Modules.module("", "%x = OpFunctionCall %void %main", ""), "recursion");
    assertUnsupported(
        Modules.module("", "%x = OpSelect %BoolPtr %c %flag %flag", ""), "variable pointer");
    assertUnsupported(
        Reading.glsl(
            "layout(binding = 0, r32f) uniform image2DRect i; void main() { imageStore(i, ivec2(0), vec4(1)); }"),
        "ImageRect");
  }

  @ParameterizedTest
  @CsvSource({
    "extend-both, SignExtend and ZeroExtend",
    "extend-on-float, ZeroExtend needs an integer"
  })
  void wrongTexelExtensionsAreInvalid(String name, String message) throws IOException {
    Path file = Environment.root().resolve("tests/cases/refused/" + name + ".spvasm");

    assertInvalid(Reading.assemble(Files.readString(file)), message);
  }

  @Test
  void theEntryPointIsChosenByName() {
    byte[] module =
        Reading.assemble(
            """
        OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %a "a" OpEntryPoint GLCompute %b "b"
        OpExecutionMode %a LocalSize 1 1 1 OpExecutionMode %b LocalSize 2 3 4
        %void = OpTypeVoid %fn = OpTypeFunction %void
        %a = OpFunction %void None %fn %1 = OpLabel OpReturn OpFunctionEnd
        %b = OpFunction %void None %fn %2 = OpLabel OpReturn OpFunctionEnd""");

    assertThat(
            Reading.of(module, new ReaderOptions("b", 32, Map.of(), Map.of()))
                .shader()
                .invocations())
        .isEqualTo(24);
    assertInvalid(module, "choose one of a, b");
  }

  @Test
  void limitsAreStated() {
    String function = "%f# = OpFunction %void None %fn %l# = OpLabel CALLS OpReturn OpFunctionEnd";
    String call = "%x# = OpFunctionCall %void %f#+";
    String start = "%x = OpFunctionCall %void %f0";
    assertInvalid(
        Modules.module("", start, repeated(100, function.replace("CALLS", call))),
        "calls nest deeper than the limit");
    assertInvalid(
        Modules.module(
            "",
            start,
            repeated(60, function.replace("CALLS", call + " " + call.replace("%x", "%y")))
                + "%f60 = OpFunction %void None %fn %last = OpLabel OpReturn OpFunctionEnd"),
        "inlining gives more than the limit");
    assertInvalid(
        Modules.module("%t0 = OpTypeStruct" + repeated(300, "%t#+ = OpTypeStruct %t#"), "", ""),
        "types nest deeper");
    assertInvalid(
        Modules.module(
            "%n = OpConstant %uint 1000000 %big = OpTypeArray %uint %n %null = OpConstantNull %big",
            "%x = OpCompositeExtract %uint %null 0", ""),
        "more components than the limit");
    assertInvalid(nested(5000), "nests deeper");
  }

  private static byte[] nested(int depth) {
    String opening =
        repeated(depth, "OpSelectionMerge %m#+ None OpBranchConditional %c %a# %m#+ %a# = OpLabel");
    String closing =
        IntStream.range(0, depth)
            .mapToObj(i -> "OpBranch %m# %m# = OpLabel\n".replace("#", String.valueOf(depth - i)))
            .collect(Collectors.joining());
    return Modules.module("", opening + closing, "");
  }

  @Test
  void theDeepestValidNestingIsRead() {
    assertThat(Reading.of(nested(1023), Reading.DEFAULTS).find("if %")).hasSize(1023);
  }

  @Test
  void everyTruncationIsRefused() {
    byte[] module = Modules.module("", "OpStore %flag %c", "");
    for (int length = 0; length < module.length; length++) {
      assertInvalid(Arrays.copyOf(module, length), "\\w");
    }
  }
}
