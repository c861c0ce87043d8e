package dev.wavesmith.emulator.texture;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.compiler.resource.TexelFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The formats that lavapipe cannot answer for, with values from Vulkan's equations. */
class TexelCodecTest {
  @ParameterizedTest
  @CsvSource({
    "R8G8_USCALED, 80ff, 255, 128",
    "R8G8_SSCALED, 80ff, -1, -128",
    "R16G16_USCALED, 8000fffe, 65534, 32768",
    "R16G16_SSCALED, 7ffffffe, -2, 32767",
    "A2B10G10R10_USCALED_PACK32, 803ff, 1023, 512",
    "A2B10G10R10_SSCALED_PACK32, 803ff, -1, -512",
    "A2B10G10R10_SINT_PACK32, 803ff, -1, -512",
    "R8G8_SRGB, 0a80, 0.2158605, 0.00303527"
  })
  void decodes(String format, String bits, double red, double green) {
    TexelCodec codec = new TexelCodec(TexelFormat.named(format));
    int[] channels = codec.decode(new int[] {Integer.parseUnsignedInt(bits, 16)});

    assertThat(number(codec, channels[0])).isWithin(1e-6).of(red);
    assertThat(number(codec, channels[1])).isWithin(1e-6).of(green);
  }

  private static double number(TexelCodec codec, int channel) {
    return codec.isInteger() ? (double) channel : Float.intBitsToFloat(channel);
  }
}
