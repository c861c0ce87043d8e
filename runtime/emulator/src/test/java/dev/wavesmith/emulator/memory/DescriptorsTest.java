package dev.wavesmith.emulator.memory;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.emulator.TestKernel;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.Sampler;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The first allocation of a dispatch is at 0x4_ffff_ff00. */
class DescriptorsTest {
  private static int[] describe(Resource element, ResourceKind kind) {
    Descriptors descriptors = new Descriptors(TestKernel.ISA.hardware(), new GlobalMemory());
    Binding binding = new Binding(1, 2, DescriptorType.STORAGE_BUFFER, List.of(element));
    return CodeObjectFile.dwords(ByteBuffer.wrap(descriptors.of(binding, kind)));
  }

  private static Image layeredImage(String format, int width) {
    return new Image(new Memory(4), format, Image.Dimension.DIM_2D, true, width, 3, 1, 5, 1, 0, 4);
  }

  @Test
  void aBufferHasWholeDwords() {
    assertThat(describe(new Resource.Buffer(new Memory(100), 16, 7), ResourceKind.STORAGE_BUFFER))
        .isEqualTo(new int[] {0xffffff10, 4, 8, 0x30016fac});
  }

  @Test
  void aTexelBufferCountsTexels() {
    assertThat(
            describe(
                new Resource.TexelBuffer(new Memory(80), "R32G32_UINT", 10),
                ResourceKind.TEXEL_BUFFER))
        .isEqualTo(new int[] {0xffffff00, 0x00080004, 10, 0x0003022c});
  }

  @Test
  void aSamplerFollowsItsImage() {
    Resource both = new Resource.Combined(layeredImage("R8G8B8A8_UNORM", 8), Sampler.DEFAULT);

    assertThat(describe(both, ResourceKind.COMBINED_TEXTURE_SAMPLER))
        .isEqualTo(
            new int[] {
              0x04ffffff,
              0xc2a20000,
              0x00008001,
              0xf0020fac,
              4,
              0,
              0,
              0,
              0,
              0x00100000,
              0x04000000,
              0
            });
  }

  @Test
  void aNullDescriptorIsZeros() {
    assertThat(describe(new Resource.Null(), ResourceKind.IMAGE)).isEqualTo(new int[8]);
  }

  @Test
  void whatNoDescriptorCanHoldIsNamed() {
    assertThat(assertThrows(DeviceFault.class, () -> describe(Sampler.DEFAULT, ResourceKind.IMAGE)))
        .hasMessageThat()
        .contains("set 1, binding 2: the shader declares it as image");
    assertThat(
            assertThrows(
                DeviceFault.class,
                () -> describe(layeredImage("R8_UINT", 20_000), ResourceKind.IMAGE)))
        .hasMessageThat()
        .contains("image.width");
    assertThat(
            assertThrows(
                UnsupportedFeatureException.class,
                () -> describe(layeredImage("D16_UNORM", 8), ResourceKind.IMAGE)))
        .hasMessageThat()
        .contains("D16_UNORM");
  }
}
