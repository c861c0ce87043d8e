package dev.wavesmith.core.assembly;

import dev.wavesmith.core.meaning.Bits;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Which constants LLVM's assembler writes as an operand code, and which as a literal. */
final class Constants {
  static final int NONE = -1;

  final int literalCode;
  private final int zero;
  private final int largest;
  private final int minusOne;
  private final int least;
  private final int[] floatCodes;
  private final double[] floats;

  /** By type, then as the codes. */
  private final long[][] floatBits;

  /** {@code inlineFloats} has the bits of a double for each code. */
  Constants(Map<String, Long> table, Map<String, Long> inlineFloats) {
    literalCode = entry(table, "literal_code");
    zero = entry(table, "zero_code");
    largest = entry(table, "largest");
    minusOne = entry(table, "minus_one_code");
    least = entry(table, "least");
    floatCodes = inlineFloats.keySet().stream().mapToInt(Integer::parseInt).toArray();
    floats = inlineFloats.values().stream().mapToDouble(Double::longBitsToDouble).toArray();
    floatBits =
        Arrays.stream(ConstantType.values())
            .map(type -> Arrays.stream(floats).mapToLong(type::inlineBits).toArray())
            .toArray(long[][]::new);
  }

  private static int entry(Map<String, Long> table, String key) {
    return Objects.requireNonNull(table.get(key), key).intValue();
  }

  /** Whether a number has so many bits, with or without a sign. */
  static boolean fits(long value, int width) {
    return value == Bits.signExtend(value, width) || value == (value & Bits.ones(width));
  }

  /** The code for a constant that is written as an integer, or NONE. */
  @SuppressWarnings("EnumOrdinal")
  int code(ConstantType type, long value) {
    long signed = Bits.signExtend(value, type == ConstantType.B16 ? 32 : type.width);
    if (signed >= least && signed <= largest) {
      return (int) (signed >= 0 ? zero + signed : minusOne - 1 - signed);
    }
    long bits = type == ConstantType.F64 && fits(value, 32) ? value << 32 : value;
    bits &= Bits.ones(Math.max(type.width, type.floatWidth));
    long[] candidates = floatBits[type.ordinal()];
    for (int i = 0; i < candidates.length; i++) {
      if (candidates[i] == bits) {
        return floatCodes[i];
      }
    }
    return NONE;
  }

  /** The code for a constant that is written as a float, or NONE. */
  int code(ConstantType type, double value) {
    long bits = type.bits(value);
    for (int i = 0; i < floats.length; i++) {
      if (type.bits(floats[i]) == bits || type.inlineBits(floats[i]) == bits) {
        return floatCodes[i];
      }
    }
    return bits >= 0 && bits <= largest ? zero + (int) bits : NONE;
  }

  /** The bits that a code gives an operand, if it names a constant. An integer has 64. */
  @SuppressWarnings("EnumOrdinal")
  OptionalLong bits(ConstantType type, int code) {
    for (int i = 0; i < floatCodes.length; i++) {
      if (floatCodes[i] == code) {
        return OptionalLong.of(floatBits[type.ordinal()][i]);
      }
    }
    String integer = text(type, code);
    return integer == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(integer));
  }

  /** The constant that a code names, if any. */
  @Nullable String text(ConstantType type, int code) {
    if (code >= zero && code <= zero + largest) {
      return Integer.toString(code - zero);
    } else if (code >= minusOne && code < minusOne - least) {
      return Integer.toString(minusOne - 1 - code);
    }
    for (int i = 0; i < floats.length; i++) {
      if (floatCodes[i] == code) {
        return Double.toString(type.inlineValue(floats[i]));
      }
    }
    return null;
  }
}
