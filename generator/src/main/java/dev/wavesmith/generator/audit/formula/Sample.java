package dev.wavesmith.generator.audit.formula;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.dsl.model.Term;
import java.util.SplittableRandom;

/** Edge and random values for unknowns. They depend on nothing but the sample's number. */
public final class Sample implements Evaluator.Inputs {
  private static final double[] EDGE_FLOATS = {
    0,
    0.5,
    1,
    1.5,
    2,
    2.5,
    65504,
    65520,
    0x1p-14,
    0x1p-24,
    0x1p-25,
    0x1p-126,
    0x1p-149,
    0x1p24,
    0x1p31,
    0x1p32,
    0x1p53,
    0x1p63,
    0x1p64,
    Float.MAX_VALUE,
    Double.MIN_NORMAL,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  private final long seed;
  private long previous;

  public Sample(long number) {
    seed = new SplittableRandom(number).nextLong();
  }

  @Override
  public long value(Term unknown, long argument) {
    SplittableRandom random = random(unknown.name(), argument);
    if (!unknown.arguments().isEmpty()) {
      return draw(random, unknown.width());
    }
    // Conditions and corner cases often need two operands that are equal, or nearly.
    previous =
        random.nextInt(8) == 0 ? previous + random.nextInt(-1, 2) : draw(random, unknown.width());
    return previous;
  }

  @Override
  public int error(Term approximation, long argument) {
    return random(approximation.primitive().name(), argument).nextBoolean() ? 1 : -1;
  }

  private SplittableRandom random(String name, long argument) {
    return new SplittableRandom(new SplittableRandom(seed + name.hashCode()).nextLong() + argument);
  }

  /** Bits of which the low {@code width} are an edge or random value. */
  public static long draw(SplittableRandom random, int width) {
    boolean mayBeFloat = width == 16 || width == 32 || width == 64;
    long sign = random.nextLong() & (1L << (width - 1));
    long near = random.nextBoolean() ? 0 : random.nextInt(-2, 3);
    return switch (random.nextInt(mayBeFloat ? 12 : 8)) {
      case 0 -> random.nextInt(-1, 3);
      case 1 -> random.nextInt(width + 2);
      case 2 -> (1L << random.nextInt(width)) + near;
      case 3 -> -(1L << random.nextInt(width)) + near;
      case 4 -> random.nextLong() & Bits.ones(random.nextInt(width) + 1);
      case 5 -> random.nextLong() << random.nextInt(width);
      case 8 ->
          (Floats.nearest(width, EDGE_FLOATS[random.nextInt(EDGE_FLOATS.length)]) + near) ^ sign;
      case 9 ->
          Floats.nearest(width, Math.scalb(1.0, random.nextInt(-width, width + 2))) + near ^ sign;
      case 10 ->
          Floats.nearest(width, Math.scalb(random.nextDouble(), random.nextInt(-width, width + 2)))
              ^ sign;
      case 11 -> Floats.nearest(width, random.nextDouble(4)) ^ sign;
      default -> random.nextLong();
    };
  }
}
