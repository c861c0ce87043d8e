package dev.wavesmith.emulator.texture;

import dev.wavesmith.compiler.resource.TexelFormat;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.emulator.job.DeviceFault;
import java.util.Arrays;
import java.util.Locale;

/** What the descriptors of images and of texel buffers have in common: a format, and selects. */
abstract class Texels {
  /** In place of the address of a texel that is not there. */
  static final long OUTSIDE = 0;

  static final int CHANNELS = 4;

  final TexelFormat format;
  final TexelCodec codec;

  /** For red, green, blue and alpha: the channel that it comes from, or negative for a constant. */
  private final int[] sources = new int[CHANNELS];

  private final int[] constants = new int[CHANNELS];

  Texels(Hardware hardware, Layout layout, byte[] descriptor) {
    TexelFormat found = TexelFormat.read(hardware, layout, descriptor);
    if (found == null || Arrays.equals(descriptor, allOnes(descriptor.length))) {
      throw new DeviceFault("its " + layout.name() + " is not bound, or has no known format");
    }
    format = found;
    codec = new TexelCodec(found);
    for (int i = 0; i < CHANNELS; i++) {
      int select = (int) layout.get(descriptor, TexelFormat.SELECTS.get(i));
      sources[i] = select - hardware.entry("descriptor_values", "select_first");
      constants[i] = select == hardware.entry("descriptor_values", "select_one") ? codec.one() : 0;
    }
  }

  private static byte[] allOnes(int count) {
    byte[] bytes = new byte[count];
    Arrays.fill(bytes, (byte) -1);
    return bytes;
  }

  /** The constant of an enumeration whose row in a table has a value. */
  static <E extends Enum<E>> E named(Hardware hardware, String table, long value, E[] constants) {
    return Arrays.stream(constants)
        .filter(
            constant -> hardware.entry(table, constant.name().toLowerCase(Locale.ROOT)) == value)
        .findFirst()
        .orElseThrow(
            () -> new DeviceFault("its sampler is not bound, or has none of the " + table));
  }

  /** Of the texel at three coordinates and a level or sample; {@link #OUTSIDE} if there is none. */
  abstract long address(int[] place);

  /** Red, green, blue and alpha. A texel that is not there has zeros in its channels. */
  final int[] read(TextureUnit.Memory memory, long address) {
    int[] dwords = new int[CHANNELS];
    for (int at = 0; address != OUTSIDE && at < codec.bytes(); at += Integer.BYTES) {
      dwords[at / Integer.BYTES] =
          (int) memory.load(address + at, Math.min(codec.bytes(), Integer.BYTES));
    }
    return selected(codec.decode(dwords));
  }

  final int[] selected(int[] channels) {
    int[] colours = new int[CHANNELS];
    Arrays.setAll(colours, i -> sources[i] < 0 ? constants[i] : channels[sources[i]]);
    return colours;
  }

  /** The bits in memory for red, green, blue and alpha. */
  final int[] encode(int[] colours) {
    int[] channels = new int[CHANNELS];
    for (int i = CHANNELS - 1; i >= 0; i--) {
      if (sources[i] >= 0) {
        channels[sources[i]] = colours[i];
      }
    }
    return codec.encode(channels);
  }
}
