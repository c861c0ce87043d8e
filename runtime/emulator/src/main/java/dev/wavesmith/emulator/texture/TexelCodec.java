package dev.wavesmith.emulator.texture;

import dev.wavesmith.compiler.resource.TexelFormat;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import java.util.Arrays;

/** Converts between the dwords of a texel in memory, and a float or an integer for each channel. */
final class TexelCodec {
  private enum Numbers {
    UNORM,
    SNORM,
    USCALED,
    SSCALED,
    UINT,
    SINT,
    SFLOAT,
    UFLOAT,
    SRGB
  }

  private static final int ALPHA = 3;

  /** An unsigned float is a half without its sign and its last bits. */
  private static final int UNSIGNED_HALF_BITS = 15;

  private static final long HALF_INFINITY = 0x7c00;
  private static final int SHARED_EXPONENT_BIAS = 15;

  private final int[] widths;
  private final int bytes;
  private final Numbers numbers;
  private final boolean isSigned;
  private final boolean sharesExponent;

  TexelCodec(TexelFormat format) {
    widths = format.bits().stream().mapToInt(Integer::intValue).toArray();
    bytes = format.bytes();
    numbers = Numbers.valueOf(format.numbers());
    isSigned = numbers == Numbers.SNORM || numbers == Numbers.SSCALED || numbers == Numbers.SINT;
    sharesExponent = format.colours().contains("E");
  }

  int bytes() {
    return bytes;
  }

  boolean isInteger() {
    return numbers == Numbers.UINT || numbers == Numbers.SINT;
  }

  int one() {
    return isInteger() ? 1 : Float.floatToIntBits(1);
  }

  int[] decode(int[] dwords) {
    long[] fields = new long[widths.length];
    for (int i = 0, low = 0; i < widths.length; low += widths[i++]) {
      long field = dwords[low / Integer.SIZE] >>> low & Bits.ones(widths[i]);
      fields[i] = isSigned ? Bits.signExtend(field, widths[i]) : field;
    }
    int[] channels = new int[Texels.CHANNELS];
    for (int i = 0; i < widths.length; i++) {
      channels[i] = keepsBits(i) ? (int) fields[i] : Float.floatToIntBits((float) value(fields, i));
    }
    return channels;
  }

  private boolean keepsBits(int channel) {
    return isInteger() || widths[channel] == Integer.SIZE;
  }

  private double value(long[] fields, int i) {
    double field = (double) fields[i];
    return switch (numbers) {
      case UNORM, SNORM -> Math.max(-1, field / largest(i));
      case SRGB -> i == ALPHA ? field / largest(i) : linear(field / largest(i));
      case SFLOAT -> Floats.value(Short.SIZE, fields[i]);
      case UFLOAT ->
          sharesExponent
              ? Math.scalb(field, (int) fields[ALPHA] - SHARED_EXPONENT_BIAS - widths[0])
              : Floats.value(Short.SIZE, fields[i] << (UNSIGNED_HALF_BITS - widths[i]));
      default -> field;
    };
  }

  private double largest(int channel) {
    return (double) Bits.ones(widths[channel] - (isSigned ? 1 : 0));
  }

  private static double linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : Math.pow((encoded + 0.055) / 1.055, 2.4);
  }

  private static double encoded(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * Math.pow(linear, 1 / 2.4) - 0.055;
  }

  int[] encode(int[] channels) {
    int[] dwords = new int[Texels.CHANNELS];
    for (int i = 0, low = 0; i < widths.length; low += widths[i++]) {
      dwords[low / Integer.SIZE] |= (int) (field(channels, i) & Bits.ones(widths[i])) << low;
    }
    return dwords;
  }

  private long field(int[] channels, int i) {
    double value = Float.intBitsToFloat(channels[i]);
    return switch (numbers) {
      case UNORM, SNORM -> limited(Math.max(-1, value) * largest(i), i);
      case SRGB -> limited((i == ALPHA ? value : encoded(value)) * largest(i), i);
      case USCALED, SSCALED -> limited(value, i);
      case UINT -> limited((double) Integer.toUnsignedLong(channels[i]), i);
      case SINT -> limited(channels[i], i);
      case SFLOAT -> keepsBits(i) ? channels[i] : Floats.nearest(Short.SIZE, value);
      case UFLOAT ->
          sharesExponent ? withSharedExponent(channels, i) : unsignedFloat(value, widths[i]);
    };
  }

  /** The nearest number that the channel holds; a NaN gives 0. */
  private long limited(double value, int channel) {
    double least = isSigned ? -largest(channel) - 1 : 0;
    return (long) Math.rint(Math.max(least, Math.min(value, largest(channel))));
  }

  /** Rounds toward zero, so that only an infinity becomes one. */
  private static long unsignedFloat(double value, int width) {
    long half = Floats.nearest(Short.SIZE, value);
    long below = Floats.value(Short.SIZE, half) > value ? half - 1 : half;
    long bits = Double.isNaN(value) ? HALF_INFINITY | HALF_INFINITY >> 1 : value > 0 ? below : 0;
    return bits >> (UNSIGNED_HALF_BITS - width);
  }

  private long withSharedExponent(int[] channels, int i) {
    double most = Math.scalb(largest(0), (int) largest(ALPHA) - SHARED_EXPONENT_BIAS - widths[0]);
    double[] colours = new double[ALPHA];
    Arrays.setAll(
        colours,
        c ->
            Float.intBitsToFloat(channels[c]) > 0
                ? Math.min(Float.intBitsToFloat(channels[c]), most)
                : 0);
    double brightest = Arrays.stream(colours).max().orElseThrow();
    int exponent = 0;
    while (mantissa(brightest, exponent) > Bits.ones(widths[0])) {
      exponent++;
    }
    return i == ALPHA ? exponent : mantissa(colours[i], exponent);
  }

  private long mantissa(double colour, int exponent) {
    return Math.round(Math.scalb(colour, SHARED_EXPONENT_BIAS + widths[0] - exponent));
  }
}
