package dev.wavesmith.dsl.syntax;

import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.parser.DefinitionsParser.ItemContext;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Finds the lines on which the items of a file are written. */
public final class ItemLines {
  private final List<String> lines;
  private final List<ItemContext> items;

  public ItemLines(String file, String text) {
    lines = text.lines().toList();
    items = FileParser.parse(file, text, new Diagnostics()).items();
  }

  /** The file's lines, of which the first has the number 1. */
  public List<String> lines() {
    return lines;
  }

  /** The item at a place, with the comment above it and the blocks that are around it. */
  public SortedSet<Integer> around(Span place) {
    SortedSet<Integer> numbers = new TreeSet<>();
    collect(items, place, numbers);
    return numbers;
  }

  private void collect(List<ItemContext> candidates, Span place, SortedSet<Integer> numbers) {
    for (ItemContext item : candidates) {
      if (compare(item.getStart(), place) <= 0 && compare(item.getStop(), place) >= 0) {
        int first = item.getStart().getLine();
        while (first > 1 && lines.get(first - 2).strip().startsWith("//")) {
          first--;
        }
        List<ItemContext> inner = item.getRuleContexts(ItemContext.class);
        int last = inner.isEmpty() ? item.getStop().getLine() : openingLine(item, inner.get(0));
        for (int line = first; line <= last; line++) {
          numbers.add(line);
        }
        numbers.add(item.getStop().getLine());
        collect(inner, place, numbers);
      }
    }
  }

  private static int openingLine(ItemContext block, ItemContext firstInside) {
    return ((TerminalNode) block.getChild(block.children.indexOf(firstInside) - 1))
        .getSymbol()
        .getLine();
  }

  private static int compare(Token token, Span place) {
    return token.getLine() != place.line()
        ? token.getLine() - place.line()
        : token.getCharPositionInLine() + 1 - place.column();
  }
}
