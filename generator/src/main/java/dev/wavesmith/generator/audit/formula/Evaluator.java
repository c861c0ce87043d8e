package dev.wavesmith.generator.audit.formula;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Works out formulas, again and again, for values of their unknowns. */
public final class Evaluator {
  /** The values of the unknowns in one run. */
  public interface Inputs {
    /** The same name and argument must give the same bits; the argument is 0 if there is none. */
    long value(Term unknown, long argument);

    /** Which way an approximation errs: 1 upward, -1 downward, and 0 if it gives the nearest. */
    int error(Term approximation, long argument);
  }

  private static final int MAX_ARGUMENTS = 3;

  private final Term[] nodes;
  private final Map<Term, Integer> places = new HashMap<>();
  private final int[] arguments;
  private final long[] values;

  public Evaluator(List<Term> roots) {
    nodes = inOrder(roots).stream().filter(node -> node.width() <= Long.SIZE).toArray(Term[]::new);
    arguments = new int[MAX_ARGUMENTS * nodes.length];
    // The last value stays zero, and stands for each missing argument.
    values = new long[nodes.length + 1];
    Arrays.fill(arguments, nodes.length);
    for (int at = 0; at < nodes.length; at++) {
      places.put(nodes[at], at);
      for (int i = 0; i < Math.min(nodes[at].arguments().size(), MAX_ARGUMENTS); i++) {
        arguments[MAX_ARGUMENTS * at + i] = place(nodes[at].argument(i));
      }
    }
  }

  /** Each node of some formulas once, after its arguments. */
  public static List<Term> inOrder(List<Term> roots) {
    List<Term> order = new ArrayList<>();
    new Term(Primitive.DWORDS, 0, roots, 0, "").forEachNode(order::add);
    return order.subList(0, order.size() - 1);
  }

  public List<Term> nodes() {
    return List.of(nodes);
  }

  public void run(Inputs inputs) {
    for (int at = 0; at < nodes.length; at++) {
      Term node = nodes[at];
      long a = values[arguments[MAX_ARGUMENTS * at]];
      if (node.isConstant()) {
        values[at] = node.value();
      } else if (node.primitive() == Primitive.INPUT) {
        long argument =
            node.arguments().size() > 1
                ? mixed(node.arguments().stream().mapToLong(this::value))
                : a;
        values[at] = inputs.value(node, argument) & Bits.ones(node.width());
      } else if (node.value() == Formulas.WITH_ERROR && inputs.error(node, a) != 0) {
        values[at] = Primitives.withError(node, a, inputs.error(node, a) > 0);
      } else {
        long b = values[arguments[MAX_ARGUMENTS * at + 1]];
        values[at] = Primitives.apply(node, a, b, values[arguments[MAX_ARGUMENTS * at + 2]]);
      }
    }
  }

  /** The one argument that stands for those of an unknown function with several. */
  public static long mixed(LongStream several) {
    return several.reduce(0, (sum, next) -> new SplittableRandom(sum + next).nextLong());
  }

  /** What a node of at most 64 bits gave in the last run. */
  public long value(Term node) {
    return values[place(node)];
  }

  private int place(Term node) {
    return requireNonNull(places.get(node));
  }
}
