package dev.wavesmith.backend;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.ImageInfo.Dimension;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.ComputeJob;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.PushConstants;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.job.Shader;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class SampleCountTest {
  private static final Compiled QUERIES =
      Compiled.of(
          1,
          """
          layout(binding = 1, rgba8) uniform image2DMS storage;
          layout(binding = 2) uniform texture2DMS sampled;
          """,
          "data[0] = imageSamples(storage); data[1] = textureSamples(sampled);");

  private static Image image(boolean arrayed, int levels, int samples) {
    return new Image(
        new ImageInfo(
            "R8G8B8A8_UNORM", Dimension.DIM_2D, arrayed, 8, 8, 1, arrayed ? 2 : 1, levels, samples),
        Collections.nCopies(levels, new Memory(0)),
        0);
  }

  private static void assertCounts(Resource image, int expected) {
    for (ShaderCompiler target : Devices.targetsWithImages()) {
      Memory data = new Memory(new byte[] {-1, -1, -1, -1, -1, -1, -1, -1});
      List<Binding> bindings =
          List.of(
              Binding.storage(0, data),
              new Binding(0, 1, DescriptorType.STORAGE_IMAGE, List.of(image)),
              new Binding(0, 2, DescriptorType.SAMPLED_IMAGE, List.of(image)));
      new EmulatedDevice(target)
          .run(
              new ComputeJob(
                  new Shader(QUERIES.spirv()),
                  new PushConstants(new Memory(16)),
                  bindings,
                  1,
                  1,
                  1));

      assertWithMessage(Devices.id(target))
          .that(List.of(data.view().getInt(0), data.view().getInt(4)))
          .containsExactly(expected, expected);
    }
  }

  @Test
  void aMultisampledImageHasItsCount() {
    assertCounts(image(false, 1, 4), 4);
    assertCounts(image(true, 1, 8), 8);
  }

  @Test
  void anyOtherImageHasOneWhateverItsLevels() {
    assertCounts(image(false, 4, 1), 1);
  }

  @Test
  void aNullDescriptorHasNone() {
    assertCounts(new Resource.Null(), 0);
  }

  @Test
  void theCodeIsScalarUpToTheStore() {
    assertThat(
            QUERIES.mnemonics().stream().filter(name -> name.startsWith("v_")).distinct().toList())
        .containsExactly("v_mov_b32");
    assertThat(QUERIES.mnemonics()).contains("s_cselect_b32");
  }
}
