package dev.wavesmith.emulator.rules;

import dev.wavesmith.Descriptors;
import dev.wavesmith.ImageInfo;
import dev.wavesmith.ImageInfo.Dimension;
import dev.wavesmith.ImageLayout;
import dev.wavesmith.Sampler;
import dev.wavesmith.Sampler.AddressMode;
import dev.wavesmith.Sampler.Filter;
import dev.wavesmith.compiler.resource.DescriptorWriter;
import dev.wavesmith.compiler.resource.TexelFormat;
import dev.wavesmith.core.machine.Hardware;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * The descriptors and the texels that {@code tests/meanings/images.c} finds after its operands.
 * Each descriptor takes 32 bytes, and has an address that counts from the first one.
 */
final class KnownTexels {
  private static final String FLOATS = "R32G32B32A32_SFLOAT";
  private static final int SLOT_BYTES = 32;
  private static final int FIRST_TEXEL = 512;
  private static final int BUFFER_TEXELS = 60;
  private static final List<ImageInfo> IMAGES =
      List.of(
          new ImageInfo(FLOATS, Dimension.DIM_1D, false, 16, 1, 1, 1, 3, 1),
          new ImageInfo(FLOATS, Dimension.DIM_2D, false, 16, 8, 1, 1, 3, 1),
          new ImageInfo(FLOATS, Dimension.DIM_3D, false, 16, 8, 4, 1, 3, 1),
          new ImageInfo(FLOATS, Dimension.CUBE, true, 8, 8, 1, 12, 3, 1),
          new ImageInfo(FLOATS, Dimension.DIM_1D, true, 16, 1, 1, 2, 3, 1),
          new ImageInfo(FLOATS, Dimension.DIM_2D, true, 16, 8, 1, 2, 3, 1),
          new ImageInfo(FLOATS, Dimension.DIM_2D, false, 16, 8, 1, 1, 1, 2),
          new ImageInfo(FLOATS, Dimension.DIM_2D, true, 16, 8, 1, 2, 1, 2),
          new ImageInfo("R32_SFLOAT", Dimension.DIM_2D, true, 16, 8, 1, 2, 1, 1),
          new ImageInfo("R32G32_SFLOAT", Dimension.DIM_2D, true, 16, 8, 1, 2, 1, 1));

  private final ByteBuffer bytes = ByteBuffer.allocate(1 << 18).order(ByteOrder.LITTLE_ENDIAN);
  private int slots;
  private int end = FIRST_TEXEL;

  static byte[] of(Hardware hardware) {
    KnownTexels all = new KnownTexels();
    Descriptors descriptors = DescriptorWriter.emulated(hardware);
    for (ImageInfo image : IMAGES) {
      all.add(descriptors.texture(all.end, image, Descriptors.View.whole(image)));
      all.fill(image, descriptors.layout(image));
    }
    for (String format : List.of(FLOATS, "R32_SFLOAT", "R32G32_SFLOAT")) {
      ImageInfo row = ImageInfo.of(format, BUFFER_TEXELS, 1);
      all.add(descriptors.texelBuffer(all.end, format, BUFFER_TEXELS));
      all.fill(row, descriptors.layout(row));
    }
    AddressMode repeat = AddressMode.REPEAT;
    all.add(
        descriptors.sampler(
            new Sampler(
                Filter.NEAREST,
                Filter.NEAREST,
                Filter.NEAREST,
                repeat,
                repeat,
                repeat,
                Sampler.BorderColor.FLOAT_OPAQUE_BLACK,
                0,
                0,
                100,
                true,
                Sampler.Compare.EQUAL)));
    return Arrays.copyOf(all.bytes.array(), all.end);
  }

  private void add(byte[] descriptor) {
    bytes.put(SLOT_BYTES * slots++, descriptor);
  }

  private void fill(ImageInfo image, ImageLayout layout) {
    int channels = TexelFormat.named(image.format()).bits().size();
    for (int level = 0; level < image.levels(); level++) {
      int width = image.widthAt(level);
      int height = image.heightAt(level);
      for (int i = 0; i < width * height * image.slicesAt(level); i++) {
        int x = i % width;
        int y = i / width % height;
        int z = i / width / height;
        for (int part = 0; part < channels * image.samples(); part++) {
          bytes.putFloat(
              end + (int) layout.offset(level, x, y, z) + Float.BYTES * part,
              1
                  + x
                  + 16 * y
                  + 128 * z
                  + 2048 * (level + part / channels)
                  + 8192 * (part % channels));
        }
      }
    }
    end += (int) layout.bytes();
  }
}
