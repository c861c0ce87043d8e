package dev.wavesmith.emulator.amber;

import dev.wavesmith.emulator.job.Scalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** {@code EXPECT buffer IDX ...}: numbers at a byte offset, and the colours of a rectangle. */
final class ValueExpectations {
  private static final Tolerance TEXEL_TOLERANCE = new Tolerance(0.002, false);
  private static final List<String> COMPARATORS = List.of("EQ", "NE", "LT", "LE", "GT", "GE");

  private ValueExpectations() {}

  /** Reads from after {@code IDX}, and gives the check. */
  static Runnable parse(Tokens tokens, ScriptBuffer buffer) {
    int x = tokens.count("an offset");
    return tokens.peek().matches("\\d.*") ? colours(tokens, buffer, x) : numbers(tokens, buffer, x);
  }

  private static Runnable numbers(Tokens tokens, ScriptBuffer buffer, int offset) {
    List<Tolerance> tolerances = Tolerance.parse(tokens);
    if (!(tolerances.isEmpty() ? COMPARATORS : List.of("EQ")).contains(tokens.peek())) {
      throw tokens.expected(
          tolerances.isEmpty() ? "one of " + String.join(", ", COMPARATORS) : "EQ");
    }
    String comparator = tokens.word("a comparator");
    List<Runnable> checks = new ArrayList<>();
    int first = indexAt(buffer, offset);
    do {
      int index = first + checks.size();
      if (index >= buffer.values()) {
        throw new ScriptFailure("the expected values go past the end of '" + buffer.name() + "'");
      }
      String word = tokens.word("a value");
      Scalar type = buffer.type(index);
      // Amber measures a half's distance from the float that is written.
      Scalar compared = type == Scalar.FLOAT16 && !tolerances.isEmpty() ? Scalar.FLOAT32 : type;
      long expected =
          type.isFloat() ? compared.encode(Literals.real(word)) : Literals.bits(word, type);
      Tolerance tolerance =
          Tolerance.ofComponent(
              tolerances,
              index % buffer.layout().slots().size(),
              type.isFloat() ? Tolerance.DEFAULT : new Tolerance(0, false));
      checks.add(
          () -> {
            long actual =
                compared == type ? buffer.bits(index) : compared.encode(buffer.value(index));
            if (!holds(comparator, compared, actual, expected, tolerance)) {
              throw new ScriptFailure(
                  buffer.describe(index)
                      + ", expected "
                      + (comparator.equals("EQ") ? "" : comparator + " ")
                      + word);
            }
          });
    } while (tokens.hasWord());
    return () -> checks.forEach(Runnable::run);
  }

  private static int indexAt(ScriptBuffer buffer, int offset) {
    Layout layout = buffer.layout();
    for (int i = 0; i < layout.slots().size(); i++) {
      if (layout.slots().get(i).offset() == offset % layout.stride()
          && offset < buffer.memory().size()) {
        return offset / layout.stride() * layout.slots().size() + i;
      }
    }
    throw new ScriptFailure("no value of '" + buffer.name() + "' starts at byte " + offset);
  }

  private static boolean holds(
      String comparator, Scalar type, long actual, long expected, Tolerance tolerance) {
    double reference = type.decode(expected);
    // The difference of two integers is taken exactly, as doubles cannot tell all 64-bit ones
    // apart.
    double difference =
        type.isFloat()
            ? type.decode(actual) - reference
            : type.integer(actual).subtract(type.integer(expected)).doubleValue();
    boolean equal =
        type.isFloat()
            ? tolerance.allows(type.decode(actual), reference)
            : tolerance.allowsDifference(difference, reference);
    boolean same = actual == expected && !Double.isNaN(reference);
    return switch (comparator) {
      case "EQ" -> equal;
      case "NE" -> !equal;
      case "LT" -> difference < 0;
      case "GT" -> difference > 0;
      case "LE" -> difference <= 0 || same;
      default -> difference >= 0 || same;
    };
  }

  private static Runnable colours(Tokens tokens, ScriptBuffer image, int left) {
    int top = tokens.count("a row");
    int width = tokens.countAfter("SIZE");
    int height = tokens.count("a height");
    if (!tokens.peek().matches("EQ_RGBA?")) {
      throw tokens.expected("EQ_RGB or EQ_RGBA");
    }
    String channels = tokens.word("a comparator").substring("EQ_".length());
    double[] expected = new double[channels.length()];
    Arrays.setAll(expected, i -> Literals.bits(tokens.word("a colour"), Scalar.UINT8) / 255.0);
    List<Tolerance> tolerances = Tolerance.parse(tokens);

    int pitch = image.shape().width();
    if (width == 0
        || height == 0
        || left > pitch - width
        || top > image.shape().height() - height) {
      throw new ScriptFailure("the rectangle is empty or reaches outside '" + image.name() + "'");
    }
    Colours colours = new Colours(image);
    String order = colours.names();
    return () -> {
      for (int texel = 0; texel < width * height; texel++) {
        int x = left + texel % width;
        int y = top + texel / width;
        for (int component = 0; component < order.length(); component++) {
          int channel = channels.indexOf(order.charAt(component));
          double actual = colours.of(y * pitch + x, component);
          if (channel >= 0
              && !Tolerance.ofComponent(tolerances, channel, TEXEL_TOLERANCE)
                  .allows(actual, expected[channel])) {
            throw new ScriptFailure(
                String.format(
                    Locale.ROOT,
                    "%s at (%d, %d) has %c = %.1f, expected %.0f",
                    image.name(),
                    x,
                    y,
                    order.charAt(component),
                    255 * actual,
                    255 * expected[channel]));
          }
        }
      }
    };
  }
}
