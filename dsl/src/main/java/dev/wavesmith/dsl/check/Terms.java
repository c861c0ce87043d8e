package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds terms, and works out the integer operations on constants that widths and choices need. */
final class Terms {
  static final Term TRUE = Term.constant(1, 1);
  static final Term FALSE = Term.constant(1, 0);

  private Terms() {}

  static Term input(String name, int width) {
    return width <= 64
        ? new Term(Primitive.INPUT, width, List.of(), 0, name)
        : byDword(width, i -> new Term(Primitive.INPUT, 32, List.of(), i, name));
  }

  static Term byDword(int width, IntFunction<Term> dword) {
    return join(IntStream.range(0, width / 32).mapToObj(dword).toList());
  }

  static Term of(Primitive primitive, int width, Term... arguments) {
    Term folded = fold(primitive, width, arguments);
    return folded != null ? folded : new Term(primitive, width, List.of(arguments), 0, "");
  }

  static Term not(Term term) {
    return of(Primitive.XOR, term.width(), term, Term.constant(term.width(), -1));
  }

  static Term and(Term a, Term b) {
    return a.is(1) || b.is(0) ? b : b.is(1) || a.is(0) ? a : of(Primitive.AND, 1, a, b);
  }

  static Term select(Term condition, Term ifTrue, Term ifFalse) {
    if (condition.isConstant()) {
      return condition.is(0) ? ifFalse : ifTrue;
    }
    return ifTrue.width() <= 64
        ? of(Primitive.SELECT, ifTrue.width(), condition, ifTrue, ifFalse)
        : byDword(ifTrue.width(), i -> select(condition, ifTrue.argument(i), ifFalse.argument(i)));
  }

  static Term resize(Term term, int width) {
    return term.width() == width ? term : of(Primitive.RESIZE, width, term);
  }

  /** Bits at a known position, of a value of any width. */
  static Term slice(Term term, int low, int count) {
    if (term.width() <= 64) {
      return resize(shift(Primitive.SHIFT_RIGHT, term, low), count);
    }
    if (count > 64) {
      return byDword(count, i -> slice(term, low + 32 * i, 32));
    }
    List<Term> pieces = new ArrayList<>();
    for (int at = low; at < low + count; at += 32 - at % 32) {
      pieces.add(slice(term.argument(at / 32), at % 32, Math.min(32 - at % 32, low + count - at)));
    }
    return join(pieces);
  }

  /** Puts values side by side, lowest first. Above 64 bits they must be whole dwords. */
  static Term join(List<Term> parts) {
    int width = parts.stream().mapToInt(Term::width).sum();
    if (width > 64) {
      List<Term> dwords = new ArrayList<>();
      for (Term part : parts) {
        for (int low = 0; low < part.width(); low += 32) {
          dwords.add(slice(part, low, 32));
        }
      }
      return new Term(Primitive.DWORDS, width, dwords, 0, "");
    }
    Term joined = resize(parts.get(0), width);
    int low = parts.get(0).width();
    for (Term part : parts.subList(1, parts.size())) {
      joined =
          of(Primitive.OR, width, joined, shift(Primitive.SHIFT_LEFT, resize(part, width), low));
      low += part.width();
    }
    return joined;
  }

  private static Term shift(Primitive direction, Term term, int count) {
    return count == 0 ? term : of(direction, term.width(), term, Term.constant(32, count));
  }

  /** The nearest float of 16, 32 or 64 bits. */
  static long floatBits(double value, int width) {
    if (width == 64) {
      return Double.doubleToRawLongBits(value);
    } else if (width == 32) {
      return Float.floatToRawIntBits((float) value);
    }
    int exponent = Math.max(Math.getExponent(value), -14);
    long steps = (long) Math.rint(Math.scalb(Math.abs(value), 10 - exponent));
    long sign = Double.doubleToRawLongBits(value) >>> 63 << 15;
    return sign | Math.min(0x7c00, ((exponent + 14L) << 10) + steps);
  }

  private static @Nullable Term fold(Primitive primitive, int width, Term... arguments) {
    if (arguments.length == 0
        || !arguments[0].isConstant()
        || !Arrays.stream(arguments).allMatch(Term::isConstant)) {
      return null;
    }
    int from = arguments[0].width();
    long a = arguments[0].value();
    long b = arguments[arguments.length - 1].value();
    long signed = a << (64 - from) >> (64 - from);
    boolean shiftsAll = b >>> 6 != 0;
    Long bits =
        switch (primitive) {
          case ADD -> a + b;
          case SUBTRACT -> a - b;
          case MULTIPLY -> a * b;
          case DIVIDE -> b == 0 ? -1 : Long.divideUnsigned(a, b);
          case REMAINDER -> b == 0 ? a : Long.remainderUnsigned(a, b);
          case AND -> a & b;
          case OR -> a | b;
          case XOR -> a ^ b;
          case SHIFT_LEFT -> shiftsAll ? 0 : a << b;
          case SHIFT_RIGHT -> shiftsAll ? 0 : a >>> b;
          case EQUAL -> a == b ? 1L : 0L;
          case LESS -> Long.compareUnsigned(a, b) < 0 ? 1L : 0L;
          case COUNT_ONES -> (long) Long.bitCount(a);
          case LEADING_ZEROS -> Long.numberOfLeadingZeros(a) - 64L + from;
          case RESIZE -> a;
          case SIGN_EXTEND -> signed;
          default -> null;
        };
    return bits == null ? null : Term.constant(width, bits);
  }
}
