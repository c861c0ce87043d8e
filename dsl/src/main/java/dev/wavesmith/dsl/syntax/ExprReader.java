package dev.wavesmith.dsl.syntax;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Consequence;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.parser.DefinitionsParser;
import dev.wavesmith.dsl.parser.DefinitionsParser.ExprContext;
import dev.wavesmith.dsl.syntax.Expr.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/**
 * Turns the parse trees of expressions and statements into syntax, under one row of each "each".
 */
final class ExprReader {
  private static final Pattern HOLE = Pattern.compile("\\$\\{(\\w+)}");
  private static final Pattern NAME = Pattern.compile("(?!\\d)(?:\\w++|\\$\\{\\w+})+");

  private final String file;
  private final Map<String, Expr> substitutions;

  /** The parts that each substitution has. */
  private final Map<String, Integer> sizes;

  /** The reader of the whole file, which counts all expansions. */
  private final @Nullable ExprReader outermost;

  private int expansions;
  private int depth;
  private int parts;

  ExprReader(String file) {
    this(file, Map.of(), Map.of(), null);
  }

  private ExprReader(
      String file,
      Map<String, Expr> substitutions,
      Map<String, Integer> sizes,
      @Nullable ExprReader outermost) {
    this.file = file;
    this.substitutions = substitutions;
    this.sizes = sizes;
    this.outermost = outermost;
  }

  boolean isInEach() {
    return outermost != null;
  }

  /** A reader for each row of an "each". */
  List<ExprReader> rows(DefinitionsParser.EachHeadContext head) {
    List<ExprReader> readers = new ArrayList<>();
    List<DefinitionsParser.NameContext> names = head.names().name();
    ExprReader counter = outermost == null ? this : outermost;
    counter.expansions += head.eachRow().size();
    if (counter.expansions > Limits.EXPANSIONS) {
      throw counter.expansions - head.eachRow().size() > Limits.EXPANSIONS
          ? new Consequence(span(head))
          : new CheckFailure(
              span(head),
              "this file expands to more than " + Limits.EXPANSIONS + " rows",
              "nest fewer 'each', or split the file");
    }
    for (DefinitionsParser.EachRowContext row : head.eachRow()) {
      if (row.expr().size() != names.size()) {
        throw new CheckFailure(
            span(row),
            "this row has " + row.expr().size() + " values for " + names.size() + " names",
            "give one value for each name");
      }
      Map<String, Expr> extended = new HashMap<>(substitutions);
      Map<String, Integer> extendedSizes = new HashMap<>(sizes);
      for (int i = 0; i < names.size(); i++) {
        extended.put(names.get(i).getText(), expr(row.expr(i)));
        extendedSizes.put(names.get(i).getText(), parts);
      }
      readers.add(new ExprReader(file, extended, extendedSizes, counter));
    }
    return readers;
  }

  Span span(ParserRuleContext node) {
    Token start = node.getStart();
    int length = node.getStop().getStopIndex() - start.getStartIndex() + 1;
    return new Span(file, start.getLine(), start.getCharPositionInLine() + 1, length);
  }

  Span span(Token token) {
    return new Span(
        file, token.getLine(), token.getCharPositionInLine() + 1, token.getText().length());
  }

  /** A name that is complete once each "each" has filled its holes. */
  Name name(DefinitionsParser.NameContext node) {
    Name name = usedName(node);
    if (name.text().contains("${")) {
      throw new CheckFailure(
          name.span(),
          "no 'each' fills the hole in '" + name.text() + "'",
          "check the names after 'each'; a hole takes a name, a number or a string");
    }
    return name;
  }

