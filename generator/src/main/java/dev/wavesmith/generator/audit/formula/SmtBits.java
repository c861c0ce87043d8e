package dev.wavesmith.generator.audit.formula;

import dev.wavesmith.core.meaning.Bits;

/** Spells expressions on bit vectors in SMT-LIB. */
final class SmtBits {
  private SmtBits() {}

  static String sort(int width) {
    return "(_ BitVec " + width + ")";
  }

  static String number(int width, long bits) {
    return "(_ bv" + Long.toUnsignedString(bits & Bits.ones(width)) + " " + width + ")";
  }

  static String call(String operator, String... operands) {
    return "(" + operator + " " + String.join(" ", operands) + ")";
  }

  static String resize(String value, int from, int to, boolean isSigned) {
    if (to <= from) {
      return to == from ? value : call("(_ extract " + (to - 1) + " 0)", value);
    }
    return call("(_ " + (isSigned ? "sign" : "zero") + "_extend " + (to - from) + ")", value);
  }

  private static String bit(String value, int index) {
    return call("(_ extract " + index + " " + index + ")", value);
  }

  static String countOnes(String value, int low, int count) {
    return count == 1
        ? resize(bit(value, low), 1, Integer.SIZE, false)
        : call(
            "bvadd",
            countOnes(value, low, count / 2),
            countOnes(value, low + count / 2, count - count / 2));
  }

  static String leadingZeros(String value, int width) {
    String count = number(Integer.SIZE, width);
    for (int i = 0; i < width; i++) {
      count =
          call("ite", call("=", bit(value, i), "#b1"), number(Integer.SIZE, width - 1 - i), count);
    }
    return count;
  }

  static String reversed(String value, int width) {
    String bits = bit(value, 0);
    for (int i = 1; i < width; i++) {
      bits = call("concat", bits, bit(value, i));
    }
    return bits;
  }
}
