package dev.wavesmith.conformance.random;

/** A GLSL number, vector of numbers, or {@code bool}. */
record Type(int bits, boolean signed, int length, boolean floating) {
  static final Type BOOL = new Type(1, false, 1);
  static final Type UINT = new Type(32, false, 1);
  static final Type INT = new Type(32, true, 1);

  Type(int bits, boolean signed, int length) {
    this(bits, signed, length, false);
  }

  static Type floats(int bits) {
    return new Type(bits, true, 1, true);
  }

  boolean isBool() {
    return bits == 1;
  }

  Type scalar() {
    return withLength(1);
  }

  Type withLength(int count) {
    return new Type(bits, signed, count, floating);
  }

  /** The integer of this width and length. */
  Type withSign(boolean isSigned) {
    return new Type(bits, isSigned, length);
  }

  long largest() {
    return -1L >>> (Long.SIZE - bits + (signed ? 1 : 0));
  }

  /** The low bits of the value, in every component. */
  String literal(long value) {
    long low = value & (-1L >>> (Long.SIZE - bits));
    if (isBool()) {
      return Boolean.toString(low != 0);
    }
    String unsigned =
        (low >= 0 && low < 100 ? Long.toString(low) : "0x" + Long.toHexString(low))
            + (bits == 64 ? "ul" : "u");
    return equals(UINT) ? unsigned : this + "(" + unsigned + ")";
  }

  @Override
  public String toString() {
    if (isBool()) {
      return "bool";
    }
    if (floating) {
      return length > 1 ? "f" + bits + "vec" + length : "float" + bits + "_t";
    }
    if (length > 1) {
      return (signed ? "i" : "u") + (bits == 32 ? "" : bits) + "vec" + length;
    }
    return (signed ? "int" : "uint") + (bits == 32 ? "" : bits + "_t");
  }
}
