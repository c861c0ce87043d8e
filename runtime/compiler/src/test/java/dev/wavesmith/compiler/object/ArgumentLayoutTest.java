package dev.wavesmith.compiler.object;

import static com.google.common.truth.Truth.assertThat;
import static dev.wavesmith.compiler.nir.Shader.Resource.SINGLE;
import static dev.wavesmith.compiler.nir.Shader.Resource.UNSIZED;
import static dev.wavesmith.compiler.nir.Shader.ResourceKind.COMBINED_TEXTURE_SAMPLER;
import static dev.wavesmith.compiler.nir.Shader.ResourceKind.IMAGE;
import static dev.wavesmith.compiler.nir.Shader.ResourceKind.SAMPLER;
import static dev.wavesmith.compiler.nir.Shader.ResourceKind.STORAGE_BUFFER;
import static dev.wavesmith.compiler.nir.Shader.ResourceKind.TEXTURE;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.nir.Shader.Resource;
import dev.wavesmith.core.IntList;
import dev.wavesmith.generated.machine.Targets;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ArgumentLayoutTest {
  private static ArgumentLayout layOut(int pushBytes, Resource... resources) {
    Shader shader =
        new Shader(
            "main",
            List.of(1, 1, 1),
            pushBytes,
            0,
            List.of(resources),
            new IntList(),
            ByteBuffer.allocate(0),
            null);
    return new ArgumentLayout(shader, Targets.load("gfx1100", 32).hardware());
  }

  private static void assertRefused(Executable layout, String message) {
    assertThat(assertThrows(UnsupportedFeatureException.class, layout))
        .hasMessageThat()
        .contains(message);
  }

  @Test
  void bindingsAscendAndEveryByteIsCovered() {
    ArgumentLayout layout =
        layOut(
            20,
            new Resource(1, 0, IMAGE, SINGLE),
            new Resource(0, 7, COMBINED_TEXTURE_SAMPLER, UNSIZED),
            new Resource(0, 2, STORAGE_BUFFER, SINGLE),
            new Resource(0, 2, STORAGE_BUFFER, SINGLE));

    assertThat(layout.arguments())
        .containsExactly(
            new Argument("push_constants", "", "by_value", 0, 32),
            new Argument("set0_binding2", "storage_buffer", "by_value", 32, 16),
            new Argument("set0_binding7", "combined_texture_sampler[]", "by_value", 48, 8),
            new Argument("padding", "", "by_value", 56, 8),
            new Argument("set1_binding0", "image", "by_value", 64, 32),
            new Argument("", "", "hidden_block_count_x", 96, 4),
            new Argument("", "", "hidden_block_count_y", 100, 4),
            new Argument("", "", "hidden_block_count_z", 104, 4),
            new Argument("", "", "hidden_none", 108, 4))
        .inOrder();
    assertThat(List.of(layout.offset(0), layout.offset(1), layout.offset(2), layout.offset(3)))
        .containsExactly(64, 48, 32, 32)
        .inOrder();
    assertThat(layout.stride(1)).isEqualTo(48);
    assertThat(layout.partOffset(1, 1)).isEqualTo(32);
    assertThat(layout.workgroupCountOffset(2)).isEqualTo(104);
    assertThat(layout.bytes()).isEqualTo(112);
  }

  @Test
  void aTextureAndASamplerAtOneBindingShareACombinedSlot() {
    ArgumentLayout layout =
        layOut(0, new Resource(0, 0, SAMPLER, SINGLE), new Resource(0, 0, TEXTURE, SINGLE));

    assertThat(layout.arguments().get(0).bytes()).isEqualTo(48);
    assertThat(layout.partOffset(0, 0)).isEqualTo(32);
    assertThat(layout.partOffset(1, 0)).isEqualTo(0);
  }

  @Test
  void aliasesThatNoDescriptorCanServeAreRefused() {
    Resource buffer = new Resource(0, 3, STORAGE_BUFFER, SINGLE);

    assertRefused(
        () -> layOut(0, buffer, new Resource(0, 3, IMAGE, SINGLE)),
        "binding 3 is declared as descriptors of different types");
    assertRefused(() -> layOut(0, buffer, new Resource(0, 3, STORAGE_BUFFER, 2)), "both an array");
  }

  @Test
  void theSizeIsLimited() {
    assertThat(layOut(4080).bytes()).isEqualTo(4096);
    assertRefused(() -> layOut(4081), "the limit is 4096");
  }
}
