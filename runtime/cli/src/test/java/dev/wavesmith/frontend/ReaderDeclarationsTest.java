package dev.wavesmith.frontend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.CompileException;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.generated.nir.ForOtherStages;
import dev.wavesmith.generated.nir.SpirvExtension;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the start of a module does to its code: extensions, stages, debug text and float controls.
 */
class ReaderDeclarationsTest {
  private static final String ALL = " forbid contraction no_nan no_signed_zero";

  /** It adds two singles and two doubles. A part replaces the word before its first colon. */
  private static Reading read(String... parts) {
    String text =
        """
        OpCapability Shader NEEDS OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1 MODES
        DEBUG
        %void = OpTypeVoid %fn = OpTypeFunction %void %uint = OpTypeInt 32 0
        %float = OpTypeFloat 32 %double = OpTypeFloat 64
        %none = OpConstant %uint 0 %fast = OpConstant %uint 0x7000f %finite = OpConstant %uint 3
        %Pointer = OpTypePointer Private %float %cell = OpVariable %Pointer Private
        %main = OpFunction %void None %fn %entry = OpLabel
        %x = OpLoad %float %cell %sum = OpFAdd %float %x %x
        %wide = OpFConvert %double %x %wide_sum = OpFAdd %double %wide %wide
        CODE OpReturn OpFunctionEnd
        """;
    for (String part : parts) {
      text =
          text.replace(part.substring(0, part.indexOf(':')), part.substring(part.indexOf(':') + 1));
    }
    return Reading.of(
        Reading.assemble(text.replaceAll("NEEDS|MODES|DEBUG|CODE", "")), Reading.DEFAULTS);
  }

  private static void assertRefused(String name, String... parts) {
    assertThat(assertThrows(UnsupportedFeatureException.class, () -> read(parts)))
        .hasMessageThat()
        .contains(name + " is not supported");
  }

  private static List<String> forbiddenInSums(String... parts) {
    return read(parts).find("fadd").stream().map(sum -> sum.replaceAll(".*\\)", "")).toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CooperativeMatrixKHR",
        "CooperativeMatrixNV",
        "RayQueryKHR",
        "SparseResidency",
        "AtomicFloat16AddEXT",
        "AtomicFloat16MinMaxEXT"
      })
  void aCapabilityThatWeLackIsNamed(String name) {
    assertRefused(
        "the capability " + name, "NEEDS:OpCapability " + name + " OpExtension \"SPV_its_own\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Vertex",
        "TessellationControl",
        "TessellationEvaluation",
        "Geometry",
        "Fragment",
        "TaskEXT",
        "MeshEXT",
        "RayGenerationKHR"
      })
  void anotherStageIsNamed(String name) {
    assertRefused("the execution model " + name, "GLCompute:" + name);
  }

  @Test
  void whatOtherStagesNeedPassesOnlyBesideThem() {
    for (String name : ForOtherStages.NAMES) {
      boolean isExtension = name.startsWith("SPV_");
      String needs =
          "NEEDS:" + (isExtension ? "OpExtension \"" + name + "\"" : "OpCapability " + name);

      assertRefused((isExtension ? "the extension " : "the capability ") + name, needs);
      assertThat(read(needs, "OpEntryPoint:OpEntryPoint Vertex %main \"v\" OpEntryPoint").text())
          .isEqualTo(read().text());
    }
  }

  @Test
  void onlyTheListedExtensionsAreAccepted() {
    String plain = read().text();
    for (String name : SpirvExtension.NAMES) {
      assertThat(read("NEEDS:OpExtension \"" + name + "\"").text()).isEqualTo(plain);
    }
    assertRefused("the extension SPV_KHR_ray_query", "NEEDS:OpExtension \"SPV_KHR_ray_query\"");
    assertRefused("the extension SPV_NEW_idea", "NEEDS:OpExtension \"SPV_NEW_idea\"");
  }

  @Test
  void anUnknownSourceLanguageChangesNothing() {
    assertThat(read("DEBUG:OpSource !4242 7").text()).isEqualTo(read().text());
  }

  @ParameterizedTest
  @ValueSource(strings = {"NonSemantic.DebugPrintf", "NonSemantic.Unheard.Of"})
  void nonSemanticInstructionsChangeNothing(String set) {
    Reading reading =
        read("NEEDS:%set = OpExtInstImport \"" + set + "\"", "CODE:%n = OpExtInst %void %set 1 %x");

    assertThat(reading.text()).isEqualTo(read().text());
  }

  @Test
  void anotherInstructionSetIsNamedWhereItIsUsed() {
    assertRefused(
        "the instruction set SPV_AMD_gcn_shader",
        "NEEDS:%set = OpExtInstImport \"SPV_AMD_gcn_shader\"",
        "CODE:%n = OpExtInst %float %set CubeFaceIndexAMD %x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      OpExecutionMode %main RoundingModeRTE 32                | ''                     | ''
      OpExecutionMode %main SignedZeroInfNanPreserve 32       | no_nan no_signed_zero  | no_nan no_signed_zero
      OpExecutionModeId %main FPFastMathDefault %float %fast  | ''                     | all
      OpExecutionModeId %main FPFastMathDefault %float %none  | all                    | all
      OpExecutionModeId %main FPFastMathDefault %double %finite | all                  | contraction no_signed_zero
      OpDecorate %sum NoContraction                           | all                    | ''
      OpDecorate %sum FPFastMathMode NSZ                      | contraction no_nan     | ''
      OpExecutionModeId %main FPFastMathDefault %float %none OpDecorate %sum FPFastMathMode !0x7000f | '' | all
      """)
  void floatControlsForbidAssumptions(String declared, String inSingle, String inDouble) {
    assertThat(forbiddenInSums("MODES:" + declared))
        .containsExactly(clause(inSingle), clause(inDouble))
        .inOrder();
  }

  private static String clause(String forbidden) {
    return forbidden.isEmpty() ? "" : forbidden.equals("all") ? ALL : " forbid " + forbidden;
  }

  @Test
  void aModeAddsNoCodeAtOtherWidths() {
    Reading reading =
        read(
            "MODES:OpExecutionMode %main RoundingModeRTZ 16 OpExecutionMode %main DenormFlushToZero 16");

    assertThat(reading.text().replace(ALL, "")).isEqualTo(read().text());
  }

  @Test
  void aModeNeedsTheWidthOfAFloat() {
    assertThat(
            assertThrows(
                CompileException.class,
                () -> read("MODES:OpExecutionMode %main RoundingModeRTZ 48")))
        .hasMessageThat()
        .contains("its width must be 16, 32 or 64");
  }

  @Test
  void aRoundingModeThatWouldBeIgnoredIsRefused() {
    assertRefused("the rounding mode RTZ", "MODES:OpDecorate %sum FPRoundingMode RTZ");
    assertRefused(
        "the rounding mode RTE",
        "MODES:OpExecutionMode %main RoundingModeRTZ 32 OpDecorate %sum FPRoundingMode RTE");
  }
}
