package dev.wavesmith.emulator.rules;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import java.util.SplittableRandom;

/** Kinds of edge and random values, for constants and for inputs. */
enum Numbers {
  INTEGERS,
  FLOATS,
  /** Positive and near 1, so that a rule which may round otherwise stays close. */
  TAME_FLOATS,
  /** Their sums and products do not depend on the order. */
  EXACT_FLOATS;

  private static final double[] EDGES = {
    0,
    0.5,
    1,
    1.5,
    2,
    2.5,
    4,
    255,
    65504,
    0x1p-14,
    0x1p-24,
    0x1p-126,
    0x1p-149,
    0x1p24,
    0x1p31,
    0x1p32,
    0x1p63,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };
  private static final double[] EXACT = {1, 1, -1, -1, 2, 0.5};

  long draw(SplittableRandom random, int width) {
    return Bits.ones(width)
        & switch (this) {
          case INTEGERS -> integer(random, width);
          case FLOATS -> anyFloat(random, width);
          case TAME_FLOATS ->
              Floats.nearest(
                  width,
                  Math.scalb(
                      random.nextBoolean() ? 1 : 1 + random.nextDouble(), random.nextInt(-2, 3)));
          case EXACT_FLOATS -> Floats.nearest(width, EXACT[random.nextInt(EXACT.length)]);
        };
  }

  private static long integer(SplittableRandom random, int width) {
    int bit = random.nextInt(width);
    return switch (random.nextInt(10)) {
      case 0 -> random.nextInt(4);
      case 1 -> random.nextInt(-4, 65);
      case 2 -> 8L * random.nextInt(8);
      case 3 -> 1L << bit;
      case 4 -> Bits.ones(bit + 1);
      case 5 -> -1L << bit;
      case 6 -> Bits.ones(8 << random.nextInt(2)) << (bit & ~7);
      case 7 -> (1L << (width - 1)) + random.nextInt(-1, 2);
      case 8 -> random.nextLong() >>> (63 - bit);
      default -> random.nextLong();
    };
  }

  private static long anyFloat(SplittableRandom random, int width) {
    double sign = random.nextBoolean() ? 1 : -1;
    return switch (random.nextInt(4)) {
      case 0 -> random.nextLong();
      case 1 ->
          Floats.nearest(width, sign * Math.scalb(random.nextDouble(), random.nextInt(-4, 12)));
      case 2 -> Floats.nearest(width, sign * Math.scalb(random.nextDouble(), random.nextInt(66)));
      default -> Floats.nearest(width, sign * EDGES[random.nextInt(EDGES.length)]);
    };
  }
}
