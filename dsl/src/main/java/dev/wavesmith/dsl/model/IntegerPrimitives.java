package dev.wavesmith.dsl.model;

import dev.wavesmith.core.meaning.Bits;
import java.util.EnumSet;
import java.util.Set;

/** What the primitives of one or two integers give for known operands. */
public final class IntegerPrimitives {
  private static final Set<Primitive> ALL = EnumSet.range(Primitive.ADD, Primitive.REVERSE_BITS);

  private IntegerPrimitives() {}

  public static boolean has(Primitive primitive) {
    return ALL.contains(primitive) && primitive != Primitive.SELECT;
  }

  /** {@code from} is the width of {@code a}. The caller cuts the result to its own width. */
  public static long apply(Primitive primitive, int from, long a, long b) {
    return switch (primitive) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> Bits.divide(a, b);
      case REMAINDER -> Bits.remainder(a, b);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case SHIFT_LEFT -> Bits.shiftLeft(a, b);
      case SHIFT_RIGHT -> Bits.shiftRight(a, b);
      case SIGNED_SHIFT -> Bits.shiftRightSigned(Bits.signExtend(a, from), b);
      case EQUAL -> a == b ? 1 : 0;
      case LESS -> Long.compareUnsigned(a, b) < 0 ? 1 : 0;
      case SIGNED_LESS -> Bits.signExtend(a, from) < Bits.signExtend(b, from) ? 1 : 0;
      case RESIZE -> a;
      case SIGN_EXTEND -> Bits.signExtend(a, from);
      case COUNT_ONES -> Long.bitCount(a);
      case LEADING_ZEROS -> Long.numberOfLeadingZeros(a) - (Long.SIZE - from);
      case REVERSE_BITS -> Long.reverse(a) >>> (Long.SIZE - from);
      default -> throw new IllegalArgumentException(primitive + " does not take integers");
    };
  }
}
