package dev.wavesmith.conformance.random;

/**
 * Anything that holds a value: a local, a member, a built-in, an array or a part of a buffer.
 *
 * @param access how to name it; in an array, {@code #} stands for the index
 * @param elements 0 unless it is an array
 */
record Variable(String access, Type type, Spread spread, boolean writable, int elements) {
  static Variable constant(String access, Type type, Spread spread) {
    return new Variable(access, type, spread, false, 0);
  }

  static Variable mutable(String access, Type type, Spread spread) {
    return new Variable(access, type, spread, true, 0);
  }

  Variable array(int length) {
    return new Variable(access, type, spread, writable, length);
  }

  String at(String index) {
    return access.replace("#", index);
  }
}
