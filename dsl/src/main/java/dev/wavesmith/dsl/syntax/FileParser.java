package dev.wavesmith.dsl.syntax;

import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.parser.DefinitionsLexer;
import dev.wavesmith.dsl.parser.DefinitionsParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/**
 * Parses a file. An item with a syntax error is reported and cut out, and the rest is parsed again.
 * Indentation says where such an item ends, since its brackets may not match.
 */
final class FileParser {
  /** A parse tree, and the tokens that hold its doc comments. */
  record Parsed(List<DefinitionsParser.ItemContext> items, CommonTokenStream tokens) {}

  private static final int MAX_NESTING = 150;
  private static final int MAX_ERRORS = 50;

  private static final IntervalSet ITEM_KEYWORDS =
      DefinitionsParser._ATN.nextTokens(
          DefinitionsParser._ATN.ruleToStartState[DefinitionsParser.RULE_item]);

  /** Refuses nesting that the recursive passes could not follow. */
  private static final class ShallowParser extends DefinitionsParser {
    ShallowParser(CommonTokenStream tokens, PredictionMode mode) {
      super(tokens);
      removeErrorListeners();
      setErrorHandler(new BailErrorStrategy());
      getInterpreter().setPredictionMode(mode);
    }

    @Override
    public void enterRule(ParserRuleContext node, int state, int rule) {
      super.enterRule(node, state, rule);
      limit(node);
    }

    @Override
    public void enterRecursionRule(ParserRuleContext node, int state, int rule, int precedence) {
      super.enterRecursionRule(node, state, rule, precedence);
      limit(node);
    }

    private void limit(ParserRuleContext node) {
      if (node.depth() > MAX_NESTING) {
        throw new ParseCancellationException(new TooDeep(this, node));
      }
    }
  }

  private static final class TooDeep extends RecognitionException {
    private static final long serialVersionUID = 1L;

    TooDeep(DefinitionsParser parser, ParserRuleContext node) {
      super(parser, parser.getInputStream(), node);
      setOffendingToken(parser.getCurrentToken());
    }
  }

  private final String file;
  private final Diagnostics diagnostics;
  private final List<Token> tokens;

  private FileParser(String file, String text, Diagnostics diagnostics) {
    this.file = file;
    this.diagnostics = diagnostics;
    CommonTokenStream all =
        new CommonTokenStream(new DefinitionsLexer(CharStreams.fromString(text)));
    all.fill();
    tokens = new ArrayList<>(all.getTokens());
  }

  static Parsed parse(String file, String text, Diagnostics diagnostics) {
    if (text.indexOf('\0') < 0) {
      return new FileParser(file, text, diagnostics).parse();
    }
    diagnostics.report(new Span(file, 1, 1, 1), "this file is not UTF-8 text", "save it as UTF-8");
    diagnostics.skipped(List.of("*"));
    return parse(file, "", diagnostics);
  }

  private Parsed parse() {
    for (int errors = 0; ; errors++) {
      try {
        // The quick mode is exact for text that it accepts.
        return parse(PredictionMode.SLL);
      } catch (ParseCancellationException mayBeSpurious) {
        try {
          return parse(PredictionMode.LL);
        } catch (ParseCancellationException failure) {
          recover((RecognitionException) Objects.requireNonNull(failure.getCause()));
          if (errors == MAX_ERRORS) {
            cut(0, tokens.size() - 1);
          }
        }
      }
    }
  }

  private Parsed parse(PredictionMode mode) {
    CommonTokenStream stream = new CommonTokenStream(new ListTokenSource(tokens));
    return new Parsed(new ShallowParser(stream, mode).file().item(), stream);
  }

  private void recover(RecognitionException error) {
    int at = error.getOffendingToken().getTokenIndex();
    int inside = at - 1;
    boolean isInItem = false;
    for (ParserRuleContext node = (ParserRuleContext) error.getCtx();
        node != null;
        node = node.getParent()) {
      if (node instanceof DefinitionsParser.EachItemContext each && each.eachHead() != null) {
        // What the item defines may be named by a row of the "each".
        skip(each.getStart().getTokenIndex(), at);
      } else if (!isInItem
          && node instanceof DefinitionsParser.ItemContext
          && !(node instanceof DefinitionsParser.GenerationItemContext)) {
        isInItem = true;
        inside = node.getStart().getTokenIndex();
      }
    }
    int start = inside;
    while (start >= 0 && !(startsItem(start) && (isInItem || end(start) > at))) {
      start--;
    }
    if (start < 0) {
      // Between items, or after a block that lacks its closing brace.
      start = tokens.get(at).getType() == Token.EOF ? lastOuterItem() : at;
    }
    int end = end(start);
    if (at >= end && !(error instanceof TooDeep)) {
      int last = end - 1;
      while (tokens.get(last).getChannel() != Token.DEFAULT_CHANNEL) {
        last--;
      }
      diagnostics.report(
          span(tokens.get(last)),
          "this definition is not finished",
          "complete it, and check that each bracket is closed");
    } else {
      report(error);
    }
    cut(start, end);
  }

  private int lastOuterItem() {
    int start = tokens.size() - 2;
    while (start > 0 && !(startsItem(start) && tokens.get(start).getCharPositionInLine() == 0)) {
      start--;
    }
    return start;
  }

  private void report(RecognitionException error) {
    Token token = error.getOffendingToken();
    if (error instanceof TooDeep) {
      diagnostics.report(
          span(token), "this is nested too deeply", "name a part of it with 'let' or 'fn'");
    } else if (token.getType() == DefinitionsLexer.STRAY) {
      diagnostics.report(
          span(token),
          "this character is not part of the language",
          token.getText().equals("\"")
              ? "close the string on this line"
              : "remove it, or put it in a comment");
    } else {
      IntervalSet expected = error.getExpectedTokens();
      String fix =
          expected.size() <= 3 && !expected.contains(Token.EOF)
              ? expected.toList().stream()
                  .map(DefinitionsLexer.VOCABULARY::getDisplayName)
                  .collect(
                      Collectors.joining(
                          " or ", "write ", " here, or check the brackets and commas before it"))
              : "check the keywords, brackets and commas up to this place";
      diagnostics.report(span(token), "unexpected '" + token.getText() + "'", fix);
    }
  }

  private Span span(Token token) {
    return new Span(
        file, token.getLine(), token.getCharPositionInLine() + 1, token.getText().length());
  }

  private boolean startsLine(int index) {
    return index == 0 || tokens.get(index - 1).getLine() < tokens.get(index).getLine();
  }

  /** A keyword that is a row's name, as in {@code op 22:16}, has no name after it. */
  private boolean startsItem(int index) {
    return startsLine(index)
        && ITEM_KEYWORDS.contains(tokens.get(index).getType())
        && tokens.get(index + 1).getText().matches("[a-zA-Z_$].*");
  }

  /** The first token after an item: the next item, or the brace that closes what holds it. */
  private int end(int start) {
    int column = tokens.get(start).getCharPositionInLine();
    int end = start + 1;
    for (; end < tokens.size() - 1; end++) {
      Token token = tokens.get(end);
      int indent = token.getCharPositionInLine() - column;
      if (startsItem(end)
          ? indent <= 0
          : indent < 0 && startsLine(end) && token.getText().equals("}")) {
        break;
      }
    }
    return end;
  }

  private void skip(int start, int end) {
    diagnostics.skipped(
        tokens.subList(start, end).stream()
            .map(Token::getText)
            .filter(word -> word.matches("[\\w${}]+"))
            .toList());
  }

  private void cut(int start, int end) {
    skip(start, end);
    tokens.subList(start, end).clear();
  }
}
