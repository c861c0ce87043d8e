package dev.wavesmith.backend;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.emulator.assembler.Assembler;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.PushConstants;
import dev.wavesmith.emulator.job.Shader;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageCodeTest {
  private static final Compiled SAMPLE =
      Compiled.of(
          64,
          "layout(binding = 1) uniform usampler2D texels; layout(binding = 2, rg32ui) uniform uimage1D copy;",
          "imageStore(copy, int(id), textureLod(texels, vec2(id, n), 0).ywxz);");

  @Test
  void onlyTheChannelsThatCountAreMoved() {
    assertThat(SAMPLE.assembly()).containsMatch("image_sample_lz .* dmask:0xa dim:SQ_RSRC_IMG_2D");
    assertThat(SAMPLE.assembly()).containsMatch("image_store .* dmask:0x3 dim:SQ_RSRC_IMG_1D");
  }

  @Test
  void aSampleIsWaitedForOnItsOwnCounterWhereItHasOne() {
    assertThat(SAMPLE.assembly(ShaderCompiler.forTarget("gfx1200"))).contains("s_wait_samplecnt 0");
  }

  @Test
  void aGatherOfNoChannelIsAFault() {
    Compiled gather =
        Compiled.of(
            1,
            "layout(binding = 1) uniform samplerCube cube;",
            "data[0] = uint(textureGather(cube, vec3(1)).x);");
    String line =
        gather
            .assembly()
            .lines()
            .filter(text -> text.contains("image_gather4"))
            .findFirst()
            .orElseThrow();
    byte[] object = Compiled.COMPILER.compile(gather.spirv()).elf();
    int at =
        new String(object, ISO_8859_1)
            .indexOf(new String(Assembler.assemble(line, "gfx1100", 32), ISO_8859_1));
    // The assembler refuses this, so the mask is cleared in the bits.
    object[at + 1] &= ~0xf;
    List<Binding> bindings =
        List.of(
            Binding.storage(0, new Memory(4)),
            new Binding(
                0,
                1,
                DescriptorType.COMBINED_IMAGE_SAMPLER,
                List.of(CubeGradientTest.levelNumbers())));
    ComputeJob job =
        new ComputeJob(new Shader(gather.spirv()), PushConstants.NONE, bindings, 1, 1, 1);

    assertThat(
            assertThrows(
                DeviceFault.class, () -> new EmulatedDevice(Compiled.COMPILER).run(object, job)))
        .hasMessageThat()
        .contains("it gathers none of the four channels");
  }

  @Test
  void aProcessorWithoutImagesRefusesThemByName() {
    ShaderCompiler compiler = ShaderCompiler.forTarget("gfx942");
    String undeclared =
        """
        shader "main"
        workgroup_size 1 1 1
        write_image<32>(undefined, 0, 0, 0, 0, 1, shape: image_1d, texel: uint32, access: plain_access)
        """;

    assertThat(
            assertThrows(UnsupportedFeatureException.class, () -> compiler.compile(SAMPLE.spirv())))
        .hasMessageThat()
        .contains("gfx942 has no images");
    assertThat(
            assertThrows(UnsupportedFeatureException.class, () -> compiler.compileNir(undeclared)))
        .hasMessageThat()
        .contains("gfx942 has no write_image");
  }

  @ParameterizedTest
  @CsvSource({
    "0, None, uint32",
    "1, None, int32",
    "0, SignExtend, int32",
    "1, ZeroExtend, uint32",
    "1, SignExtend, int32"
  })
  void theNirShowsTheTexelTypeThatResults(int signedness, String operand, String type) {
    String text =
        """
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %storage %sampled
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %storage DescriptorSet 0
        OpDecorate %storage Binding 0
        OpDecorate %sampled DescriptorSet 0
        OpDecorate %sampled Binding 1
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %int = OpTypeInt 32 SIGNEDNESS
        %float = OpTypeFloat 32
        %ivec2 = OpTypeVector %int 2
        %vec2 = OpTypeVector %float 2
        %texel = OpTypeVector %int 4
        %zero = OpConstantNull %int
        %level = OpConstantNull %float
        %at = OpConstantNull %ivec2
        %place = OpConstantNull %vec2
        %Storage = OpTypeImage %int 2D 0 0 0 2 Unknown
        %Texture = OpTypeImage %int 2D 0 0 0 1 Unknown
        %Sampled = OpTypeSampledImage %Texture
        %StoragePtr = OpTypePointer UniformConstant %Storage
        %SampledPtr = OpTypePointer UniformConstant %Sampled
        %storage = OpVariable %StoragePtr UniformConstant
        %sampled = OpVariable %SampledPtr UniformConstant
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %image = OpLoad %Storage %storage
        %both = OpLoad %Sampled %sampled
        %texture = OpImage %Texture %both
        %read = OpImageRead %texel %image %at OPERAND
        %fetched = OpImageFetch %texel %texture %at Lod|OPERAND %zero
        %filtered = OpImageSampleExplicitLod %texel %both %place Lod|OPERAND %level
        %some = OpIAdd %texel %read %fetched
        %all = OpIAdd %texel %some %filtered
        OpImageWrite %image %at %all OPERAND
        OpReturn
        OpFunctionEnd
        """
            .replace("SIGNEDNESS", Integer.toString(signedness))
            .replace("OPERAND", operand);
    byte[] spirv =
        new ShadercTranslator()
            .toSpirv(new Source(Language.SPIRV_ASSEMBLY, "test", text, "main", "spv1.4", Map.of()));

    assertThat(
            Compiled.COMPILER
                .nir(spirv)
                .lines()
                .filter(line -> line.contains("texel: " + type))
                .count())
        .isEqualTo(4);
  }
}
