package dev.wavesmith.kernels;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.cli.OpenClTranslator;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.launch.KernelArgument;
import dev.wavesmith.emulator.launch.Launch;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Modules of kernels as a whole: what they give, and what they are refused for. */
class KernelModuleTest {
  private static final String TWO_KERNELS =
      """
      OpCapability Addresses
      OpCapability Kernel
      OpMemoryModel Physical64 OpenCL
      OpEntryPoint Kernel %first "first"
      OpEntryPoint Kernel %second "second"
      OpExecutionMode %second LocalSize 2 1 1
      OpDecorate %absent LinkageAttributes "absent" Import
      %void = OpTypeVoid
      %int = OpTypeInt 32 0
      %two = OpConstant %int 2
      %seven = OpConstant %int 7
      %pair = OpTypeArray %int %two
      %up = OpConstantComposite %pair %two %seven
      %down = OpConstantComposite %pair %seven %two
      %table = OpTypePointer UniformConstant %pair
      %entry = OpTypePointer UniformConstant %int
      %global = OpTypePointer CrossWorkgroup %int
      %signature = OpTypeFunction %void %int %global
      %rising = OpVariable %table UniformConstant %up
      %falling = OpVariable %table UniformConstant %down
      %absent = OpFunction %void None %signature
      OpFunctionEnd
      %first = OpFunction %void None %signature
      %i = OpFunctionParameter %int
      %out = OpFunctionParameter %global
      %start = OpLabel
      %at = OpAccessChain %entry %rising %i
      %value = OpLoad %int %at
      OpStore %out %value
      OpReturn
      OpFunctionEnd
      %second = OpFunction %void None %signature
      %i2 = OpFunctionParameter %int
      %out2 = OpFunctionParameter %global
      %start2 = OpLabel
      %at2 = OpAccessChain %entry %falling %i2
      %value2 = OpLoad %int %at2
      OpStore %out2 %value2
      OpReturn
      OpFunctionEnd
      """;

  private static int run(byte[] elf, String kernel, int workgroup) {
    byte[] out = new byte[Integer.BYTES];
    Grid grid = new Grid(workgroup, 1, 1);
    Launch.of(grid, grid)
        .run(elf, kernel, List.of(KernelArgument.value(1), KernelArgument.buffer(out)));
    return out[0];
  }

  @Test
  void oneObjectHasEveryKernelWithItsOwnTables() {
    for (ShaderCompiler target : Devices.targetsFor(0)) {
      byte[] elf = target.compile(KernelText.assemble(TWO_KERNELS)).elf();

      assertThat(run(elf, "first", 256)).isEqualTo(7);
      assertThat(run(elf, "second", 2)).isEqualTo(2);
      assertThat(assertThrows(CompileException.class, () -> run(elf, "second", 1)))
          .hasMessageThat()
          .contains("needs workgroups of [2, 1, 1]");
    }
  }

  @Test
  void aNamedKernelStandsAloneAndSurvivesAsText() {
    for (String name : List.of("first", "second")) {
      ShaderCompiler compiler = Devices.compiler().withEntryPoint(name);
      byte[] module = KernelText.assemble(TWO_KERNELS);
      byte[] elf = compiler.compile(module).elf();

      assertThat(new CodeObjectFile(elf).kernels()).hasSize(1);
      assertThat(compiler.compileNir(compiler.nir(module)).elf()).isEqualTo(elf);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Physical64 | Physical32 | the addressing model Physical32 is not supported
      Physical64 | Logical | kernels need the addressing model Physical64
      OpCapability Addresses | OpCapability Pipes | the capability Pipes is not supported
      OpCapability Addresses | OpCapability DeviceEnqueue | the capability DeviceEnqueue is not supported
      OpStore %out2 %value2 | %call = OpFunctionCall %void %second %i2 %out2 | recursion is not supported
      OpStore %out2 %value2 | %call = OpFunctionCall %void %absent %i2 %out2 | only declares, absent, is not supported
      OpStore %out2 %value2 | OpStore %at2 %value2 | it cannot write to this memory
      %second "second" | %second "first" | two kernels have one name
      """)
  void isRefused(String original, String changed, String message) {
    byte[] module = KernelText.assemble(TWO_KERNELS.replace(original, changed));

    assertThat(assertThrows(CompileException.class, () -> Devices.compiler().compile(module)))
        .hasMessageThat()
        .contains(message);
  }

  @Test
  void withoutTheToolsTheMessageSaysWhatToInstall(@TempDir Path empty) {
    assertThat(
            assertThrows(
                UnsupportedFeatureException.class, () -> OpenClTranslator.in(empty.toString())))
        .hasMessageThat()
        .contains("clang-15 and llvm-spirv-15");
  }
}
