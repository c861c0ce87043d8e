package dev.wavesmith.generator.book;

import dev.wavesmith.dsl.check.Generation;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.generator.book.Topic.Chapter;
import dev.wavesmith.generator.book.View.Fact;
import dev.wavesmith.generator.book.View.Row;
import dev.wavesmith.generator.book.View.Table;
import dev.wavesmith.generator.book.View.Variant;
import dev.wavesmith.generator.book.View.Where;
import dev.wavesmith.generator.book.View.Word;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes a generation or processor: what it has, and how it differs from its parent. */
final class Generations {
  private final Sources sources;
  private final Processors processors;
  private final Contents contents;
  private final Listings listings;

  Generations(Sources sources, Processors processors, Contents contents, Listings listings) {
    this.sources = sources;
    this.processors = processors;
    this.contents = contents;
    this.listings = listings;
  }

  private Generation of(Topic topic) {
    return processors.generations.stream()
        .filter(g -> g.name().equals(topic.name))
        .findFirst()
        .orElseThrow();
  }

  Where where(Topic topic) {
    return processors.where(processors.idsFrom(of(topic)));
  }

  String summary(Topic topic) {
    Generation parent = of(topic).parent();
    return parent == null ? "" : "extends " + parent.name();
  }

  Variant variant(Topic topic) {
    Generation generation = of(topic);
    Where where = where(topic);
    List<Fact> facts = new ArrayList<>();
    addLinks(
        facts,
        "Extends",
        Stream.ofNullable(generation.parent()).map(parent -> Processors.link(parent.name())));
    addLinks(
        facts,
        "Extended by",
        processors.generations.stream()
            .filter(
                other -> other.parent() != null && other.parent().name().equals(generation.name()))
            .map(child -> Processors.link(child.name())));
    listings.addCode(facts, "Features", String.join(", ", generation.features()));
    addLinks(
        facts,
        "Formats",
        generation.formats().keySet().stream().map(name -> link(Chapter.FORMAT, name)));
    List<Target> targets = processors.targetsOf(generation.name());
    if (!targets.isEmpty()) {
      facts.add(
          new Fact(
              "Has",
              List.of(
                  list(Chapter.INSTRUCTION, targets),
                  Word.plain(", "),
                  list(Chapter.RULE, targets)),
              false));
    }
    List<Table> tables =
        List.of(limits(targets, where), waits(generation, targets), differences(generation, where));
    return new Variant(where, null, facts, List.of(), tables, null);
  }

  /** Leads to a chapter's list, filtered by a processor. */
  private Word list(Chapter chapter, List<Target> targets) {
    long count =
        contents.of(chapter).stream()
            .filter(topic -> targets.stream().anyMatch(t -> topic.targets().contains(t.id())))
            .count();
    return new Word(
        count + " " + chapter.folder() + "s",
        chapter.folder() + "s.html?on=" + targets.get(0).processor(),
        null);
  }

  private Word link(Chapter chapter, String name) {
    Topic topic = contents.find(chapter, name);
    return topic == null ? new Word(name, null, "code") : topic.link();
  }

  private static void addLinks(List<Fact> facts, String label, Stream<Word> links) {
    List<Word> words = separated(links);
    if (!words.isEmpty()) {
      facts.add(new Fact(label, words, false));
    }
  }

  private static List<Word> separated(Stream<Word> words) {
    return words.flatMap(word -> Stream.of(Word.plain(", "), word)).skip(1).toList();
  }

  private static Table limits(List<Target> targets, Where where) {
    List<Row> rows = new ArrayList<>();
    for (String name :
        targets.isEmpty() ? List.<String>of() : targets.get(0).parameters().keySet()) {
      Stream<String> values =
          targets.stream().map(target -> String.valueOf(target.parameters().get(name)));
      rows.add(
          new Row(
              Stream.concat(Stream.of(name), values)
                  .map(text -> List.of(new Word(text, null, "code")))
                  .toList(),
              where));
    }
    return new Table(
        "Limits",
        Stream.concat(Stream.of("Name"), targets.stream().map(t -> "wave" + t.waveSize())).toList(),
        rows,
        false);
  }

  private Table waits(Generation generation, List<Target> targets) {
    Map<List<List<Word>>, List<String>> rows = new LinkedHashMap<>();
    for (Target target : targets) {
      for (Target.Counter counter : target.counters()) {
        String counted =
            Stream.concat(
                    counter.inOrder().stream().map(name -> name + " in order"),
                    counter.anyOrder().stream().map(name -> name + " in any order"))
                .collect(Collectors.joining(", ", "Counts ", "."));
        rows.computeIfAbsent(
                List.of(
                    List.of(new Word(counter.name(), null, "code")), List.of(Word.plain(counted))),
                unused -> new ArrayList<>())
            .add(target.id());
      }
      for (var hazard : target.hazards()) {
        rows.computeIfAbsent(hazard(generation, hazard.name()), unused -> new ArrayList<>())
            .add(target.id());
      }
    }
    return new Table(
        "Counters and hazards",
        List.of("Name", "Rule"),
        rows.entrySet().stream()
            .map(row -> new Row(row.getKey(), processors.where(row.getValue())))
            .toList(),
        true);
  }

  /**
   * A generation states only what differs from its parent, so its own items are the differences.
   */
  private Table differences(Generation generation, Where where) {
    Map<String, List<Word>> byKind = new LinkedHashMap<>();
    for (Item item : generation.own()) {
      String name = item.name().text();
      if (item instanceof Item.Opcodes table) {
        table
            .rows()
            .forEach(
                row ->
                    byKind
                        .computeIfAbsent("opcodes " + name, unused -> new ArrayList<>())
                        .add(link(Chapter.INSTRUCTION, row.instruction().text())));
      } else {
        byKind
            .computeIfAbsent(keyword(item), unused -> new ArrayList<>())
            .add(new Word(name, sources.href(item.name().span()), "name"));
      }
    }
    List<Row> rows = new ArrayList<>();
    byKind.forEach(
        (kind, names) ->
            rows.add(
                new Row(
                    List.of(List.of(new Word(kind, null, "name")), separated(names.stream())),
                    where)));
    Generation parent = generation.parent();
    return new Table(
        parent == null ? "What it defines" : "What differs from " + parent.name(),
        List.of("Kind", "Names"),
        rows,
        false);
  }

  /** A hazard is shown as the nearest generation that has it wrote it. */
  private List<List<Word>> hazard(Generation processor, String name) {
    Span place =
        Stream.concat(
                Stream.iterate(processor, Objects::nonNull, Generation::parent)
                    .flatMap(level -> level.own().stream()),
                sources.items.stream())
            .filter(item -> item instanceof Item.Hazard && item.name().text().equals(name))
            .findFirst()
            .orElseThrow()
            .name()
            .span();
    return List.of(
        List.of(new Word(name, sources.href(place), "name")),
        List.of(new Word(sources.text(place), null, "detail")));
  }

  private static String keyword(Item item) {
    if (item instanceof Item.Change change) {
      return change.adds() ? "adds" : "drops";
    } else if (item instanceof Item.Callable callable) {
      return callable.kind();
    } else if (item instanceof Item.Rule rule) {
      return rule.kind();
    }
    return item instanceof Item.Table table
        ? table.kind()
        : item.getClass().getSimpleName().toLowerCase(Locale.ROOT);
  }
}
