package dev.wavesmith.core.machine;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** The constants that an operand field can name without a literal. */
public final class InlineConstants {
  /** No code names the constant. */
  public static final int NONE = -1;

  private static final String TABLE = "constants";

  private final int zero;
  private final int largest;
  private final int minusOne;
  private final int least;
  private final int literal;
  private final int[] floatCodes;

  /** By width / 32, then as the codes. */
  private final long[][] floatBits = new long[3][];

  public InlineConstants(Hardware hardware) {
    zero = hardware.entry(TABLE, "zero_code");
    largest = hardware.entry(TABLE, "largest");
    minusOne = hardware.entry(TABLE, "minus_one_code");
    least = hardware.entry(TABLE, "least");
    literal = hardware.entry(TABLE, "literal_code");
    Map<Integer, Double> floats = new TreeMap<>(hardware.inlineFloats());
    floatCodes = new int[floats.size()];
    for (int width = 16; width <= 64; width *= 2) {
      floatBits[width / 32] = new long[floatCodes.length];
      int i = 0;
      for (Map.Entry<Integer, Double> entry : floats.entrySet()) {
        floatCodes[i] = entry.getKey();
        floatBits[width / 32][i++] = Floats.nearest(width, entry.getValue());
      }
    }
  }

  /** The code that says that a 32-bit literal follows the instruction. */
  public int literalCode() {
    return literal;
  }

  /** The code of a constant for an operand of an instruction, or NONE. */
  public int code(InstructionInfo instruction, int operand, long bits) {
    int width = instruction.width(operand);
    long signed = Bits.signExtend(bits, width);
    if (signed >= least && signed <= largest) {
      return (int) (signed >= 0 ? zero + signed : minusOne - 1 - signed);
    }
    // What a float code gives a 16-bit integer operand differs between processors.
    if (width > 16 || instruction.has(operand, InstructionInfo.FLOAT)) {
      long[] candidates = floatBits[width / 32];
      for (int i = 0; i < candidates.length; i++) {
        if (candidates[i] == (bits & Bits.ones(width))) {
          return floatCodes[i];
        }
      }
    }
    return NONE;
  }

  /** The bits that a code gives an operand of 16, 32 or 64 bits, if it names a constant. */
  public OptionalLong bits(int code, int width) {
    if (code >= zero && code <= zero + largest) {
      return OptionalLong.of((long) code - zero);
    } else if (code >= minusOne && code < minusOne - least) {
      return OptionalLong.of((minusOne - 1L - code) & Bits.ones(width));
    }
    for (int i = 0; i < floatCodes.length; i++) {
      if (floatCodes[i] == code) {
        return OptionalLong.of(floatBits[width / 32][i]);
      }
    }
    return OptionalLong.empty();
  }
}
