package dev.wavesmith.conformance.random;

import java.util.ArrayList;
import java.util.List;

/** The text of a program as it grows, and the variables that are in scope at its end. */
final class Code {
  private final StringBuilder text = new StringBuilder();
  private final List<Variable> visible = new ArrayList<>();
  private int depth;
  private int names;

  List<Variable> visible() {
    return visible;
  }

  String freshName(String prefix) {
    return prefix + names++;
  }

  void line(String line) {
    text.append("  ".repeat(depth)).append(line).append('\n');
  }

  void declare(String line, Variable... variables) {
    line(line);
    visible.addAll(List.of(variables));
  }

  /** Writes a block, whose variables go out of scope after it. */
  void block(String head, Runnable body, String tail) {
    int outer = visible.size();
    line((head + " {").strip());
    depth++;
    body.run();
    depth--;
    line("}" + tail);
    visible.subList(outer, visible.size()).clear();
  }

  /** Mixes a variable's value into the invocation's result, so that a wrong one shows. */
  void observe(Variable variable) {
    for (int element = 0; element < Math.max(variable.elements(), 1); element++) {
      for (int component = 0; component < variable.type().length(); component++) {
        String value =
            variable.at("" + element) + (variable.type().length() > 1 ? "[" + component + "]" : "");
        boolean floating = variable.type().floating();
        line("hash = hash * 0x9e3779b1u + " + (floating ? "bitsOf(" : "uint(") + value + ");");
        if (variable.type().bits() == 64 && !floating) {
          line("hash = hash * 0x9e3779b1u + uint(" + value + " >> 32);");
        }
      }
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
