package dev.wavesmith.core.meaning;

/** The bit-vector primitives of meanings. A value is a long whose unused high bits are zero. */
public final class Bits {
  private Bits() {}

  /** The low {@code count} bits set; all of them from 64 on. */
  public static long ones(int count) {
    return count >= 64 ? -1L : (1L << count) - 1;
  }

  public static long signExtend(long value, int width) {
    return value << (64 - width) >> (64 - width);
  }

  public static long shiftLeft(long value, long count) {
    return count >>> 6 == 0 ? value << count : 0;
  }

  public static long shiftRight(long value, long count) {
    return count >>> 6 == 0 ? value >>> count : 0;
  }

  /** Shifts a value that is already sign-extended. */
  public static long shiftRightSigned(long value, long count) {
    return value >> (count >>> 6 == 0 ? count : 63);
  }

  /** All ones for a zero divisor, as in SMT-LIB. */
  public static long divide(long a, long b) {
    return b == 0 ? -1 : Long.divideUnsigned(a, b);
  }

  /** The dividend for a zero divisor, as in SMT-LIB. */
  public static long remainder(long a, long b) {
    return b == 0 ? a : Long.remainderUnsigned(a, b);
  }
}
