package dev.wavesmith.generator.book;

import com.google.gson.Gson;
import dev.wavesmith.dsl.check.Generation;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.generator.audit.AuditReport;
import dev.wavesmith.generator.audit.Verdict;
import dev.wavesmith.generator.book.Topic.Chapter;
import dev.wavesmith.generator.book.View.Diagram;
import dev.wavesmith.generator.book.View.Page;
import dev.wavesmith.generator.book.View.Row;
import dev.wavesmith.generator.book.View.Table;
import dev.wavesmith.generator.book.View.Variant;
import dev.wavesmith.generator.book.View.Where;
import dev.wavesmith.generator.book.View.Word;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.Stream;

/** The rule book: a static site about some definitions and their audit. */
public final class Book {
  private final Sources sources;
  private final Processors processors;
  private final Contents contents;
  private final Listings listings;
  private final Descriptions descriptions;
  private final Encodings encodings;
  private final Generations generations;
  private final Verdicts verdicts;
  private final Site site;

  /** The model and the report must be those of the given files. */
  public Book(Map<String, String> files, Model model, AuditReport report) throws IOException {
    sources = new Sources(files);
    processors = new Processors(Generation.all(sources.items), model.targets());
    contents = new Contents(model, processors);
    listings = new Listings(sources, contents);
    descriptions = new Descriptions(sources, listings, processors);
    encodings = new Encodings(processors, listings);
    generations = new Generations(sources, processors, contents, listings);
    verdicts = new Verdicts(report, processors);
    site = new Site(model.hash());
    addFrontPage();
    for (Chapter chapter : Chapter.values()) {
      site.add(
          chapter.folder() + "s.html",
          chapter.title(),
          "chapter",
          Map.of("table", list(chapter.title(), contents.of(chapter)), "folder", chapter.folder()));
      contents
          .of(chapter)
          .forEach(
              topic ->
                  site.add(
                      topic.href(),
                      topic.name,
                      "topic",
                      Map.of("page", page(topic), "encodings", diagrams(topic))));
    }
    site.add(
        "spirv.html",
        SpirvSupport.TITLE,
        "spirv",
        Map.of("sections", SpirvSupport.sections(model)));
    addSources();
    addSearchIndex();
  }

  /** The text of each file, by its path. */
  public SortedMap<String, String> files() {
    return site.files;
  }

  public void writeTo(Path folder) throws IOException {
    for (Map.Entry<String, String> file : site.files.entrySet()) {
      Path path = folder.resolve(file.getKey());
      Files.createDirectories(path.toAbsolutePath().getParent());
      Files.writeString(path, file.getValue());
    }
  }

  private void addFrontPage() {
    Collection<Topic> rules = contents.of(Chapter.RULE);
    Map<String, Long> counts = new HashMap<>();
    for (Verdict verdict : Verdict.values()) {
      counts.put(
          verdict.toString(),
          rules.stream().filter(rule -> verdicts.worst(rule) == verdict).count());
    }
    List<Topic> unproved =
        rules.stream()
            .filter(rule -> verdicts.worst(rule) != Verdict.PROVED)
            .sorted(
                Comparator.comparing(
                    verdicts::worst, Comparator.nullsFirst(Comparator.<Verdict>reverseOrder())))
            .toList();
    site.add(
        "index.html",
        "Rule book",
        "front",
        Map.of(
            "total",
            rules.size(),
            "counts",
            counts,
            "unproved",
            list("Rules without a proof", unproved),
            "unchecked",
            list(
                "Instructions that no code from LLVM has checked",
                contents.of(Chapter.INSTRUCTION).stream()
                    .filter(descriptions::isUncheckedInstruction)
                    .toList())));
  }

  private Page page(Topic topic) {
    List<Variant> variants =
        switch (topic.chapter) {
          case FORMAT -> encodings.variants(topic);
          case GENERATION -> List.of(generations.variant(topic));
          default -> descriptions.variants(topic);
        };
    List<Table> tables = new ArrayList<>(List.of(verdicts.instances(topic)));
    if (topic.chapter == Chapter.FORMAT) {
      tables.add(encodings.instructions(topic));
    }
    for (String relation : Contents.RELATIONS) {
      List<Row> rows = new ArrayList<>();
      topic
          .users
          .getOrDefault(relation, Map.of())
          .forEach((user, ids) -> rows.add(row(user, processors.where(ids))));
      tables.add(table(relation, rows));
    }
    return new Page(topic.kind, topic.name, verdicts.badge(topic), where(topic), variants, tables);
  }

  private List<Diagram> diagrams(Topic topic) {
    return topic.chapter == Chapter.INSTRUCTION ? encodings.diagrams(topic) : List.of();
  }

  private Where where(Topic topic) {
    return topic.chapter == Chapter.GENERATION
        ? generations.where(topic)
        : processors.where(topic.targets());
  }

  private String summary(Topic topic) {
    return switch (topic.chapter) {
      case FORMAT -> encodings.summary(topic);
      case GENERATION -> generations.summary(topic);
      default -> descriptions.summary(topic);
    };
  }

  private Table list(String title, Collection<Topic> topics) {
    return table(title, topics.stream().map(topic -> row(topic, where(topic))).toList());
  }

  private static Table table(String title, List<Row> rows) {
    return new Table(title, List.of("Name", "Kind", "Summary"), rows, true);
  }

  private Row row(Topic topic, Where where) {
    List<Word> kind =
        Stream.of(new Word(topic.kind, null, "kind"), verdicts.badge(topic))
            .filter(Objects::nonNull)
            .toList();
    return new Row(
        List.of(List.of(topic.link()), kind, List.of(new Word(summary(topic), null, "code"))),
        where);
  }

  private void addSources() {
    List<Row> rows = new ArrayList<>();
    for (String file : sources.files.keySet()) {
      site.add(
          sources.page(file),
          file,
          "file",
          Map.of("name", file, "lines", listings.wholeFile(file)));
      rows.add(
          new Row(
              List.of(List.of(new Word(file, sources.page(file), "name"))),
              processors.where(processors.all())));
    }
    site.add(
        "sources.html",
        "Sources",
        "chapter",
        Map.of("table", new Table("Sources", List.of("File"), rows, false), "folder", "source"));
  }

  /** A script and not a JSON file, since a page from a disk may not fetch anything. */
  private void addSearchIndex() {
    List<List<String>> entries = new ArrayList<>();
    for (Chapter chapter : Chapter.values()) {
      for (Topic topic : contents.of(chapter)) {
        entries.add(
            List.of(
                topic.name,
                topic.kind,
                topic.href(),
                summary(topic),
                Objects.requireNonNullElse(where(topic).on(), "*")));
      }
    }
    Gson json = new Gson();
    site.files.put(
        "contents.js",
        "const FAMILIES = "
            + json.toJson(processors.families)
            + ";\nconst TOPICS = "
            + json.toJson(entries)
            + ";\n");
  }
}
