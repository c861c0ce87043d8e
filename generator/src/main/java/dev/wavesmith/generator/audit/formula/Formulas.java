package dev.wavesmith.generator.audit.formula;

import static dev.wavesmith.dsl.model.Primitive.ADD;
import static dev.wavesmith.dsl.model.Primitive.AND;
import static dev.wavesmith.dsl.model.Primitive.CONSTANT;
import static dev.wavesmith.dsl.model.Primitive.DWORDS;
import static dev.wavesmith.dsl.model.Primitive.EQUAL;
import static dev.wavesmith.dsl.model.Primitive.IEEE_ADD;
import static dev.wavesmith.dsl.model.Primitive.IEEE_EQUAL;
import static dev.wavesmith.dsl.model.Primitive.IEEE_FMA;
import static dev.wavesmith.dsl.model.Primitive.IEEE_MUL;
import static dev.wavesmith.dsl.model.Primitive.INPUT;
import static dev.wavesmith.dsl.model.Primitive.LESS;
import static dev.wavesmith.dsl.model.Primitive.MULTIPLY;
import static dev.wavesmith.dsl.model.Primitive.OR;
import static dev.wavesmith.dsl.model.Primitive.RESIZE;
import static dev.wavesmith.dsl.model.Primitive.SELECT;
import static dev.wavesmith.dsl.model.Primitive.SHIFT_LEFT;
import static dev.wavesmith.dsl.model.Primitive.SHIFT_RIGHT;
import static dev.wavesmith.dsl.model.Primitive.XOR;
import static java.util.Objects.requireNonNull;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds formulas in which equal parts are one node, and simplifies them a little. An INPUT is an
 * unknown, or with arguments an unknown function of them.
 */
public final class Formulas {
  /** The value of an approximation's node if it may give anything within its error. */
  public static final long WITH_ERROR = 1;

  static final Set<Primitive> COMMUTATIVE =
      EnumSet.of(ADD, MULTIPLY, AND, OR, XOR, EQUAL, IEEE_ADD, IEEE_MUL, IEEE_FMA, IEEE_EQUAL);

  private record Key(
      Primitive primitive, int width, List<Term> arguments, long value, String name) {}

  /** A node's place in the order of building, and the bits that it can have. */
  private record Known(int age, long bits) {}

  private final Map<Key, Term> nodes = new HashMap<>();
  private final Map<Term, Known> known = new HashMap<>();

  public Term constant(int width, long bits) {
    return verbatim(CONSTANT, width, List.of(), bits & Bits.ones(width), "");
  }

  public Term truth(boolean holds) {
    return constant(1, holds ? 1 : 0);
  }

  /** An unknown of any width. */
  public Term unknown(String name, int width, Term... arguments) {
    return width <= Long.SIZE
        ? verbatim(INPUT, width, List.of(arguments), 0, name)
        : byDword(width, i -> unknown(name + "." + i, Integer.SIZE, arguments));
  }

  public Term not(Term a) {
    return of(XOR, a, constant(a.width(), -1));
  }

  public Term and(Term a, Term b) {
    return of(AND, a, b);
  }

  public Term or(Term a, Term b) {
    return of(OR, a, b);
  }

  public Term implies(Term a, Term b) {
    return or(not(a), b);
  }

  public Term less(Term a, Term b) {
    return of(LESS, 1, List.of(a, b));
  }

  /** For values of any width. */
  public Term equal(Term a, Term b) {
    if (a.width() <= Long.SIZE) {
      return of(EQUAL, 1, List.of(a, b));
    }
    Term all = truth(true);
    for (int i = 0; i < a.arguments().size(); i++) {
      all = and(all, equal(a.argument(i), b.argument(i)));
    }
    return all;
  }

  /** For values of any width. */
  public Term select(Term condition, Term a, Term b) {
    return a.width() <= Long.SIZE
        ? of(SELECT, a.width(), List.of(condition, a, b))
        : byDword(a.width(), i -> select(condition, a.argument(i), b.argument(i)));
  }

  public Term resize(Term a, int width) {
    return of(RESIZE, width, List.of(a));
  }

  public Term bit(Term word, Term index) {
    return resize(of(SHIFT_RIGHT, word, index), 1);
  }

  /** A dword of a value that is made of whole dwords. */
  public Term dword(Term a, int index) {
    return a.width() > Long.SIZE
        ? a.argument(index)
        : resize(of(SHIFT_RIGHT, a, constant(32, 32L * index)), Integer.SIZE);
  }

  public Term byDword(int width, IntFunction<Term> dword) {
    if (width <= Long.SIZE) {
      return width == Long.SIZE ? join(dword.apply(0), dword.apply(1)) : dword.apply(0);
    }
    return verbatim(DWORDS, width, IntStream.range(0, width / 32).mapToObj(dword).toList(), 0, "");
  }

  /** Two values side by side, in at most 64 bits. */
  public Term join(Term low, Term high) {
    int width = low.width() + high.width();
    return or(resize(low, width), of(SHIFT_LEFT, resize(high, width), constant(32, low.width())));
  }

  /** An operation whose result is as wide as its first operand. */
  public Term of(Primitive primitive, Term a, Term b) {
    return of(primitive, a.width(), List.of(a, b));
  }

