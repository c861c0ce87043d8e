package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.syntax.Item;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A generation or processor as it is written, for those who read definitions. The model has only
 * what results for each processor.
 *
 * @param own the items of all its parts, without what it inherits
 * @param features also the inherited ones, as are the formats
 */
public record Generation(
    String name,
    boolean isProcessor,
    @Nullable Generation parent,
    List<Item> own,
    Set<String> features,
    Map<String, Format> formats) {

  /**
   * A format with all the rows that it inherits.
   *
   * @param lineage its name, and then those of the formats that it extends
   */
  public record Format(Span span, List<String> lineage, int bits, List<Item.FormatRow> rows) {}

  private record Level(Generation generation, Declarations declarations) {}

  /** Those of items that have been checked; each comes after its parent. */
  public static List<Generation> all(List<Item> items) {
    Declarations top = new Declarations().with(items, new Diagnostics());
    Map<String, Level> levels = new LinkedHashMap<>();
    top.all(Item.Generation.class).forEach(item -> level(item, top, levels));
    return levels.values().stream().map(Level::generation).toList();
  }

  private static Level level(Item.Generation item, Declarations top, Map<String, Level> levels) {
    Level known = levels.get(item.name().text());
    if (known != null) {
      return known;
    }
    Level parent =
        item.parent() == null
            ? null
            : level(top.find(Item.Generation.class, item.parent(), "generation"), top, levels);
    Diagnostics none = new Diagnostics();
    Declarations own = (parent == null ? top : parent.declarations()).with(item.items(), none);
    Map<String, Format> formats = new LinkedHashMap<>();
    for (Item.Format format : own.all(Item.Format.class)) {
      // A generation that is no processor may leave a format for its children to complete.
      none.attempt(
          () -> {
            FormatChecker.Layout layout = FormatChecker.check(format, own, none);
            formats.put(
                layout.name(),
                new Format(layout.span(), layout.lineage(), layout.bits(), layout.rows()));
          });
    }
    Generation generation =
        new Generation(
            item.name().text(),
            item.isProcessor(),
            parent == null ? null : parent.generation(),
            item.items(),
            own.features,
            formats);
    levels.put(generation.name(), new Level(generation, own));
    return new Level(generation, own);
  }

  /** Whether this is another generation, or comes from it. */
  public boolean descendsFrom(Generation other) {
    return name.equals(other.name) || (parent != null && parent.descendsFrom(other));
  }
}
