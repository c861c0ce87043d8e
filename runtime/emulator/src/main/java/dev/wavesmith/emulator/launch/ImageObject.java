package dev.wavesmith.emulator.launch;

import dev.wavesmith.compiler.resource.TexelFormat;
import dev.wavesmith.generated.spirv.HsaChannelOrder;
import dev.wavesmith.generated.spirv.HsaChannelType;
import dev.wavesmith.generated.spirv.ImageArgument;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What ROCm passes the address of for an image: its descriptor, then HSA's numbers for its format.
 */
final class ImageObject {
  private ImageObject() {}

  /** A format that OpenCL lacks gets -1 for what it has no number for. */
  static byte[] of(byte[] descriptor, String formatName) {
    TexelFormat format = TexelFormat.named(formatName);
    boolean isSrgb = format.numbers().equals("SRGB");
    String type = (isSrgb ? "UNORM" : format.numbers()) + format.bits().get(0);
    String order = (isSrgb ? "s" : "") + format.colours();
    return ByteBuffer.allocate(ImageArgument.End)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(descriptor)
        .putInt(ImageArgument.ChannelType, numberOf(type, HsaChannelType::name))
        .putInt(ImageArgument.ChannelOrder, numberOf(order, HsaChannelOrder::name))
        .array();
  }

  private static int numberOf(String name, IntFunction<@Nullable String> names) {
    return IntStream.range(0, Byte.MAX_VALUE)
        .filter(number -> name.equals(names.apply(number)))
        .findFirst()
        .orElse(-1);
  }
}
