package dev.wavesmith.conformance.spirv;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;

/** What the specification allows one scalar of a result to be. */
interface Expected {
  /** The specification leaves the value open. */
  Expected ANYTHING = (type, found) -> true;

  boolean admits(Shape type, long found);

  /** The low bits of a number. */
  record LowBits(long bits) implements Expected {
    @Override
    public boolean admits(Shape type, long found) {
      return found == (bits & Bits.ones(type.width()));
    }

    @Override
    public String toString() {
      return Long.toHexString(bits);
    }
  }

  /** One float, with the sign of its zero if that counts; one NaN is as good as another. */
  record Real(double value, boolean signOfZeroCounts) implements Expected {
    @Override
    public boolean admits(Shape type, long found) {
      double ours = Floats.value(type.width(), found);
      return Double.compare(ours, value) == 0 || (!signOfZeroCounts && ours == value);
    }

    @Override
    public String toString() {
      return Double.toHexString(value);
    }
  }

  record Both(Expected first, Expected second) implements Expected {
    @Override
    public boolean admits(Shape type, long found) {
      return first.admits(type, found) && second.admits(type, found);
    }
  }

  static Expected bits(long bits) {
    return new LowBits(bits);
  }

  static Expected truth(boolean truth) {
    return bits(truth ? 1 : 0);
  }

  static Expected exactly(double value) {
    return new Real(value, true);
  }

  static Expected equalTo(double value) {
    return new Real(value, false);
  }
}
