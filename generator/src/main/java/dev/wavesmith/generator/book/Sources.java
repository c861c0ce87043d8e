package dev.wavesmith.generator.book;

import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.syntax.ItemLines;
import dev.wavesmith.dsl.syntax.ItemReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Checked definitions as they are written. */
final class Sources {
  final Map<String, ItemLines> files = new TreeMap<>();
  final List<Item> items = new ArrayList<>();

  private final Map<String, String> pages = new HashMap<>();
  private final Map<String, List<Item>> byName = new HashMap<>();

  Sources(Map<String, String> sources) {
    Definitions.asEditorsShow(sources)
        .forEach(
            (file, text) -> {
              files.put(file, new ItemLines(file, text));
              items.addAll(ItemReader.read(file, text, new Diagnostics()));
              String page = "source/" + file.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "-");
              pages.put(
                  file,
                  (pages.containsValue(page + ".html") ? page + "_" + pages.size() : page)
                      + ".html");
            });
    items.forEach(this::index);
  }

  private void index(Item item) {
    byName.computeIfAbsent(item.name().text(), unused -> new ArrayList<>()).add(item);
    if (item instanceof Item.Generation generation) {
      generation.items().forEach(this::index);
    }
  }

  /** The item that gives a name its definition at a place. */
  <T extends Item> T at(Class<T> kind, String name, Span place) {
    return named(kind, name).stream()
        .filter(item -> item.name().span().equals(place))
        .findFirst()
        .orElseThrow();
  }

  <T extends Item> List<T> named(Class<T> kind, String name) {
    return byName.getOrDefault(name, List.of()).stream()
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }

  ItemLines file(String name) {
    return Objects.requireNonNull(files.get(name));
  }

  /** The item at a place, with its comment and the blocks that are around it. */
  String text(Span place) {
    ItemLines file = file(place.file());
    return file.around(place).stream()
        .map(number -> file.lines().get(number - 1))
        .collect(Collectors.joining("\n"));
  }

  String page(String file) {
    return Objects.requireNonNull(pages.get(file));
  }

  String href(Span place) {
    return page(place.file()) + "#L" + place.line();
  }
}
