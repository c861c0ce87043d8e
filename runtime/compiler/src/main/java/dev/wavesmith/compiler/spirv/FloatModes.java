package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Rounding;

/** How the entry point rounds, and whether it flushes denormals, at each width of float. */
final class FloatModes {
  private final NirBuilder b;
  private final Values values;

  // Sets of widths; a width is a power of two, so it is its own bit.
  private int towardZero;
  private int flushing;

  FloatModes(NirBuilder b, Values values) {
    this.b = b;
    this.values = values;
  }

  void reset() {
    towardZero = 0;
    flushing = 0;
  }

  void roundTowardZero(int width) {
    towardZero |= width;
  }

  void flushDenormals(int width) {
    flushing |= width;
  }

  boolean roundsAnyTowardZero() {
    return towardZero != 0;
  }

  boolean roundsTowardZero(int width) {
    return (towardZero & width) != 0;
  }

  boolean flushesAny() {
    return flushing != 0;
  }

  /** A member of {@link Rounding}. */
  int rounding(int width) {
    return roundsTowardZero(width) ? Rounding.TOWARD_ZERO : Rounding.NEAREST_EVEN;
  }

  int sum(int left, int right) {
    return b.roundedSum(left, right, rounding(b.nir().width(left)));
  }

  int difference(int left, int right) {
    return b.roundedDifference(left, right, rounding(b.nir().width(left)));
  }

  int product(int left, int right) {
    return b.roundedProduct(left, right, rounding(b.nir().width(left)));
  }

  /** A float as arithmetic takes it or gives it. */
  int flushed(int value) {
    return (flushing & b.nir().width(value)) == 0 ? value : b.withoutDenormal(value);
  }

  /** The same for the scalars from {@code first} on; it may push them, and says where they are. */
  int flushed(int first, Type type) {
    if ((flushing & type.width) == 0) {
      return first;
    }
    int copies = values.top();
    for (int i = 0; i < type.scalars; i++) {
      values.push(b.withoutDenormal(values.at(first + i)));
    }
    return copies;
  }

  /** The result of the current instruction is the floats that were pushed last. */
  void defineResult(Type type) {
    values.defineResult(type, flushed(values.top() - type.scalars, type));
  }
}
