package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.model.IntegerPrimitives;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import java.util.ArrayList;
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

  private static @Nullable Term fold(Primitive primitive, int width, Term... arguments) {
    if (!IntegerPrimitives.has(primitive)) {
      return null;
    }
    Term a = arguments[0];
    Term b = arguments[arguments.length - 1];
    return a.isConstant() && b.isConstant()
        ? Term.constant(width, IntegerPrimitives.apply(primitive, a.width(), a.value(), b.value()))
        : null;
  }
}
