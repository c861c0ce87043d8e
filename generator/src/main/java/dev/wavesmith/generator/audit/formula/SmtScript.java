package dev.wavesmith.generator.audit.formula;

import static dev.wavesmith.generator.audit.formula.SmtBits.call;
import static dev.wavesmith.generator.audit.formula.SmtBits.countOnes;
import static dev.wavesmith.generator.audit.formula.SmtBits.leadingZeros;
import static dev.wavesmith.generator.audit.formula.SmtBits.number;
import static dev.wavesmith.generator.audit.formula.SmtBits.resize;
import static dev.wavesmith.generator.audit.formula.SmtBits.reversed;
import static dev.wavesmith.generator.audit.formula.SmtBits.sort;
import static dev.wavesmith.generator.audit.formula.SmtFloats.format;
import static dev.wavesmith.generator.audit.formula.SmtFloats.toFloat;

import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Writes formulas as standard SMT-LIB. A float operation's bits are a constant that only has to
 * spell its value, so a NaN may have any payload. An approximation is an unknown function.
 */
public final class SmtScript {
  private static final List<String> ROUNDINGS = List.of("RNE", "RTZ", "RTP", "RTN");

  private final boolean isCoarse;
  private final StringBuilder text = new StringBuilder();
  private final Map<Term, String> truths = new HashMap<>();
  private final Map<Term, String> words = new HashMap<>();
  private final Map<Term, String> floats = new HashMap<>();
  private final Set<String> functions = new HashSet<>();
  private int names;

  /**
   * In a coarse script, products, quotients and float operations are unknown functions. What holds
   * there holds exactly too, and most rules only move such an operation.
   */
  public SmtScript(boolean isCoarse) {
    this.isCoarse = isCoarse;
  }

  /** Whether a coarse script says less about the node than an exact one. */
  public static boolean isHard(Term node) {
    return switch (node.primitive()) {
      case MULTIPLY, DIVIDE, REMAINDER -> !node.argument(1).isConstant();
      default -> Primitives.isIeee(node.primitive());
    };
  }

  private boolean isOpaque(Term node) {
    return Primitives.isApproximation(node.primitive())
        || (isCoarse && Primitives.isIeee(node.primitive()));
  }

  /** Asserts that a formula of one bit has a value. */
  public SmtScript require(Term formula, boolean value) {
    String truth = truth(formula);
    text.append("(assert ").append(value ? truth : call("not", truth)).append(")\n");
    return this;
  }

  public String text() {
    return text.toString();
  }

  /** The node as a bit vector; what it needs is added to the script. */
  public String bits(Term node) {
    if (node.isConstant()) {
      return number(node.width(), node.value());
    }
    String name = words.get(node);
    if (name == null) {
      String sort = sort(node.width());
      if (node.primitive() == Primitive.INPUT || isOpaque(node)) {
        name = unknown(node);
      } else if (isCoarse && isHard(node)) {
        name = define(sort, coarseArithmetic(node));
      } else if (isTest(node)) {
        name = call("ite", truth(node), "#b1", "#b0");
      } else if (givesFloat(node)) {
        String value = real(node);
        name = "n" + names++;
        text.append(call("declare-const", name, sort)).append('\n');
        text.append(call("assert", call("=", call(toFloat(node.width()), name), value)))
            .append('\n');
      } else {
        name = define(sort, word(node));
      }
      words.put(node, name);
    }
    return name;
  }

  private String truth(Term node) {
    if (node.isConstant()) {
      return node.is(1) ? "true" : "false";
    }
    String name = truths.get(node);
    if (name == null) {
      name =
          isTest(node) && !isOpaque(node)
              ? define("Bool", test(node))
              : call("=", bits(node), "#b1");
      truths.put(node, name);
    }
    return name;
  }

  /** The node as a float. */
  private String real(Term node) {
    String name = floats.get(node);
    if (name == null) {
      boolean isOwn = givesFloat(node) && !isOpaque(node);
      name =
          define(
              "(_ FloatingPoint " + format(node.width()) + ")",
              isOwn ? arithmetic(node) : call(toFloat(node.width()), bits(node)));
      floats.put(node, name);
    }
    return name;
  }

  private String define(String sort, String value) {
    String name = "n" + names++;
    text.append("(define-fun ")
        .append(name)
        .append(" () ")
        .append(sort)
        .append(' ')
        .append(value)
        .append(")\n");
    return name;
  }

  private String unknown(Term node) {
    String domain =
        node.arguments().stream().map(a -> sort(a.width())).collect(Collectors.joining(" "));
    // The marks keep these names apart from those of SMT-LIB, and of the other nodes.
    String name =
        node.primitive() == Primitive.INPUT
            ? "|" + node.name() + ":" + node.width() + (node.arguments().isEmpty() ? "|" : "@|")
            : node.primitive().spelling()
                + "_"
                + node.width()
                + "_"
                + node.value()
                + node.arguments().stream().map(a -> "_" + a.width()).collect(Collectors.joining());
    if (functions.add(name)) {
      text.append(call("declare-fun", name, "(" + domain + ")", sort(node.width()))).append('\n');
    }
    return node.arguments().isEmpty()
        ? name
        : define(
            sort(node.width()),
            applied(node, name, node.arguments().stream().map(this::bits).toArray(String[]::new)));
  }

  /** A use of an unknown function, of which it may be known that it commutes. */
  private String applied(Term node, String function, String... arguments) {
    String use = call(function, arguments);
    if (Formulas.COMMUTATIVE.contains(node.primitive())) {
      String[] swapped = arguments.clone();
      Collections.swap(Arrays.asList(swapped), 0, 1);
      text.append(call("assert", call("=", use, call(function, swapped)))).append('\n');
    }
    return use;
  }

