package dev.wavesmith.conformance.piglit;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.launch.KernelArgument;
import dev.wavesmith.emulator.memory.Junk;
import dev.wavesmith.emulator.memory.Region;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An {@code arg_in} or {@code arg_out} line. A tolerance in ulps counts steps between floats. */
final class Values {
  private static final Pattern LINE =
      Pattern.compile(
          "(\\d+)\\s+(buffer\\s+)?u?([a-z]+)(\\d*)(?:\\[(\\d+)])?\\s+(?:repeat\\s+)?(.*?)"
              + "(?:\\s+tolerance\\s+(\\S+)(\\s+ulp)?)?");
  private static final Map<String, Integer> WIDTHS =
      Map.of("char", 8, "short", 16, "int", 32, "long", 64, "half", 16, "float", 32, "double", 64);

  /** Some cases reach a little beyond their buffers, which a runtime's allocation forgives. */
  private static final int SLACK = 64;

  final int index;
  private final boolean isBuffer;
  private final boolean isFloat;
  private final int width;
  private final int components;
  private final int count;
  private final List<String> texts;
  private final double tolerance;
  private final boolean countsUlps;

  Values(String line) {
    Matcher parts = LINE.matcher(line);
    if (!parts.matches() || !WIDTHS.containsKey(parts.group(3))) {
      throw new IllegalArgumentException("cannot read the argument " + line);
    }
    index = Integer.parseInt(parts.group(1));
    isBuffer = parts.group(2) != null;
    isFloat = List.of("half", "float", "double").contains(parts.group(3));
    width = WIDTHS.get(parts.group(3));
    components = parts.group(4).isEmpty() ? 1 : Integer.parseInt(parts.group(4));
    count = components * (parts.group(5) == null ? 1 : Integer.parseInt(parts.group(5)));
    texts = List.of(parts.group(6).toLowerCase(Locale.ROOT).split("\\s+"));
    tolerance = parts.group(7) == null ? 0 : Double.parseDouble(parts.group(7));
    countsUlps = parts.group(8) != null;
  }

  /** A buffer without values is local memory. */
  KernelArgument asInput() {
    if (texts.equals(List.of("null"))) {
      return new KernelArgument.Local(offset(count));
    }
    Region region =
        Region.writable("an argument", new byte[offset(count) + (isBuffer ? SLACK : 0)]);
    new Junk().fill(region.bytes());
    for (int i = 0; i < count; i++) {
      region.store(offset(i), width / Byte.SIZE, bits(i));
    }
    return isBuffer ? KernelArgument.buffer(region.bytes()) : KernelArgument.value(region.bytes());
  }

  /** It starts with junk, so that a value that is never written is wrong. */
  KernelArgument asOutput() {
    byte[] bytes = new byte[offset(count) + SLACK];
    new Junk().fill(bytes);
    return KernelArgument.buffer(bytes);
  }

  Optional<String> mismatch(Memory memory) {
    Region region = Region.readOnly("a result", memory.bytes());
    for (int i = 0; i < count; i++) {
      long actual = region.load(offset(i), width / Byte.SIZE);
      if (!(isFloat ? isCloseFloat(actual, bits(i)) : isCloseInteger(actual, bits(i)))) {
        return Optional.of(
            "value %d of argument %d is %s, not %s"
                .formatted(
                    i,
                    index,
                    isFloat ? Floats.value(width, actual) : "0x" + Long.toHexString(actual),
                    texts.get(i % texts.size())));
      }
    }
    return Optional.empty();
  }

  private boolean isCloseInteger(long actual, long expected) {
    return actual == expected
        || Math.abs((double) Bits.signExtend(actual - expected, width)) <= tolerance;
  }

  private boolean isCloseFloat(long actualBits, long expectedBits) {
    double actual = Floats.value(width, actualBits);
    double expected = Floats.value(width, expectedBits);
    if (!Double.isFinite(actual) || !Double.isFinite(expected)) {
      return Double.compare(actual, expected) == 0;
    }
    return countsUlps
        ? Math.abs(rank(actualBits) - rank(expectedBits)) <= tolerance
        : Math.abs(actual - expected) <= tolerance;
  }

  /** A float's place among all of its width; both zeros have 0. */
  private long rank(long bits) {
    long size = bits & Bits.ones(width - 1);
    return size == bits ? size : -size;
  }

  /** A vector of three takes the room of four. */
  private int offset(int item) {
    return (components == 3 ? item / 3 * 4 + item % 3 : item) * width / Byte.SIZE;
  }

  private long bits(int item) {
    String text = texts.get(item % texts.size());
    if (isFloat) {
      String number = text.replaceFirst("inf(inity)?", "Infinity").replace("nan", "NaN");
      boolean lacksExponent = text.contains("0x") && !text.contains("p");
      long sign = text.startsWith("-") ? 1L << (width - 1) : 0;
      return sign
          | Floats.nearest(width, Double.parseDouble(lacksExponent ? number + "p0" : number));
    }
    String digits = text.replace("0x", "");
    return new BigInteger(digits, digits.equals(text) ? 10 : 16).longValue() & Bits.ones(width);
  }
}
