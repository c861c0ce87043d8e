package dev.wavesmith;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.Descriptors.View;
import dev.wavesmith.ImageInfo.Dimension;
import dev.wavesmith.Sampler.AddressMode;
import dev.wavesmith.Sampler.Filter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected words are worked out from the register fields that AMD publishes. */
class DescriptorsTest {
  private static final long ADDRESS = 0x12_3456_7800L;
  private static final ImageInfo LAYERS =
      new ImageInfo("B8G8R8A8_SRGB", Dimension.DIM_2D, true, 90, 5, 1, 4, 3, 1);

  private static Descriptors of(String target) {
    return ShaderCompiler.forTarget(target).descriptors();
  }

  private static String words(byte[] descriptor) {
    ByteBuffer view = ByteBuffer.wrap(descriptor).order(ByteOrder.LITTLE_ENDIAN);
    return IntStream.range(0, descriptor.length / Integer.BYTES)
        .mapToObj(i -> Integer.toHexString(view.getInt(i * Integer.BYTES)))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "gfx900, 12345678 24a00000 10059 d0021f2e 12002 20000001 0 0",
    "gfx1030, 12345678 48200000 80010016 d0021f2e 10002 20 0 0",
    "gfx1100, 12345678 44220000 10016 d0021f2e 10002 0 0 0",
    "gfx1200, 12345678 42842000 10016 d0010f2e 10002 0 0 0"
  })
  void aTextureShowsItsView(String target, String expected) {
    assertThat(words(of(target).texture(ADDRESS, LAYERS, new View(1, 2, 1, 2))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "gfx900, 0, 2560, 4096, 512, 512, 5120",
    "gfx1100, 1280, 512, 0, 512, 256, 3840",
    "gfx1200, 1280, 512, 0, 384, 128, 3840"
  })
  void eachLayerHoldsAllItsLevels(
      String target, long first, long second, long third, long widest, long narrowest, long layer) {
    ImageLayout layout = of(target).layout(LAYERS);

    assertThat(IntStream.range(0, 3).mapToObj(level -> layout.offset(level, 0, 0, 0)).toList())
        .isEqualTo(List.of(first, second, third));
    assertThat(List.of(layout.rowBytes(0), layout.rowBytes(2)))
        .isEqualTo(List.of(widest, narrowest));
    assertThat(layout.offset(0, 3, 2, 1)).isEqualTo(first + layer + 2 * widest + 12);
    assertThat(layout.bytes()).isEqualTo(4 * layer);
  }

  @Test
  void aBufferHasWholeDwordsAndATexelBufferCountsTexels() {
    assertThat(words(of("gfx1100").buffer(ADDRESS, 7))).isEqualTo("34567800 12 8 30016fac");
    assertThat(words(of("gfx1100").texelBuffer(ADDRESS, "R32G32_UINT", 10)))
        .isEqualTo("34567800 80012 a 3022c");
  }

  @Test
  void aSamplerHasItsLevelsInFixedPoint() {
    Sampler sampler =
        new Sampler(
            Filter.LINEAR,
            Filter.NEAREST,
            Filter.LINEAR,
            AddressMode.CLAMP_TO_BORDER,
            AddressMode.MIRRORED_REPEAT,
            AddressMode.CLAMP_TO_EDGE,
            Sampler.BorderColor.INT_OPAQUE_WHITE,
            -0.5f,
            1,
            1000,
            true,
            Sampler.Compare.GREATER);

    assertThat(words(of("gfx1100").sampler(sampler))).isEqualTo("408e fff100 8103f80 80000000");
    assertThat(words(of("gfx1200").sampler(sampler))).isEqualTo("408e 3ffe100 8103f80 80000000");
  }

  private static void assertRefused(
      Class<? extends RuntimeException> type, String words, Executable call) {
    assertThat(assertThrows(type, call)).hasMessageThat().contains(words);
  }

  @Test
  void whatAProcessorLacksIsNamed() {
    Descriptors descriptors = of("gfx1100");
    ImageInfo samples = new ImageInfo("R8_UINT", Dimension.DIM_2D, false, 1, 1, 1, 1, 1, 4);
    Class<UnsupportedFeatureException> type = UnsupportedFeatureException.class;

    assertRefused(type, "gfx942 has no images", () -> of("gfx942").sampler(Sampler.DEFAULT));
    assertRefused(type, "multisampled", () -> descriptors.layout(samples));
    assertRefused(type, "R8G8B8_UNORM", () -> descriptors.texelBuffer(0, "R8G8B8_UNORM", 1));
    assertRefused(
        type,
        "R8_SRGB is not supported in a buffer",
        () -> descriptors.texelBuffer(0, "R8_SRGB", 1));
    assertRefused(
        type,
        "BC1_RGB_UNORM_BLOCK",
        () -> descriptors.layout(ImageInfo.of("BC1_RGB_UNORM_BLOCK", 4, 4)));
  }

  @Test
  void impossibleImagesAreErrors() {
    Descriptors descriptors = of("gfx1100");
    Class<IllegalArgumentException> type = IllegalArgumentException.class;

    assertRefused(
        type,
        "multiple of 256",
        () -> descriptors.texture(ADDRESS + 16, LAYERS, View.whole(LAYERS)));
    assertRefused(
        type, "outside", () -> descriptors.storageImage(ADDRESS, LAYERS, new View(0, 1, 3, 2)));
    assertRefused(
        type, "square", () -> new ImageInfo("R8_UINT", Dimension.CUBE, false, 2, 1, 1, 6, 1, 1));
    assertRefused(type, "at least 1", () -> ImageInfo.of("R8_UINT", 0, 1));
  }
}