  /** One function of 64-bit operands serves all widths, so that they can be compared. */
  private String coarseArithmetic(Term node) {
    String name = node.primitive().spelling() + "_64";
    String sort = sort(Long.SIZE);
    if (functions.add(name)) {
      text.append(call("declare-fun", name, call(sort, sort), sort)).append('\n');
    }
    String a = resize(bits(node.argument(0)), node.width(), Long.SIZE, false);
    String b = resize(bits(node.argument(1)), node.width(), Long.SIZE, false);
    return resize(applied(node, name, a, b), Long.SIZE, node.width(), false);
  }

  private static boolean isTest(Term node) {
    return switch (node.primitive()) {
      case EQUAL, LESS, SIGNED_LESS, IEEE_LESS, IEEE_EQUAL -> true;
      case AND, OR, XOR, SELECT -> node.width() == 1;
      default -> false;
    };
  }

  private static boolean givesFloat(Term node) {
    return switch (node.primitive()) {
      case IEEE_LESS, IEEE_EQUAL, IEEE_TO_SIGNED, IEEE_TO_UNSIGNED -> false;
      default -> Primitives.isIeee(node.primitive());
    };
  }

  private String test(Term node) {
    Term a = node.argument(0);
    Term b = node.argument(1);
    return switch (node.primitive()) {
      case AND, OR, XOR -> call(node.primitive().spelling(), truth(a), truth(b));
      case SELECT -> call("ite", truth(a), truth(b), truth(node.argument(2)));
      case EQUAL -> call("=", bits(a), bits(b));
      case LESS -> call("bvult", bits(a), bits(b));
      case SIGNED_LESS -> call("bvslt", bits(a), bits(b));
      case IEEE_LESS -> call("fp.lt", real(a), real(b));
      default -> call("fp.eq", real(a), real(b));
    };
  }

  private String word(Term node) {
    Term a = node.argument(0);
    int width = node.width();
    return switch (node.primitive()) {
      case ADD -> binary("bvadd", node);
      case SUBTRACT -> binary("bvsub", node);
      case MULTIPLY -> binary("bvmul", node);
      case DIVIDE -> binary("bvudiv", node);
      case REMAINDER -> binary("bvurem", node);
      case AND -> binary("bvand", node);
      case OR -> binary("bvor", node);
      case XOR -> binary("bvxor", node);
      case SHIFT_LEFT -> shift("bvshl", node, false);
      case SHIFT_RIGHT -> shift("bvlshr", node, false);
      case SIGNED_SHIFT -> shift("bvashr", node, true);
      case SELECT -> call("ite", truth(a), bits(node.argument(1)), bits(node.argument(2)));
      case RESIZE -> resize(bits(a), a.width(), width, false);
      case SIGN_EXTEND -> resize(bits(a), a.width(), width, true);
      case COUNT_ONES -> countOnes(bits(a), 0, a.width());
      case LEADING_ZEROS -> leadingZeros(bits(a), a.width());
      case REVERSE_BITS -> reversed(bits(a), width);
      case IEEE_TO_SIGNED -> SmtFloats.toInteger(real(a), a.width(), width, true);
      case IEEE_TO_UNSIGNED -> SmtFloats.toInteger(real(a), a.width(), width, false);
      default -> throw new IllegalArgumentException(node.primitive() + " is no bit vector");
    };
  }

  private String binary(String operator, Term node) {
    return call(operator, bits(node.argument(0)), bits(node.argument(1)));
  }

  private String shift(String operator, Term node, boolean isSigned) {
    Term count = node.argument(1);
    int common = Math.max(node.width(), count.width());
    String shifted =
        call(
            operator,
            resize(bits(node.argument(0)), node.width(), common, isSigned),
            resize(bits(count), count.width(), common, false));
    return resize(shifted, common, node.width(), false);
  }

  private String arithmetic(Term node) {
    Term a = node.argument(0);
    String convert = toFloat(node.width());
    return switch (node.primitive()) {
      case IEEE_ADD -> call("fp.add RNE", real(a), real(node.argument(1)));
      case IEEE_MUL -> call("fp.mul RNE", real(a), real(node.argument(1)));
      case IEEE_DIV -> call("fp.div RNE", real(a), real(node.argument(1)));
      case IEEE_FMA -> call("fp.fma RNE", real(a), real(node.argument(1)), real(node.argument(2)));
      case IEEE_ROUND -> call("fp.roundToIntegral", rounding(node.argument(1)), real(a));
      case IEEE_CONVERT -> call(convert, rounding(node.argument(1)), real(a));
      case IEEE_FROM_SIGNED -> call(convert, "RNE", bits(a));
      case IEEE_FROM_UNSIGNED ->
          call("(_ to_fp_unsigned " + format(node.width()) + ")", "RNE", bits(a));
      default -> call(convert, "RNE", scaled(node));
    };
  }

  private String scaled(Term node) {
    String exponent = bits(node.argument(1));
    return SmtFloats.scaled(real(node.argument(0)), node.width(), exponent);
  }

  private String rounding(Term mode) {
    int last = ROUNDINGS.size() - 1;
    if (mode.isConstant()) {
      return ROUNDINGS.get((int) Math.min(mode.value(), last));
    }
    String chosen = ROUNDINGS.get(last);
    for (int i = 0; i < last; i++) {
      chosen =
          call("ite", call("=", bits(mode), number(mode.width(), i)), ROUNDINGS.get(i), chosen);
    }
    return chosen;
  }
}
