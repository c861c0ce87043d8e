package dev.wavesmith.emulator.amber;

import dev.wavesmith.emulator.job.Scalar;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The numbers of a script. */
final class Literals {
  private static final Pattern HEX = Pattern.compile("0[xX]\\p{XDigit}{1,32}");
  private static final Pattern INTEGER = Pattern.compile("([-+]?\\d{1,40})(\\.0*)?");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?");

  private Literals() {}

  static BigInteger integer(String word) {
    if (HEX.matcher(word).matches()) {
      return new BigInteger(word.substring(2), 16);
    }
    Matcher decimal = INTEGER.matcher(word);
    if (!decimal.matches()) {
      throw new ScriptFailure("'" + word + "' is not an integer");
    }
    return new BigInteger(decimal.group(1));
  }

  /** A hexadecimal word stands for its value, not for a float's bits. */
  static double real(String word) {
    if (HEX.matcher(word).matches()) {
      return integer(word).doubleValue();
    }
    if (DECIMAL.matcher(word).matches()) {
      return Double.parseDouble(word);
    }
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "+inf" -> Double.POSITIVE_INFINITY;
      case "-inf" -> Double.NEGATIVE_INFINITY;
      default -> throw new ScriptFailure("'" + word + "' is not a number");
    };
  }

  /** Amber makes a half by cutting a float short, and the answers in scripts count on that. */
  static long floatBits(double value, Scalar type) {
    if (type != Scalar.FLOAT16) {
      return type.encode(value);
    }
    float single = (float) value;
    long nearest = type.encode(single);
    return Math.abs(type.decode(nearest)) > Math.abs(single) ? nearest - 1 : nearest;
  }

  /** An integer may be written as signed or as unsigned, whichever its type is. */
  static long bits(String word, Scalar type) {
    if (type.isFloat()) {
      return floatBits(real(word), type);
    }
    BigInteger value = integer(word);
    int width = 8 * type.bytes();
    if (value.bitLength() > (value.signum() < 0 ? width - 1 : width)) {
      throw new ScriptFailure(word + " does not fit in " + width + " bits");
    }
    return type.truncate(value.longValue());
  }
}
