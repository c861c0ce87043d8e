package dev.wavesmith.emulator.launch;

import dev.wavesmith.compiler.resource.TexelFormat;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * What ROCm passes the address of for an image: its descriptor, then HSA's numbers for its format.
 */
final class ImageObject {
  private static final int BYTES = 48;
  private static final int CHANNEL_TYPE = 32;
  private static final int CHANNEL_ORDER = 36;

  // By HSA's number: the numbers and the bits of the first channel; the colours from the lowest bit
  // up.
  private static final List<String> TYPES =
      List.of(
          "SNORM8",
          "SNORM16",
          "UNORM8",
          "UNORM16",
          "",
          "",
          "UNORM5",
          "UNORM10",
          "SINT8",
          "SINT16",
          "SINT32",
          "UINT8",
          "UINT16",
          "UINT32",
          "SFLOAT16",
          "SFLOAT32");
  private static final List<String> ORDERS =
      List.of(
          "A", "R", "", "RG", "", "RA", "BGR", "", "RGBA", "BGRA", "ARGB", "ABGR", "", "", "sRGBA",
          "sBGRA");

  private ImageObject() {}

  /** A format that OpenCL lacks gets -1 for what it has no number for. */
  static byte[] of(byte[] descriptor, String formatName) {
    TexelFormat format = TexelFormat.named(formatName);
    boolean isSrgb = format.numbers().equals("SRGB");
    return ByteBuffer.allocate(BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(descriptor)
        .putInt(
            CHANNEL_TYPE,
            TYPES.indexOf((isSrgb ? "UNORM" : format.numbers()) + format.bits().get(0)))
        .putInt(CHANNEL_ORDER, ORDERS.indexOf((isSrgb ? "s" : "") + format.colours()))
        .array();
  }
}
