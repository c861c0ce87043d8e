package dev.wavesmith.generator.book;

import dev.wavesmith.dsl.check.Generation;
import dev.wavesmith.dsl.check.Generation.Format;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.generator.book.Topic.Chapter;
import dev.wavesmith.generator.book.View.Cell;
import dev.wavesmith.generator.book.View.Diagram;
import dev.wavesmith.generator.book.View.Fact;
import dev.wavesmith.generator.book.View.Row;
import dev.wavesmith.generator.book.View.Table;
import dev.wavesmith.generator.book.View.Variant;
import dev.wavesmith.generator.book.View.Word;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Describes formats and the encodings of instructions. Processors that agree share a row. */
final class Encodings {
  private record Drawing(List<Word> caption, List<List<Cell>> dwords) {}

  private record Opcode(long number, String instruction) {}

  private final Processors processors;
  private final Listings listings;

  // The ids of targets, by the name of an instruction or format, and then by what they have there.
  private final Map<String, Map<Drawing, Set<String>>> drawings = new HashMap<>();
  private final Map<String, Map<Opcode, Set<String>>> opcodes = new HashMap<>();
  private final Map<String, Map<Format, Set<String>>> layouts = new HashMap<>();

  Encodings(Processors processors, Listings listings) {
    this.processors = processors;
    this.listings = listings;
    for (Generation processor : processors.generations) {
      for (Target target : processors.targetsOf(processor.name())) {
        processor.formats().forEach((name, format) -> note(layouts, name, format, target));
        target.instructions().forEach(instruction -> add(instruction, processor, target));
      }
    }
  }

  private void add(Instruction instruction, Generation processor, Target target) {
    for (Instruction.Encoding encoding : instruction.encodings()) {
      Format format = Objects.requireNonNull(processor.formats().get(encoding.format()));
      long opcode = Diagrams.opcode(format, encoding).orElse(0);
      String spelling =
          encoding.spelling().equals(instruction.name()) ? "" : ", spelled " + encoding.spelling();
      List<Word> caption =
          List.of(
              link(Chapter.FORMAT, encoding.format()), Word.plain(", opcode " + opcode + spelling));
      note(
          drawings,
          instruction.name(),
          new Drawing(caption, Diagrams.draw(format, encoding)),
          target);
      note(opcodes, encoding.format(), new Opcode(opcode, instruction.name()), target);
    }
  }

  private static <K> void note(
      Map<String, Map<K, Set<String>>> index, String name, K key, Target target) {
    index
        .computeIfAbsent(name, unused -> new LinkedHashMap<>())
        .computeIfAbsent(key, unused -> new LinkedHashSet<>())
        .add(target.id());
  }

  private static Word link(Chapter chapter, String name) {
    return new Topic(chapter, name).link();
  }

  List<Diagram> diagrams(Topic instruction) {
    return drawings.getOrDefault(instruction.name, Map.of()).entrySet().stream()
        .map(
            e ->
                new Diagram(
                    e.getKey().caption(), e.getKey().dwords(), processors.where(e.getValue())))
        .toList();
  }

  String summary(Topic format) {
    Format first = layouts.getOrDefault(format.name, Map.of()).keySet().iterator().next();
    return first.bits()
        + " bits"
        + (first.lineage().size() > 1 ? ", extends " + first.lineage().get(1) : "");
  }

  List<Variant> variants(Topic format) {
    return layouts.getOrDefault(format.name, Map.of()).entrySet().stream()
        .map(e -> variant(e.getKey(), e.getValue()))
        .toList();
  }

  private Variant variant(Format format, Set<String> ids) {
    View.Where where = processors.where(ids);
    List<Fact> facts = new ArrayList<>();
    Listings.addProse(facts, "Size", format.bits() + " bits");
    if (format.lineage().size() > 1) {
      facts.add(new Fact("Extends", List.of(link(Chapter.FORMAT, format.lineage().get(1))), false));
    }
    Map<Integer, Row> fields = new TreeMap<>(Comparator.reverseOrder());
    for (Item.FormatRow row : format.rows()) {
      if (row instanceof Item.Field field) {
        Item.Range bits = field.bits();
        List<List<Word>> cells =
            Stream.of(
                    bits.count() == 1 ? "" + bits.low() : bits.high() + ":" + bits.low(),
                    field.name().text(),
                    field.kind() == null ? "" : field.kind().text(),
                    "" + field.fallback())
                .map(text -> List.of(new Word(text, null, "code")))
                .toList();
        fields.put(bits.low(), new Row(cells, where));
      } else if (row instanceof Item.Implied implied) {
        listings.addCode(
            facts, "Implied", implied.operand().text() + " is " + implied.sameAs().text());
      } else if (row instanceof Item.Includes included) {
        facts.add(
            new Fact(
                "Includes",
                List.of(
                    link(Chapter.FORMAT, included.format().text()),
                    Word.plain(" from opcode " + included.offset())),
                false));
      }
    }
    return new Variant(
        where,
        null,
        facts,
        List.of(new Diagram(List.of(), Diagrams.draw(format, null), where)),
        List.of(
            new Table(
                "Fields",
                List.of("Bits", "Field", "Operand kind", "Default"),
                List.copyOf(fields.values()),
                false)),
        listings.excerpt(format.span()));
  }

  Table instructions(Topic format) {
    List<Row> rows =
        opcodes.getOrDefault(format.name, Map.of()).entrySet().stream()
            .sorted(Comparator.comparingLong(entry -> entry.getKey().number()))
            .map(
                entry ->
                    new Row(
                        List.of(
                            List.of(Word.plain(Long.toString(entry.getKey().number()))),
                            List.of(link(Chapter.INSTRUCTION, entry.getKey().instruction()))),
                        processors.where(entry.getValue())))
            .toList();
    return new Table("Instructions", List.of("Opcode", "Instruction"), rows, true);
  }
}
