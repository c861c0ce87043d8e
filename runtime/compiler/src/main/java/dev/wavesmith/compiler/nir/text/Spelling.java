package dev.wavesmith.compiler.nir.text;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.nir.OpTable;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How names and constants are written, in both directions. */
final class Spelling {
  private static final Pattern INTEGER = Pattern.compile("-?[0-9]{1,20}|0x[0-9a-fA-F]{1,16}");
  private static final Pattern FLOAT = Pattern.compile("-?[0-9]++\\.[0-9]++([eE][+-]?[0-9]++)?");
  private static final int LARGEST_DECIMAL = 4096;

  private Spelling() {}

  static String of(Enum<?> member) {
    return member.name().toLowerCase(Locale.ROOT);
  }

  static String of(OpTable.Info operation) {
    return of(operation.name(), operation.generics());
  }

  static String of(String operation, List<Integer> widths) {
    return widths.isEmpty()
        ? operation
        : widths.stream()
            .map(String::valueOf)
            .collect(Collectors.joining(", ", operation + "<", ">"));
  }

  /** A constant is only bits, so the form is a guess at what reads best. */
  static String ofConstant(int width, long bits, boolean mayBeFloat) {
    if (width == 1) {
      return String.valueOf(bits != 0);
    }
    if (width >= 32
        && width <= 64
        && Math.abs((double) Bits.signExtend(bits, width)) <= LARGEST_DECIMAL) {
      return String.valueOf(Bits.signExtend(bits, width));
    }
    if (mayBeFloat && width == 32 && Float.isFinite(Float.intBitsToFloat((int) bits))) {
      return String.valueOf(Float.intBitsToFloat((int) bits));
    }
    if (mayBeFloat && width == 64 && Double.isFinite(Double.longBitsToDouble(bits))) {
      return String.valueOf(Double.longBitsToDouble(bits));
    }
    return bits >= 0 && bits <= LARGEST_DECIMAL
        ? String.valueOf(bits)
        : "0x" + Long.toHexString(bits);
  }

  /** Null unless the text is a constant that fits the width. */
  static @Nullable Long bitsOf(String text, int width) {
    if (width == 1) {
      return text.equals("true") ? Long.valueOf(1) : text.equals("false") ? Long.valueOf(0) : null;
    }
    if (width == 32 && FLOAT.matcher(text).matches()) {
      return Integer.toUnsignedLong(Float.floatToIntBits(Float.parseFloat(text)));
    }
    if (width == 64 && FLOAT.matcher(text).matches()) {
      return Double.doubleToLongBits(Double.parseDouble(text));
    }
    if (width > 64 || !INTEGER.matcher(text).matches()) {
      return null;
    }
    BigInteger number =
        text.startsWith("0x") ? new BigInteger(text.substring(2), 16) : new BigInteger(text);
    return number.bitLength() + (number.signum() < 0 ? 1 : 0) <= width ? number.longValue() : null;
  }
}
