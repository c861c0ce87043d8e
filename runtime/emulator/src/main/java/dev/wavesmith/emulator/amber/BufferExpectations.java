package dev.wavesmith.emulator.amber;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The forms of {@code EXPECT} that compare two buffers. */
final class BufferExpectations {
  private static final int CHANNELS = 4;
  private static final int BINS = 256;

  private BufferExpectations() {}

  /** Reads from the comparator on, and gives the check. */
  static Runnable parse(Tokens tokens, ScriptBuffer actual, Names<ScriptBuffer> buffers) {
    if (!tokens.peek().matches("(EQ|RMSE|EQ_HISTOGRAM_EMD)_BUFFER")) {
      throw tokens.expected("IDX, EQ_BUFFER, RMSE_BUFFER or EQ_HISTOGRAM_EMD_BUFFER");
    }
    String comparator = tokens.word("a comparator");
    ScriptBuffer expected = buffers.use(tokens);
    actual.requireSameTypeAndSize(expected);
    if (comparator.equals("EQ_BUFFER")) {
      return () -> requireEqual(actual, expected);
    }
    boolean histograms = !comparator.equals("RMSE_BUFFER");
    if (histograms
        && (actual.layout().slots().size() != CHANNELS || actual.layout().stride() != CHANNELS)) {
      throw new ScriptFailure(comparator + " needs four channels of 8 bits");
    }
    tokens.expect("TOLERANCE");
    double tolerance = tokens.real("a tolerance");
    return () -> {
      double distance =
          histograms ? histogramDistance(actual, expected) : rootMeanSquareError(actual, expected);
      if (!(distance <= tolerance)) {
        throw new ScriptFailure(
            actual.name()
                + " and "
                + expected.name()
                + " are "
                + distance
                + " apart, more than "
                + tolerance);
      }
    };
  }

  private static void requireEqual(ScriptBuffer actual, ScriptBuffer expected) {
    for (int i = 0; i < actual.values(); i++) {
      if (actual.bits(i) != expected.bits(i)) {
        throw new ScriptFailure(actual.describe(i) + ", but " + expected.describe(i));
      }
    }
  }

  private static double rootMeanSquareError(ScriptBuffer a, ScriptBuffer b) {
    return Math.sqrt(
        IntStream.range(0, a.values())
            .mapToDouble(i -> Math.pow(a.value(i) - b.value(i), 2))
            .average()
            .orElse(0));
  }

  /** The earth mover's distance of the channel that differs most, from 0 to 1. */
  private static double histogramDistance(ScriptBuffer a, ScriptBuffer b) {
    double worst = 0;
    for (int channel = 0; channel < CHANNELS; channel++) {
      int[] surplus = new int[BINS];
      for (int i = channel; i < a.values(); i += CHANNELS) {
        surplus[(int) a.bits(i)]++;
        surplus[(int) b.bits(i)]--;
      }
      Arrays.parallelPrefix(surplus, Integer::sum);
      double moved = IntStream.of(surplus).mapToDouble(Math::abs).sum();
      worst = Math.max(worst, moved / BINS / Math.max(a.elements(), 1));
    }
    return worst;
  }
}
