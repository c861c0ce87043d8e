package dev.wavesmith.generator.book;

import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.generator.book.Topic.Chapter;
import dev.wavesmith.generator.book.View.Fact;
import dev.wavesmith.generator.book.View.Line;
import dev.wavesmith.generator.book.View.Source;
import dev.wavesmith.generator.book.View.Word;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shows code of the definitions, in which calls and families of widths lead to their definitions.
 */
final class Listings {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<comment>//.*)|\"[^\"\\n]*\"|(?<![\\w}.])(?<name>[A-Za-z_]\\w*+)(?![$])|(?<![\\w}])(?<number>\\d[\\w.]*+)");
  private static final List<Chapter> CALLED =
      List.of(Chapter.OPERATION, Chapter.INSTRUCTION, Chapter.LLVM_INSTRUCTION, Chapter.FUNCTION);

  private final Sources sources;
  private final Contents contents;

  Listings(Sources sources, Contents contents) {
    this.sources = sources;
    this.contents = contents;
  }

  List<Word> code(String text) {
    List<Word> words = new ArrayList<>();
    Matcher token = TOKEN.matcher(text);
    int done = 0;
    while (token.find()) {
      String href =
          token.group("name") == null
              ? null
              : isCalled(text, token.end())
                  ? definitionOf(token.group())
                  : sourceOf(Item.Widths.class, token.group());
      String style =
          token.group("comment") != null
              ? "comment"
              : token.group("number") != null ? "number" : null;
      if (href != null || style != null) {
        words.add(Word.plain(text.substring(done, token.start())));
        words.add(new Word(token.group(), href, style));
        done = token.end();
      }
    }
    words.add(Word.plain(text.substring(done)));
    return words;
  }

  /** Adds a line of code to a description, unless it is empty. */
  void addCode(List<Fact> facts, String label, String text) {
    if (!text.isEmpty()) {
      facts.add(new Fact(label, code(text), true));
    }
  }

  static void addProse(List<Fact> facts, String label, String text) {
    if (!text.isEmpty()) {
      facts.add(new Fact(label, List.of(Word.plain(text)), false));
    }
  }

  private @Nullable String definitionOf(String name) {
    for (Chapter chapter : CALLED) {
      Topic topic = contents.find(chapter, name);
      if (topic != null) {
        return topic.href();
      }
    }
    return sourceOf(Item.Callable.class, name);
  }

  private static boolean isCalled(String text, int after) {
    return text.startsWith("(", after) || text.startsWith("<", after);
  }

  private @Nullable String sourceOf(Class<? extends Item> kind, String name) {
    return sources.named(kind, name).stream()
        .findFirst()
        .map(item -> sources.href(item.name().span()))
        .orElse(null);
  }

  Source excerpt(Span place) {
    return new Source(
        place.toString(),
        sources.href(place),
        lines(place.file(), sources.file(place.file()).around(place)));
  }

  List<Line> wholeFile(String file) {
    return lines(
        file, IntStream.rangeClosed(1, sources.file(file).lines().size()).boxed().toList());
  }

  private List<Line> lines(String file, Collection<Integer> numbers) {
    List<Line> lines = new ArrayList<>();
    for (int number : numbers) {
      boolean followsGap = !lines.isEmpty() && lines.get(lines.size() - 1).number() != number - 1;
      lines.add(new Line(number, code(sources.file(file).lines().get(number - 1)), followsGap));
    }
    return lines;
  }
}
