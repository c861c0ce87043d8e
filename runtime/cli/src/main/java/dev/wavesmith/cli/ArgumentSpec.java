package dev.wavesmith.cli;

import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.emulator.launch.KernelArgument;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One {@code --arg} of the command {@code run}.
 *
 * @param known null if the argument comes from the input file
 * @param isValue whether that file holds the argument itself, and not what it points to
 */
record ArgumentSpec(
    @Nullable KernelArgument known, @Nullable Path input, boolean isValue, @Nullable Path output) {
  static final String FORMS =
      "in:FILE, out:BYTES:FILE, inout:FILE:FILE, local:BYTES, value:FILE, or numbers such as"
          + " u32:7, i8:-1 and f32:1.5,2.5";

  private static final int MAX_BYTES = 1 << 28;
  private static final Pattern NUMBER_TYPE = Pattern.compile("[iu]8|[iuf](16|32|64)");
  private static final Pattern FLOAT =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");

  /** Throws {@link IllegalArgumentException} with the reason. */
  static ArgumentSpec parse(String spec) {
    String[] parts = spec.split(":", 2);
    String kind = parts[0];
    String rest = parts.length == 2 ? parts[1] : "";
    String[] pair = rest.split(":", 2);
    boolean isPair = pair.length == 2 && !pair[0].isEmpty() && !pair[1].isEmpty();
    if ((kind.equals("in") || kind.equals("value")) && !rest.isEmpty()) {
      return new ArgumentSpec(null, Path.of(rest), kind.equals("value"), null);
    } else if (kind.equals("inout") && isPair) {
      return new ArgumentSpec(null, Path.of(pair[0]), false, Path.of(pair[1]));
    } else if (kind.equals("out") && isPair) {
      KernelArgument zeros = KernelArgument.buffer(new byte[size(pair[0])]);
      return new ArgumentSpec(zeros, null, false, Path.of(pair[1]));
    } else if (kind.equals("local")) {
      return new ArgumentSpec(new KernelArgument.Local(size(rest)), null, false, null);
    } else if (NUMBER_TYPE.matcher(kind).matches()) {
      return new ArgumentSpec(KernelArgument.value(numbers(kind, rest)), null, true, null);
    }
    throw new IllegalArgumentException("expected " + FORMS);
  }

  KernelArgument load() throws IOException {
    if (known != null) {
      return known;
    }
    byte[] bytes = InputFile.read(Objects.requireNonNull(input));
    return isValue ? KernelArgument.value(bytes) : KernelArgument.buffer(bytes);
  }

  private static int size(String text) {
    if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) > MAX_BYTES) {
      throw new IllegalArgumentException("'" + text + "' is no size from 0 to " + MAX_BYTES);
    }
    return Integer.parseInt(text);
  }

  private static byte[] numbers(String type, String list) {
    int width = Integer.parseInt(type.substring(1));
    int size = width / Byte.SIZE;
    String[] texts = list.split(",", -1);
    byte[] bytes = new byte[texts.length * size];
    for (int i = 0; i < texts.length; i++) {
      long bits =
          type.charAt(0) == 'f' ? floatBits(texts[i], width) : integer(texts[i], type, width);
      for (int at = 0; at < size; at++) {
        bytes[i * size + at] = (byte) (bits >> (at * Byte.SIZE));
      }
    }
    return bytes;
  }

  private static long floatBits(String text, int width) {
    String number = text.replace("inf", "Infinity").replace("nan", "NaN");
    if (!text.matches("-?(inf|nan)") && !FLOAT.matcher(text).matches()) {
      throw new IllegalArgumentException("'" + text + "' is no float");
    }
    // Going through a double would round twice.
    return width == Float.SIZE
        ? Float.floatToIntBits(Float.parseFloat(number))
        : Floats.nearest(width, Double.parseDouble(number));
  }

  private static long integer(String text, String type, int width) {
    BigInteger value =
        text.matches("0x[0-9a-fA-F]+")
            ? new BigInteger(text.substring(2), 16)
            : text.matches("-?[0-9]+") ? new BigInteger(text) : null;
    if (value == null
        || (type.charAt(0) == 'u'
            ? value.signum() < 0 || value.bitLength() > width
            : value.bitLength() >= width)) {
      throw new IllegalArgumentException("'" + text + "' is no " + type);
    }
    return value.longValue();
  }
}
