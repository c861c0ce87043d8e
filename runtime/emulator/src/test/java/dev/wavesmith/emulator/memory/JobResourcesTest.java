package dev.wavesmith.emulator.memory;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.Sampler;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.emulator.TestKernel;
import dev.wavesmith.emulator.job.Binding;
import dev.wavesmith.emulator.job.DescriptorType;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Resource;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.texture.TextureUnit;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The first allocation of a dispatch is at 0x4_ffff_ff00. */
class JobResourcesTest {
  private final GlobalMemory memory = new GlobalMemory();
  private final JobResources resources = new JobResources(TestKernel.ISA.hardware(), memory);

  private int[] describe(Resource element, ResourceKind kind) {
    Binding binding = new Binding(1, 2, DescriptorType.STORAGE_BUFFER, List.of(element));
    return CodeObjectFile.dwords(ByteBuffer.wrap(resources.of(binding, kind)));
  }

  private static Image layeredImage(int width) {
    return new Image(
        new ImageInfo("R8G8B8A8_UNORM", ImageInfo.Dimension.DIM_2D, true, width, 3, 1, 5, 1, 4),
        new Memory(4));
  }

  @Test
  void aBufferStartsAtItsOffset() {
    assertThat(describe(new Resource.Buffer(new Memory(100), 16, 7), ResourceKind.STORAGE_BUFFER))
        .isEqualTo(new int[] {0xffffff10, 4, 8, 0x30016fac});
  }

  @Test
  void aSamplerFollowsItsImage() {
    int[] both =
        describe(
            new Resource.Combined(layeredImage(8), Sampler.DEFAULT),
            ResourceKind.COMBINED_TEXTURE_SAMPLER);

    assertThat(Arrays.copyOf(both, 8))
        .isEqualTo(new int[] {0x04ffffff, 0xc2a20000, 0x8001, 0xf0020fac, 4, 0, 0, 0});
    assertThat(Arrays.copyOfRange(both, 8, both.length))
        .isEqualTo(new int[] {0, 0x00100000, 0x04000000, 0});
  }

  @Test
  void aNullDescriptorIsZeros() {
    assertThat(describe(new Resource.Null(), ResourceKind.IMAGE)).isEqualTo(new int[8]);
  }

  @Test
  void anAccessThroughWhatIsNotBoundIsAFault() {
    TextureUnit unit = new TextureUnit(TestKernel.ISA.hardware(), memory::load);
    for (ResourceKind kind : List.of(ResourceKind.IMAGE, ResourceKind.TEXEL_BUFFER)) {
      long[] descriptor =
          Arrays.stream(CodeObjectFile.dwords(ByteBuffer.wrap(resources.unbound(kind, 0))))
              .asLongStream()
              .toArray();

      assertThat(assertThrows(DeviceFault.class, () -> unit.call("texel_bytes", 0, descriptor)))
          .hasMessageThat()
          .contains("is not bound");
    }
  }

  @Test
  void whatNoDescriptorCanHoldIsNamed() {
    Resource sampler = new Resource.Sampling(Sampler.DEFAULT);

    assertThat(assertThrows(DeviceFault.class, () -> describe(sampler, ResourceKind.IMAGE)))
        .hasMessageThat()
        .contains("set 1, binding 2: the shader declares it as image");
    assertThat(
            assertThrows(
                DeviceFault.class, () -> describe(layeredImage(20_000), ResourceKind.IMAGE)))
        .hasMessageThat()
        .contains("image.width");
  }
}
