package dev.wavesmith.conformance.spirv;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import java.util.SplittableRandom;

/** Chooses the bits of one scalar operand. */
interface Draw {
  /** Edge values and random ones from the whole range of a type, with infinities and NaNs. */
  Draw ANY =
      (type, random) -> type.letter() == 'f' ? anyFloat(type, random) : integer(type, random);

  /** Floats whose products neither overflow nor vanish, even as halves. */
  Draw MODERATE =
      (type, random) ->
          Floats.nearest(
              type.width(),
              random.nextInt(4) == 0 ? random.nextInt(-8, 9) / 4.0 : random.nextDouble(-2, 2));

  long next(Shape type, SplittableRandom random);

  /** Whole numbers from {@code low} to {@code high}, as integers or as floats. */
  static Draw between(int low, int high) {
    return (type, random) -> {
      int number = random.nextInt(low, high + 1);
      return type.letter() == 'f'
          ? Floats.nearest(type.width(), number)
          : number & Bits.ones(type.width());
    };
  }

  /** The other draw one time in {@code times}. */
  default Draw orOnceIn(int times, Draw other) {
    return (type, random) -> (random.nextInt(times) == 0 ? other : this).next(type, random);
  }

  private static long integer(Shape type, SplittableRandom random) {
    int width = type.width();
    long near = random.nextInt(-1, 2);
    long bits =
        switch (type.letter() == 'b' ? -1 : random.nextInt(6)) {
          case -1 -> random.nextInt(2);
          case 0 -> near;
          case 1 -> random.nextInt(width + 1);
          case 2 -> (1L << (width - 1)) + near;
          case 3 -> (1L << random.nextInt(width)) + near;
          default -> random.nextLong() >> random.nextInt(Long.SIZE);
        };
    return bits & Bits.ones(width);
  }

  private static long anyFloat(Shape type, SplittableRandom random) {
    int width = type.width();
    long infinity = Floats.nearest(width, Double.POSITIVE_INFINITY);
    long leastNormal = Long.lowestOneBit(infinity);
    long near = random.nextInt(-1, 2);
    long size =
        switch (random.nextInt(12)) {
          case 0 -> random.nextInt(2);
          case 1 -> leastNormal + near;
          case 2 -> infinity + near;
          case 3 -> random.nextLong(3 * leastNormal);
          case 4 -> infinity - 1 - random.nextLong(2 * leastNormal);
          case 5 -> Floats.nearest(width, random.nextInt(1, 9) / 2.0) + near;
          case 6, 7 -> random.nextLong(infinity);
          case 8 -> Floats.nearest(width, Math.pow(2, random.nextDouble(-26, 17)));
          default -> Floats.nearest(width, random.nextDouble(4));
        };
    return size | (random.nextBoolean() ? 1L << (width - 1) : 0);
  }
}
