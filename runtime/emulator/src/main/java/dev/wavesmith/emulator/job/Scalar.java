package dev.wavesmith.emulator.job;

import java.math.BigInteger;

/** The type of one number in a {@link Memory}. Values travel as their bits, zero-extended. */
public enum Scalar {
  INT8(1),
  INT16(2),
  INT32(4),
  INT64(8),
  UINT8(1),
  UINT16(2),
  UINT32(4),
  UINT64(8),
  FLOAT16(2),
  FLOAT32(4),
  FLOAT64(8);

  private static final int HALF_MIN_EXPONENT = -14;
  private static final int HALF_FRACTION_BITS = 10;
  private static final int HALF_INFINITY = 0x7c00;
  private static final int HALF_NAN = 0x7e00;
  private static final int HALF_SIGN = 0x8000;

  private final int bytes;

  Scalar(int bytes) {
    this.bytes = bytes;
  }

  public int bytes() {
    return bytes;
  }

  public boolean isFloat() {
    return this == FLOAT16 || this == FLOAT32 || this == FLOAT64;
  }

  public boolean isSigned() {
    return this == INT8 || this == INT16 || this == INT32 || this == INT64;
  }

  public long read(Memory memory, int offset) {
    long bits = 0;
    for (int i = 0; i < bytes; i++) {
      bits |= (memory.bytes()[offset + i] & 0xffL) << (8 * i);
    }
    return bits;
  }

  public void write(Memory memory, int offset, long bits) {
    for (int i = 0; i < bytes; i++) {
      memory.bytes()[offset + i] = (byte) (bits >>> (8 * i));
    }
  }

  /** The bits of the nearest float; for an integer type, of the value without its fraction. */
  public long encode(double value) {
    return switch (this) {
      case FLOAT16 -> encodeHalf(value);
      case FLOAT32 -> Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
      case FLOAT64 -> Double.doubleToRawLongBits(value);
      default -> truncate((long) value);
    };
  }

  /** The value of the bits; that of a 64-bit integer is rounded. */
  public double decode(long bits) {
    return switch (this) {
      case FLOAT16 -> decodeHalf((int) bits);
      case FLOAT32 -> Float.intBitsToFloat((int) bits);
      case FLOAT64 -> Double.longBitsToDouble(bits);
      default -> integer(bits).doubleValue();
    };
  }

  /** The exact value of an integer's bits. */
  public BigInteger integer(long bits) {
    int unused = Long.SIZE - 8 * bytes;
    return isSigned()
        ? BigInteger.valueOf((bits << unused) >> unused)
        : new BigInteger(Long.toUnsignedString(bits));
  }

  /** The low bits that fit the type. */
  public long truncate(long bits) {
    return bits & (-1L >>> (Long.SIZE - 8 * bytes));
  }

  public String format(long bits) {
    if (!isFloat()) {
      return integer(bits).toString();
    }
    return this == FLOAT64 ? Double.toString(decode(bits)) : Float.toString((float) decode(bits));
  }

  private static long encodeHalf(double value) {
    if (Double.isNaN(value)) {
      return HALF_NAN;
    }
    int exponent = Math.min(Math.max(Math.getExponent(value), HALF_MIN_EXPONENT), 16);
    // The significand's leading one, and a carry out of the rounding, land in the exponent field.
    double significand = Math.rint(Math.scalb(Math.abs(value), HALF_FRACTION_BITS - exponent));
    double magnitude = ((exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) + significand;
    return (Math.copySign(1, value) < 0 ? HALF_SIGN : 0)
        | (long) Math.min(magnitude, HALF_INFINITY);
  }

  private static double decodeHalf(int bits) {
    int magnitude = bits & (HALF_SIGN - 1);
    int scale = Math.max((magnitude >> HALF_FRACTION_BITS) - 1, 0);
    double value =
        magnitude >= HALF_INFINITY
            ? (magnitude == HALF_INFINITY ? Double.POSITIVE_INFINITY : Double.NaN)
            : Math.scalb(
                (double) (magnitude - (scale << HALF_FRACTION_BITS)),
                scale + HALF_MIN_EXPONENT - HALF_FRACTION_BITS);
    return (bits & HALF_SIGN) == 0 ? value : -value;
  }
}