  /** A name in an expression, where a constant can also fill a hole. */
  private Name usedName(DefinitionsParser.NameContext node) {
    String text = node.getText();
    if (substitutions.get(text) instanceof Name substitute) {
      return new Name(span(node), substitute.text());
    }
    boolean hasHoles = text.contains("${");
    text = hasHoles ? filled(text) : text;
    if (text.length() > Limits.NAME_LENGTH || (hasHoles && !NAME.matcher(text).matches())) {
      throw new CheckFailure(
          span(node),
          "this does not make a name",
          "start with a letter, and use at most "
              + Limits.NAME_LENGTH
              + " letters, digits and underscores");
    }
    return new Name(span(node), text);
  }

  private String filled(String text) {
    return HOLE.matcher(text).replaceAll(hole -> Matcher.quoteReplacement(filling(hole)));
  }

  private String filling(MatchResult hole) {
    Expr value = substitutions.get(hole.group(1));
    if (value instanceof Name name) {
      return name.text();
    } else if (value instanceof Expr.Int number) {
      return Long.toUnsignedString(number.value());
    }
    return value instanceof Expr.Text string ? string.text() : hole.group();
  }

  List<Name> names(DefinitionsParser.@Nullable NamesContext node) {
    return node == null ? List.of() : node.name().stream().map(this::name).toList();
  }

  long number(TerminalNode node) {
    String digits = node.getText().replace("_", "");
    int radix = digits.startsWith("0x") ? 16 : digits.startsWith("0b") ? 2 : 10;
    try {
      return Long.parseUnsignedLong("0" + digits.substring(radix == 10 ? 0 : 2), radix);
    } catch (NumberFormatException tooLarge) {
      throw new CheckFailure(
          span(node.getSymbol()), "this number needs more than 64 bits", "split it");
    }
  }

  /** A number that is a size, a position or an opcode. */
  int smallNumber(TerminalNode node) {
    long value = number(node);
    if (value >>> 24 != 0) {
      throw new CheckFailure(
          span(node.getSymbol()), "this number is too large here", "stay below 2^24");
    }
    return (int) value;
  }

  Expr.Text text(TerminalNode node) {
    String quoted = node.getText();
    return new Expr.Text(span(node.getSymbol()), quoted.substring(1, quoted.length() - 1));
  }

  /** A string whose holes each "each" has filled. */
  Expr.Text filledText(TerminalNode node) {
    Expr.Text written = text(node);
    return new Expr.Text(written.span(), filled(written.text()));
  }

  Expr type(DefinitionsParser.TypeContext node) {
    if (node.expr() != null) {
      return expr(node.expr());
    }
    return node.name() != null
        ? reference(node.name())
        : new Expr.Int(span(node), number(node.INT()));
  }

  Expr reference(DefinitionsParser.NameContext node) {
    Expr substitute = substitutions.get(node.getText());
    if (substitute == null) {
      return usedName(node);
    }
    parts += sizes.getOrDefault(node.getText(), 0);
    return substitute;
  }

  Expr atom(DefinitionsParser.AtomContext node) {
    if (node.name() != null) {
      return reference(node.name());
    } else if (node.INT() != null) {
      return new Expr.Int(span(node), number(node.INT()));
    } else if (node.FLOAT() != null) {
      double value = Double.parseDouble(node.getText());
      if (Double.isInfinite(value)) {
        throw new CheckFailure(span(node), "no float is this large", "write its bits as a number");
      }
      return new Expr.Real(span(node), value);
    }
    return text(node.STRING());
  }

  @Nullable Expr optional(@Nullable ExprContext node) {
    return node == null ? null : expr(node);
  }

  Expr expr(ExprContext node) {
    parts = depth == 0 ? 1 : parts + 1;
    depth++;
    try {
      limitSize(node);
      Expr expr = read(node);
      limitSize(node);
      return expr;
    } finally {
      depth--;
    }
  }

  private void limitSize(ExprContext node) {
    if (parts > Limits.EXPRESSION_PARTS) {
      throw new CheckFailure(
          span(node),
          "this expression has more than " + Limits.EXPRESSION_PARTS + " parts",
          "name some of them with 'let' or 'fn'");
    }
  }

