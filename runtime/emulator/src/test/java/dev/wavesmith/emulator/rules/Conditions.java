package dev.wavesmith.emulator.rules;

import dev.wavesmith.core.meaning.Bits;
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
    long a = first;
    long b = second;
    int spare = Long.SIZE - term.argument(0).width();
    return switch (term.primitive()) {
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
      case EQUAL -> a == b ? 1L : 0L;
      case LESS -> Long.compareUnsigned(a, b) < 0 ? 1L : 0L;
      case RESIZE -> a;
      case COUNT_ONES -> (long) Long.bitCount(a);
      case LEADING_ZEROS -> (long) Long.numberOfLeadingZeros(a) - spare;
      case REVERSE_BITS -> Long.reverse(a) >>> spare;
      default -> null;
    };
  }
}
