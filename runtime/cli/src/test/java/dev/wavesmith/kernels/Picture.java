package dev.wavesmith.kernels;

import dev.wavesmith.ImageInfo;
import dev.wavesmith.emulator.job.Image;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.launch.KernelArgument;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;

/** Texels of floats, which repeat at the edges. */
record Picture(int width, int height, int channels, Memory texels) {
  static Picture random(int seed, int width, int height, int channels) {
    Memory texels = new Memory(width * height * channels * Float.BYTES);
    SplittableRandom random = new SplittableRandom(seed);
    for (int at = 0; at < texels.size(); at += Float.BYTES) {
      texels.view().putFloat(at, (float) random.nextDouble(1, 100));
    }
    return new Picture(width, height, channels, texels);
  }

  double at(int x, int y, int channel) {
    int texel = Math.max(0, Math.min(y, height - 1)) * width + Math.max(0, Math.min(x, width - 1));
    return texels.view().getFloat((texel * channels + channel) * Float.BYTES);
  }

  double between(double x, double y) {
    int left = (int) Math.floor(x);
    int top = (int) Math.floor(y);
    DoubleUnaryOperator row =
        down ->
            at(left, top + (int) down, 0) * (1 - x + left)
                + at(left + 1, top + (int) down, 0) * (x - left);
    return row.applyAsDouble(0) * (1 - y + top) + row.applyAsDouble(1) * (y - top);
  }

  KernelArgument argument() {
    return new KernelArgument.Described(
        new Image(
            ImageInfo.of(channels == 1 ? "R32_SFLOAT" : "R32G32B32A32_SFLOAT", width, height),
            texels));
  }

  static byte[] floats(float... numbers) {
    Memory memory = new Memory(numbers.length * Float.BYTES);
    memory.view().asFloatBuffer().put(numbers);
    return memory.bytes();
  }
}
