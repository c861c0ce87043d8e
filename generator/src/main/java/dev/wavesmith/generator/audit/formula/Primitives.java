package dev.wavesmith.generator.audit.formula;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.dsl.model.IntegerPrimitives;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;

/** What the primitives give for known operands. */
public final class Primitives {
  static final int UPWARD = 2;
  private static final int DOWNWARD = 3;

  /** An approximation of doubles is only as precise as one of singles. */
  private static final double DOUBLE_ERROR = 0x1p-23;

  private Primitives() {}

  public static boolean isApproximation(Primitive primitive) {
    return primitive.name().startsWith("APPROXIMATE_");
  }

  public static boolean isIeee(Primitive primitive) {
    return primitive.name().startsWith("IEEE_");
  }

  /** The node's value, given those of its arguments. An approximation gives the nearest float. */
  static long apply(Term node, long a, long b, long c) {
    int width = node.width();
    int from = node.argument(0).width();
    long bits =
        switch (node.primitive()) {
          case SELECT -> a != 0 ? b : c;
          case IEEE_ADD -> Floats.ieeeAdd(from, a, b);
          case IEEE_MUL -> Floats.ieeeMul(from, a, b);
          case IEEE_FMA -> Floats.ieeeFma(from, a, b, c);
          case IEEE_DIV -> Floats.ieeeDiv(from, a, b);
          case IEEE_SCALE -> Floats.ieeeScale(from, a, b);
          case IEEE_ROUND -> Floats.ieeeRound(from, a, b);
          case IEEE_LESS -> Floats.ieeeLess(from, a, b) ? 1 : 0;
          case IEEE_EQUAL -> Floats.ieeeEqual(from, a, b) ? 1 : 0;
          case IEEE_CONVERT -> Floats.ieeeConvert(width, from, a, b);
          case IEEE_FROM_SIGNED -> Floats.ieeeFromSigned(width, from, a);
          case IEEE_FROM_UNSIGNED -> Floats.ieeeFromUnsigned(width, from, a);
          case IEEE_TO_SIGNED -> Floats.ieeeToSigned(width, from, a);
          case IEEE_TO_UNSIGNED -> Floats.ieeeToUnsigned(width, from, a);
          default ->
              IntegerPrimitives.has(node.primitive())
                  ? IntegerPrimitives.apply(node.primitive(), from, a, b)
                  : nearest(node.primitive(), from, a);
        };
    return bits & Bits.ones(width);
  }

  /** An approximation that errs as far as it may, upward or downward. */
  static long withError(Term node, long a, boolean upward) {
    int width = node.width();
    long nearest = nearest(node.primitive(), width, a);
    double value = Floats.value(width, nearest);
    if (value == 0 || !Double.isFinite(value)) {
      return nearest;
    } else if (width == Long.SIZE) {
      return Floats.nearest(width, value * (upward ? 1 + DOUBLE_ERROR : 1 - DOUBLE_ERROR));
    }
    long precise =
        nearest(node.primitive(), Long.SIZE, Floats.nearest(Long.SIZE, Floats.value(width, a)));
    return Floats.ieeeConvert(width, Long.SIZE, precise, upward ? UPWARD : DOWNWARD);
  }

  private static long nearest(Primitive approximation, int width, long a) {
    return switch (approximation) {
      case APPROXIMATE_RECIPROCAL -> Floats.approximateReciprocal(width, a);
      case APPROXIMATE_ROOT -> Floats.approximateRoot(width, a);
      case APPROXIMATE_INVERSE_ROOT -> Floats.approximateInverseRoot(width, a);
      case APPROXIMATE_EXP2 -> Floats.approximateExp2(width, a);
      case APPROXIMATE_LOG2 -> Floats.approximateLog2(width, a);
      case APPROXIMATE_SINE -> Floats.approximateSine(width, a);
      case APPROXIMATE_COSINE -> Floats.approximateCosine(width, a);
      default -> throw new IllegalArgumentException(approximation + " has no value of its own");
    };
  }
}