  public Term of(Primitive primitive, int width, List<Term> written) {
    List<Term> arguments = written;
    if (COMMUTATIVE.contains(primitive) && rank(written.get(0)) > rank(written.get(1))) {
      arguments = new ArrayList<>(written);
      Collections.swap(arguments, 0, 1);
    }
    if (primitive != DWORDS && allConstant(arguments)) {
      Term node = new Term(primitive, width, arguments, 0, "");
      long[] values = Arrays.copyOf(arguments.stream().mapToLong(Term::value).toArray(), 3);
      return constant(width, Primitives.apply(node, values[0], values[1], values[2]));
    }
    Term simpler = simplified(primitive, width, arguments);
    return simpler != null ? simpler : verbatim(primitive, width, arguments, 0, "");
  }

  /** A node exactly as it is given. */
  public Term verbatim(
      Primitive primitive, int width, List<Term> arguments, long value, String name) {
    Key key = new Key(primitive, width, arguments, value, name);
    Term node = nodes.get(key);
    if (node == null) {
      node = new Term(primitive, width, arguments, value, name);
      nodes.put(key, node);
      known.put(node, new Known(known.size(), possibleBits(node) & Bits.ones(width)));
    }
    return node;
  }

  /** The same formula, with each left shift by an unknown count written as a product. */
  public Term withProducts(Term formula) {
    Map<Term, Term> copies = new HashMap<>();
    formula.forEachNode(
        node -> {
          List<Term> arguments = node.arguments().stream().map(copies::get).toList();
          copies.put(
              node,
              node.primitive() == SHIFT_LEFT && !node.argument(1).isConstant()
                  ? of(
                      MULTIPLY,
                      arguments.get(0),
                      of(SHIFT_LEFT, constant(node.width(), 1), arguments.get(1)))
                  : verbatim(node.primitive(), node.width(), arguments, node.value(), node.name()));
        });
    return requireNonNull(copies.get(formula));
  }

  private static boolean allConstant(List<Term> terms) {
    for (Term term : terms) {
      if (!term.isConstant()) {
        return false;
      }
    }
    return true;
  }

  /** Constants go last. */
  private int rank(Term term) {
    return term.isConstant() ? Integer.MAX_VALUE : requireNonNull(known.get(term)).age();
  }

  private long bits(Term term) {
    return requireNonNull(known.get(term)).bits();
  }

  private long possibleBits(Term node) {
    return switch (node.primitive()) {
      case CONSTANT -> node.value();
      case RESIZE -> bits(node.argument(0));
      case AND -> bits(node.argument(0)) & bits(node.argument(1));
      case OR, XOR -> bits(node.argument(0)) | bits(node.argument(1));
      default -> -1;
    };
  }

  private @Nullable Term simplified(Primitive primitive, int width, List<Term> arguments) {
    Term a = arguments.get(0);
    Term b = arguments.get(arguments.size() - 1);
    long ones = Bits.ones(width);
    return switch (primitive) {
      case ADD -> b.is(0) ? a : raised(ADD, a, b);
      case XOR -> b.is(0) ? a : a == b ? constant(width, 0) : raised(XOR, a, b);
      case SUBTRACT, SHIFT_LEFT, SHIFT_RIGHT, SIGNED_SHIFT -> b.is(0) ? a : null;
      case MULTIPLY -> b.is(1) ? a : b.is(0) ? b : null;
      case AND ->
          a == b || (b.isConstant() && (bits(a) & ~b.value()) == 0) ? a : b.is(0) ? b : null;
      case OR -> a == b || b.is(0) ? a : b.is(ones) ? b : null;
      case EQUAL ->
          a == b ? truth(true) : hasConstant(XOR, b) && b.argument(0) == a ? truth(false) : null;
      case LESS ->
          b.isConstant() && Long.compareUnsigned(bits(a), b.value()) < 0 ? truth(true) : null;
      case SELECT -> a.is(1) || arguments.get(1) == b ? arguments.get(1) : a.is(0) ? b : null;
      case RESIZE -> resized(a, width);
      case SIGN_EXTEND -> a.width() == width ? a : null;
      default -> null;
    };
  }

  private static boolean hasConstant(Primitive primitive, Term term) {
    return term.primitive() == primitive && term.argument(1).isConstant();
  }

  /** Moves constants to the top of a sum, so that addresses and lane numbers have one form. */
  private @Nullable Term raised(Primitive primitive, Term a, Term b) {
    if (hasConstant(primitive, a)) {
      return b.isConstant()
          ? of(primitive, a.argument(0), of(primitive, a.argument(1), b))
          : of(primitive, of(primitive, a.argument(0), b), a.argument(1));
    }
    return hasConstant(primitive, b)
        ? of(primitive, of(primitive, a, b.argument(0)), b.argument(1))
        : null;
  }

  private @Nullable Term resized(Term a, int width) {
    if (a.width() == width) {
      return a;
    } else if (a.primitive() == RESIZE && a.width() >= Math.min(width, a.argument(0).width())) {
      return resize(a.argument(0), width);
    } else if (hasConstant(XOR, a) && width < a.width()) {
      return of(XOR, resize(a.argument(0), width), resize(a.argument(1), width));
    } else if (width == 1
        && a.primitive() == SHIFT_RIGHT
        && a.argument(0).is(Bits.ones(a.width()))) {
      return less(resize(a.argument(1), Long.SIZE), constant(Long.SIZE, a.width()));
    }
    return null;
  }
}
