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

  /** Those of items that have been checked; each comes after its parent. */
  public static List<Generation> all(List<Item> items) {
    Declarations top = new Declarations().with(items, new Diagnostics());
    Inheritance inheritance = new Inheritance(top, new Diagnostics());
    Map<String, Generation> all = new LinkedHashMap<>();
    top.all(Item.Generation.class).forEach(item -> of(item, inheritance, all));
    return List.copyOf(all.values());
  }

  private static Generation of(
      Item.Generation item, Inheritance inheritance, Map<String, Generation> all) {
    Generation known = all.get(item.name().text());
    if (known != null) {
      return known;
    }
    Item.Generation extended = inheritance.parentOf(item);
    Generation parent = extended == null ? null : of(extended, inheritance, all);
    Diagnostics none = new Diagnostics();
    Declarations own = inheritance.of(item);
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
            item.name().text(), item.isProcessor(), parent, item.items(), own.features, formats);
    all.put(generation.name(), generation);
    return generation;
  }

  /** Whether this is another generation, or comes from it. */
  public boolean descendsFrom(Generation other) {
    return name.equals(other.name) || (parent != null && parent.descendsFrom(other));
  }
}
