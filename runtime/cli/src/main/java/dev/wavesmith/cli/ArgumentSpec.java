package dev.wavesmith.cli;

import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.launch.KernelArgument;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One {@code --arg} of the command {@code run}.
 *
 * @param input null if the argument's bytes start as {@code zeros} zeros
 * @param maker makes the argument from those bytes, which the kernel may then change
 */
record ArgumentSpec(
    @Nullable Path input,
    int zeros,
    Function<Memory, KernelArgument> maker,
    @Nullable Path output) {
  private static final String FORMS =
      "in:FILE, out:BYTES:FILE, inout:FILE:FILE, local:BYTES, value:FILE, image:IMAGE:[FILE][:FILE], sampler:STATE, or numbers such as"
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
    if (kind.equals("in") && !rest.isEmpty()) {
      return new ArgumentSpec(Path.of(rest), 0, KernelArgument.Buffer::new, null);
    } else if (kind.equals("value") && !rest.isEmpty()) {
      return new ArgumentSpec(Path.of(rest), 0, KernelArgument.Value::new, null);
    } else if (kind.equals("inout") && isPair) {
      return new ArgumentSpec(Path.of(pair[0]), 0, KernelArgument.Buffer::new, Path.of(pair[1]));
    } else if (kind.equals("out") && isPair) {
      return new ArgumentSpec(null, size(pair[0]), KernelArgument.Buffer::new, Path.of(pair[1]));
    } else if (kind.equals("image") && isPair) {
      return image(new ImageSpec(pair[0]), pair[1].split(":", 2));
    } else if (kind.equals("sampler")) {
      return known(ImageSpec.sampler(rest));
    } else if (kind.equals("local")) {
      return known(new KernelArgument.Local(size(rest)));
    } else if (NUMBER_TYPE.matcher(kind).matches()) {
      return known(KernelArgument.value(numbers(kind, rest)));
    }
    throw new IllegalArgumentException("expected " + FORMS);
  }

  private static ArgumentSpec known(KernelArgument argument) {
    return new ArgumentSpec(null, 0, none -> argument, null);
  }

  private static ArgumentSpec image(ImageSpec image, String[] files) {
    if (image.bytes() > MAX_BYTES) {
      throw new IllegalArgumentException("the image has more than " + MAX_BYTES + " bytes");
    }
    Path output = files.length == 2 && !files[1].isEmpty() ? Path.of(files[1]) : null;
    return new ArgumentSpec(
        files[0].isEmpty() ? null : Path.of(files[0]), (int) image.bytes(), image::holding, output);
  }

  Memory load(Streams streams) throws IOException {
    return new Memory(input == null ? new byte[zeros] : streams.read(input));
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
