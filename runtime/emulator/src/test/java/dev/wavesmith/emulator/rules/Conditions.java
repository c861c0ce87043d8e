package dev.wavesmith.emulator.rules;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.dsl.model.IntegerPrimitives;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sorts out constants that cannot satisfy a condition, which is far cheaper than compiling them.
 * What it cannot work out, it leaves to the compiler.
 */
final class Conditions {
  private Conditions() {}

  /** {@code known} gives the bits of an input or a query, or null. */
  static boolean mayHold(Term condition, Function<Term, @Nullable Long> known) {
    Long bits = value(condition, known);
    return bits == null || bits != 0;
  }

  private static @Nullable Long value(Term term, Function<Term, @Nullable Long> known) {
    Long bits =
        switch (term.primitive()) {
          case CONSTANT -> Long.valueOf(term.value());
          case INPUT, QUERY -> known.apply(term);
          default -> term.arguments().isEmpty() ? null : operation(term, known);
        };
    return bits == null ? null : bits & Bits.ones(term.width());
  }

  private static @Nullable Long operation(Term term, Function<Term, @Nullable Long> known) {
    Long first = value(term.argument(0), known);
    if (term.primitive() == Primitive.SELECT) {
      return first == null ? null : value(term.argument(first != 0 ? 1 : 2), known);
    }
    Long second = term.arguments().size() < 2 ? first : value(term.argument(1), known);
    if (first == null || second == null) {
      Long other = first == null ? second : first;
      return term.primitive() == Primitive.AND && other != null && other == 0 ? other : null;
    }
    return IntegerPrimitives.has(term.primitive())
        ? IntegerPrimitives.apply(term.primitive(), term.argument(0).width(), first, second)
        : null;
  }
}