  private Expr read(ExprContext node) {
    Span span = span(node);
    if (node instanceof DefinitionsParser.CallExprContext call) {
      return call(call.call());
    } else if (node instanceof DefinitionsParser.AtomExprContext atom) {
      return atom(atom.atom());
    } else if (node instanceof DefinitionsParser.ParenExprContext group) {
      return expr(group.expr());
    } else if (node instanceof DefinitionsParser.SliceExprContext slice) {
      return slice(slice);
    } else if (node instanceof DefinitionsParser.UnaryExprContext unary) {
      return new Expr.Unary(span, unary.operator.getText(), expr(unary.expr()));
    } else if (node instanceof DefinitionsParser.BinaryExprContext binary) {
      return new Expr.Binary(
          span, binary.operator.getText(), expr(binary.expr(0)), expr(binary.expr(1)));
    } else if (node instanceof DefinitionsParser.FoldExprContext fold) {
      return new Expr.Fold(
          span, name(fold.name(0)), name(fold.name(1)), expr(fold.expr(0)), expr(fold.expr(1)));
    }
    List<ExprContext> parts = ((DefinitionsParser.ChoiceExprContext) node).expr();
    return new Expr.Choice(span, expr(parts.get(0)), expr(parts.get(1)), expr(parts.get(2)));
  }

  private Expr slice(DefinitionsParser.SliceExprContext node) {
    Span span = span(node);
    Expr value = expr(node.expr(0));
    Expr first = expr(node.expr(1));
    Expr one = new Expr.Int(span, 1);
    if (node.form == null) {
      return new Expr.Slice(span, value, first, one);
    }
    Expr second = expr(node.expr(2));
    if (node.form.getText().equals("+:")) {
      return new Expr.Slice(span, value, first, second);
    }
    Expr count = new Expr.Binary(span, "+", new Expr.Binary(span, "-", first, second), one);
    return new Expr.Slice(span, value, second, count);
  }

  Expr.Call call(DefinitionsParser.CallContext node) {
    List<Expr.Argument> arguments = new ArrayList<>();
    for (DefinitionsParser.ArgumentContext argument : node.argument()) {
      Name label = argument.name() == null ? null : name(argument.name());
      arguments.add(new Expr.Argument(label, expr(argument.expr())));
    }
    Name member = node.name().size() > 1 ? name(node.name(1)) : null;
    List<Expr> widths = node.type().stream().map(this::type).toList();
    return new Expr.Call(span(node), usedName(node.name(0)), member, widths, arguments);
  }

  List<Statement> block(DefinitionsParser.BlockContext node) {
    return node.statement().stream().map(this::statement).toList();
  }

  private Statement statement(DefinitionsParser.StatementContext node) {
    if (node instanceof DefinitionsParser.LetStatementContext let) {
      return new Statement.Let(names(let.names()), expr(let.expr()));
    } else if (node instanceof DefinitionsParser.AssignStatementContext assign) {
      return new Statement.Assign(name(assign.name()), expr(assign.expr()));
    } else if (node instanceof DefinitionsParser.IfStatementContext branch) {
      return ifChain(branch.ifChain());
    } else if (node instanceof DefinitionsParser.WhileStatementContext loop) {
      return new Statement.While(expr(loop.expr()), block(loop.block()));
    } else if (node instanceof DefinitionsParser.ReturnStatementContext result) {
      return new Statement.Return(expr(result.expr()));
    }
    return new Statement.Perform(call(((DefinitionsParser.CallStatementContext) node).call()));
  }

  private Statement ifChain(DefinitionsParser.IfChainContext node) {
    List<Statement> otherwise =
        node.ifChain() != null
            ? List.of(ifChain(node.ifChain()))
            : node.block().size() > 1 ? block(node.block(1)) : List.of();
    return new Statement.If(expr(node.expr()), block(node.block(0)), otherwise);
  }
}
