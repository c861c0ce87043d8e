package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Signature.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How patterns relate: which can match the same code, and which says more. */
final class Patterns {
  private Patterns() {}

  static List<Pattern> parts(Pattern pattern) {
    List<Pattern> parts = new ArrayList<>();
    pattern.forEachPart(parts::add);
    return parts;
  }

  static String nameOf(Pattern part) {
    return part instanceof Pattern.Leaf leaf
        ? leaf.name()
        : part instanceof Pattern.Node node ? node.name() : Pattern.IGNORED;
  }

  /** The names that stand more than once. */
  static Set<String> repeated(Pattern pattern) {
    Set<String> seen = new HashSet<>();
    Set<String> repeated = new HashSet<>();
    for (Pattern part : parts(pattern)) {
      String name = nameOf(part);
      if (!name.equals(Pattern.IGNORED) && !seen.add(name)) {
        repeated.add(name);
      }
    }
    return repeated;
  }

  /** How much a pattern tests: operations count most, then literals, repeats and places. */
  static int specificity(Pattern pattern) {
    int score = 50 * repeated(pattern).size();
    for (Pattern part : parts(pattern)) {
      if (part instanceof Pattern.Node node) {
        score +=
            10_000 - 2 * (int) node.op().parameters().stream().filter(p -> p.isConstant()).count();
      } else if (part instanceof Pattern.Leaf leaf) {
        score += leaf.place() == Place.ANY ? 0 : 2;
      } else {
        score += 100;
      }
    }
    return score;
  }

  static Pattern.Node withLeaves(Pattern.Node node, UnaryOperator<Pattern.Leaf> change) {
    List<Pattern> operands = new ArrayList<>();
    for (int i = 0; i < node.operands().size(); i++) {
      Pattern operand = node.operands().get(i);
      // An operand that its operation declares uniform can always be read from one lane.
      boolean isUniform = node.op().parameters().get(i).place() == Place.UNIFORM;
      operands.add(
          operand instanceof Pattern.Node inner
              ? withLeaves(inner, change)
              : operand instanceof Pattern.Leaf leaf && !isUniform ? change.apply(leaf) : operand);
    }
    return new Pattern.Node(node.op(), operands, node.name());
  }

  /**
   * The pattern in each order of commutative operands that can match something new.
   *
   * @param tested the names that a condition or a second use tells apart
   */
  static List<Pattern.Node> orders(Pattern.Node node, Set<String> tested, Span rule) {
    List<List<Pattern>> choices = new ArrayList<>();
    for (Pattern operand : node.operands()) {
      choices.add(
          operand instanceof Pattern.Node inner
              ? List.copyOf(orders(inner, tested, rule))
              : List.of(operand));
    }
    List<Pattern.Node> orders = new ArrayList<>();
    for (List<Pattern> operands : Scope.product(choices, rule)) {
      if (!node.op().has("commutative")) {
        orders.add(new Pattern.Node(node.op(), operands, node.name()));
        continue;
      }
      Pattern first = operands.get(0);
      Pattern second = operands.get(1);
      // The builder puts a constant second.
      if (!first.isConstant() || second.isConstant()) {
        orders.add(new Pattern.Node(node.op(), operands, node.name()));
      }
      if (!second.isConstant() && !areInterchangeable(first, second, tested)) {
        List<Pattern> swapped = new ArrayList<>(operands);
        swapped.set(0, second);
        swapped.set(1, first);
        orders.add(new Pattern.Node(node.op(), swapped, node.name()));
      }
    }
    return orders;
  }

  private static boolean areInterchangeable(Pattern first, Pattern second, Set<String> tested) {
    return first.equals(second)
        || (first instanceof Pattern.Leaf a
            && second instanceof Pattern.Leaf b
            && a.place() == b.place()
            && !tested.contains(a.name())
            && !tested.contains(b.name()));
  }

  /** Whether some code may match both. */
  static boolean overlap(Pattern a, Pattern b) {
    if (a instanceof Pattern.Node left && b instanceof Pattern.Node right) {
      boolean all = left.op().equals(right.op());
      for (int i = 0; all && i < left.operands().size(); i++) {
        all = overlap(left.operands().get(i), right.operands().get(i));
      }
      return all;
    } else if (a instanceof Pattern.Leaf left && b instanceof Pattern.Leaf right) {
      List<Place> places = List.of(left.place(), right.place());
      return !(places.contains(Place.VGPR)
          && (places.contains(Place.SGPR) || places.contains(Place.CONST)));
    } else if (a instanceof Pattern.Node || b instanceof Pattern.Node) {
      return !a.isConstant() && !b.isConstant();
    }
    return a instanceof Pattern.Leaf || b instanceof Pattern.Leaf || a.equals(b);
  }

  /** Whether {@code general} matches all that {@code special} does. */
  static boolean subsumes(Pattern general, Pattern special) {
    // Most pairs differ in their shape, which is cheaper to see than what their names stand for.
    return subsumes(general, special, null) && subsumes(general, special, new HashMap<>());
  }

  private static boolean subsumes(
      Pattern general, Pattern special, @Nullable Map<String, Pattern> bound) {
    if (general instanceof Pattern.Leaf leaf) {
      boolean inPlace =
          leaf.place() == Place.ANY
              || (leaf.place() != Place.VGPR && special.isConstant())
              || (special instanceof Pattern.Leaf other && other.place() == leaf.place());
      return inPlace && binds(leaf.name(), special, bound);
    } else if (general instanceof Pattern.Node left && special instanceof Pattern.Node right) {
      boolean all = left.op().equals(right.op()) && binds(left.name(), right, bound);
      for (int i = 0; all && i < left.operands().size(); i++) {
        all = subsumes(left.operands().get(i), right.operands().get(i), bound);
      }
      return all;
    }
    return general.equals(special);
  }

  /** Whether a name can stand for a part, given what it already stands for. */
  private static boolean binds(String name, Pattern part, @Nullable Map<String, Pattern> bound) {
    Pattern earlier =
        bound == null || name.equals(Pattern.IGNORED) ? null : bound.putIfAbsent(name, part);
    if (earlier == null) {
      return true;
    }
    return part instanceof Pattern.Literal
        ? part.equals(earlier)
        : !nameOf(part).equals(Pattern.IGNORED) && nameOf(part).equals(nameOf(earlier));
  }
}
