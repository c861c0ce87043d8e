package dev.wavesmith.generator.book;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the templates show. Every string is plain text, and every address is from the book's root.
 */
final class View {
  private View() {}

  /** A piece of text, which may lead somewhere or have a class of the style sheet. */
  record Word(String text, @Nullable String href, @Nullable String style) {
    static Word plain(String text) {
      return new Word(text, null, null);
    }
  }

  /**
   * The processors that something holds for.
   *
   * @param on their names for the filter; null if it is all of them
   */
  record Where(@Nullable String on, List<Word> names) {}

  /** A labelled line of a description: code, or else prose. */
  record Fact(String label, List<Word> words, boolean isCode) {}

  record Line(int number, List<Word> words, boolean followsGap) {}

  record Source(String place, String href, List<Line> lines) {}

  /** A row of a table, which the filter hides if it is not for the chosen processor. */
  record Row(List<List<Word>> cells, Where where) {}

  /** The last column of a table that {@code showsWhere} names each row's processors. */
  record Table(String title, List<String> headings, List<Row> rows, boolean showsWhere) {}

  /** Neighbouring bits of a diagram. */
  record Cell(int bits, String high, String low, String label, String style) {}

  /** The dwords of an encoding, each from its highest bit down. */
  record Diagram(List<Word> caption, List<List<Cell>> dwords, Where where) {}

  /** One of the definitions that a name has; generations can replace what they inherit. */
  record Variant(
      Where where,
      @Nullable String comment,
      List<Fact> facts,
      List<Diagram> diagrams,
      List<Table> tables,
      @Nullable Source source) {}

  /** The page of a named thing. */
  record Page(
      String kind,
      String name,
      @Nullable Word verdict,
      Where where,
      List<Variant> variants,
      List<Table> tables) {}
}
