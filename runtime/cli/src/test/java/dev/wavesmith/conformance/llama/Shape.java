package dev.wavesmith.conformance.llama;

import java.util.List;

/** The extents of a tensor, the fastest first, and the push constants that describe it. */
record Shape(int n0, int n1, int n2, int n3) {
  int count() {
    return n0 * n1 * n2 * n3;
  }

  int rows() {
    return n1 * n2 * n3;
  }

  List<Integer> extents() {
    return List.of(n0, n1, n2, n3);
  }

  /** From one row, plane and sample to the next, in elements. */
  List<Integer> rowStrides() {
    return List.of(n0, n0 * n1, n0 * n1 * n2);
  }

  /** The extents, then the strides in blocks. */
  List<?> packed(Format format) {
    return List.of(extents(), 1, new Shape(n0 / format.blockElements, n1, n2, n3).rowStrides());
  }

  List<?> packed() {
    return packed(Format.F32);
  }

  /** For splitting an index into coordinates. */
  List<?> divisors() {
    return List.of(divisor(n0 * n1 * n2), divisor(n0 * n1), divisor(n0));
  }

  /** The multiplier and shift with which {@code (mulhi(n, multiplier) + n) >> shift} is n / d. */
  static List<Integer> divisor(int d) {
    int shift = Integer.SIZE - Integer.numberOfLeadingZeros(d - 1);
    return List.of((int) ((((1L << shift) - d) << 32) / d + 1), shift);
  }
}
