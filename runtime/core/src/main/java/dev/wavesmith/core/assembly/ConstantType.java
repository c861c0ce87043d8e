package dev.wavesmith.core.assembly;

import dev.wavesmith.core.meaning.Floats;

/** How an operand reads a constant. */
enum ConstantType {
  /** Its inline floats are those of 32 bits. */
  B16(16, 32),
  F16(16, 16),
  BF16(16, 16),
  /** A float is written for the low half. */
  F16X2(32, 16),
  BF16X2(32, 16),
  /** An inline float fills both halves. */
  F16_SPLAT(32, 16),
  B32(32, 32),
  B64(64, 64),
  /** A literal is its high half. */
  F64(64, 64);

  final int width;
  final int floatWidth;

  ConstantType(int width, int floatWidth) {
    this.width = width;
    this.floatWidth = floatWidth;
  }

  private boolean isBrainFloat() {
    return this == BF16 || this == BF16X2;
  }

  /** The bits of a float that is written for such an operand. */
  long bits(double value) {
    if (!isBrainFloat()) {
      return Floats.nearest(floatWidth, value);
    }
    long single = Floats.nearest(32, value);
    return (single + 0x7fff + (single >>> 16 & 1)) >>> 16;
  }

  /** The bits that an inline float gives. The processor cuts it off to make a bfloat16. */
  long inlineBits(double value) {
    if (this == F16_SPLAT) {
      return bits(value) << floatWidth | bits(value);
    }
    return isBrainFloat() ? Floats.nearest(32, value) >>> 16 : bits(value);
  }

  /** The float to write for an inline one, which must not round to other bits. */
  double inlineValue(double value) {
    return isBrainFloat() ? Floats.value(32, inlineBits(value) << 16) : value;
  }

  /** Whether a float is too large or too small for such an operand. */
  boolean cannotHold(double value) {
    int checked = isBrainFloat() ? 32 : floatWidth;
    double kept = Floats.value(checked, Floats.nearest(checked, value));
    return Double.isInfinite(kept) || (kept == 0 && value != 0);
  }
}
