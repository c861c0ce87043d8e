package dev.wavesmith.generator.audit.formula;

import static dev.wavesmith.dsl.model.Primitive.ADD;
import static dev.wavesmith.dsl.model.Primitive.AND;
import static dev.wavesmith.dsl.model.Primitive.DIVIDE;
import static dev.wavesmith.dsl.model.Primitive.EQUAL;
import static dev.wavesmith.dsl.model.Primitive.LESS;
import static dev.wavesmith.dsl.model.Primitive.MULTIPLY;
import static dev.wavesmith.dsl.model.Primitive.OR;
import static dev.wavesmith.dsl.model.Primitive.REMAINDER;
import static dev.wavesmith.dsl.model.Primitive.SHIFT_LEFT;
import static dev.wavesmith.dsl.model.Primitive.SHIFT_RIGHT;
import static dev.wavesmith.dsl.model.Primitive.SUBTRACT;
import static dev.wavesmith.dsl.model.Primitive.VARIABLE;
import static dev.wavesmith.dsl.model.Primitive.XOR;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes formulas for people, much as the definitions do. A part that stands twice gets a name. */
public final class FormulaText {
  private static final Map<Primitive, String> OPERATORS =
      Map.ofEntries(
          Map.entry(ADD, "+"),
          Map.entry(SUBTRACT, "-"),
          Map.entry(MULTIPLY, "*"),
          Map.entry(DIVIDE, "/"),
          Map.entry(REMAINDER, "%"),
          Map.entry(AND, "&"),
          Map.entry(OR, "|"),
          Map.entry(XOR, "^"),
          Map.entry(SHIFT_LEFT, "<<"),
          Map.entry(SHIFT_RIGHT, ">>"),
          Map.entry(EQUAL, "=="),
          Map.entry(LESS, "<"));
  private static final int LONGEST_PART = 80;

  private FormulaText() {}

  /** The lines that name shared parts, and then a line for each labelled formula. */
  public static List<String> lines(Map<String, Term> formulas) {
    List<Term> nodes = Evaluator.inOrder(List.copyOf(formulas.values()));
    Map<Term, Integer> uses = new HashMap<>();
    nodes.forEach(node -> node.arguments().forEach(a -> uses.merge(a, 1, Integer::sum)));
    Map<Term, String> texts = new HashMap<>();
    List<String> lines = new ArrayList<>();
    for (Term node : nodes) {
      String text =
          node.primitive() == VARIABLE
              ? "v" + texts.size()
              : text(node, node.arguments().stream().map(texts::get).toList());
      boolean isShared = uses.getOrDefault(node, 0) > 1 && !node.arguments().isEmpty();
      if (isShared || (text.length() > LONGEST_PART && uses.containsKey(node))) {
        lines.add("let t" + lines.size() + " = " + text);
        text = "t" + (lines.size() - 1);
      }
      texts.put(node, text);
    }
    formulas.forEach((label, formula) -> lines.add(label + " " + texts.get(formula)));
    return lines;
  }

  private static String text(Term node, List<String> arguments) {
    String operator = OPERATORS.get(node.primitive());
    if (node.primitive() == XOR && node.argument(1).is(Bits.ones(node.width()))) {
      return (node.width() == 1 ? "!" : "~") + arguments.get(0);
    } else if (operator != null) {
      return "(" + String.join(" " + operator + " ", arguments) + ")";
    }
    String list = arguments.isEmpty() ? "" : "(" + String.join(", ", arguments) + ")";
    return switch (node.primitive()) {
      case CONSTANT -> node.width() == 1 ? Boolean.toString(node.is(1)) : number(node.value());
      case INPUT, QUERY, TEXELS ->
          node.name() + (node.value() == 0 ? "" : "." + node.value()) + list;
      case SELECT -> "(%s ? %s : %s)".formatted(arguments.toArray());
      case RESIZE -> "zext<" + node.width() + ">" + list;
      case SIGN_EXTEND -> "sext<" + node.width() + ">" + list;
      case DWORDS -> "join" + list;
      default ->
          node.primitive().spelling()
              + (node.primitive().shape().endsWith("W") ? "<" + node.width() + ">" : "")
              + list;
    };
  }

  public static String number(long bits) {
    return bits >= 0 && bits < 100 ? Long.toString(bits) : "0x" + Long.toHexString(bits);
  }
}
