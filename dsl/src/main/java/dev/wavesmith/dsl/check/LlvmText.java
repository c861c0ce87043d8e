package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Parameter;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks a line of an LLVM instruction's text, and numbers the operands in it. */
final class LlvmText {
  private static final Pattern HOLE = Pattern.compile("\\{(\\w+)(?:\\.(\\w+))?}");
  private static final Pattern CHOICE = Pattern.compile("\\[(\\w+):([^\\[\\]]*)]");
  private static final List<String> VIEWS = List.of("value", "type", "dwords", "floats");

  private final Expr.Text line;
  private final Signature instance;
  private final List<Parameter> operands;

  private LlvmText(Expr.Text line, Signature instance) {
    this.line = line;
    this.instance = instance;
    operands = Stream.concat(instance.parameters().stream(), instance.results().stream()).toList();
  }

  /** The line as {@link dev.wavesmith.dsl.model.Llvm#texts} has it. */
  static String check(Expr.Text line, Signature instance) {
    return new LlvmText(line, instance).resolved();
  }

  private String resolved() {
    if (CHOICE.matcher(line.text()).replaceAll("$2").matches(".*(\\[|]|\\$\\{).*")) {
      throw new CheckFailure(
          line.span(),
          "this text has a bracket or a hole that means nothing",
          "write a choice as [operand:first|second], and check the names after 'each'");
    }
    String chosen = CHOICE.matcher(line.text()).replaceAll(this::choice);
    return HOLE.matcher(chosen).replaceAll(this::hole).replace('\'', '"');
  }

  private String choice(MatchResult choice) {
    int index = indexOf(choice.group(1));
    if (!operands.get(index).isConstant()) {
      throw new CheckFailure(
          line.span(),
          "'" + choice.group(1) + "' is not known when the text is written",
          "choose by a 'const' operand");
    }
    return Matcher.quoteReplacement("[" + index + ":" + choice.group(2) + "]");
  }

  private String hole(MatchResult hole) {
    int index = indexOf(hole.group(1));
    String view = Objects.requireNonNullElse(hole.group(2), "");
    if (VIEWS.contains(view) && !view.equals("value")) {
      return "{" + index + "." + view + "}";
    } else if (!view.isEmpty() && !view.equals("value")) {
      throw Declarations.unknown(new Name(line.span(), view), "part of an operand", VIEWS);
    } else if (index >= instance.parameters().size()) {
      throw new CheckFailure(
          line.span(), "the last line gives the result, which has no name", "write {d.type}");
    }
    return (view.isEmpty() ? "{" + index + ".type} {" : "{") + index + "}";
  }

  private int indexOf(String name) {
    List<String> names = operands.stream().map(Parameter::name).toList();
    if (!names.contains(name)) {
      throw Declarations.unknown(new Name(line.span(), name), "operand", names);
    }
    return names.indexOf(name);
  }
}
