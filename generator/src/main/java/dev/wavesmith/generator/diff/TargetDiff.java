package dev.wavesmith.generator.diff;

import dev.wavesmith.core.tools.Form.Aspect;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Instruction.Encoding;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What differs between two targets, by topic: "-" is only in the first, "+" only in the second. */
public final class TargetDiff {
  private TargetDiff() {}

  public static List<String> lines(Target first, Target second) {
    Map<String, Function<Target, Map<String, String>>> topics = new LinkedHashMap<>();
    topics.put("features", target -> present(target.features().stream()));
    topics.put("numbers", TargetDiff::numbers);
    topics.put("descriptors", TargetDiff::descriptors);
    topics.put("formats", TargetDiff::formats);
    topics.put("instructions", TargetDiff::instructions);
    topics.put("counters", TargetDiff::counters);
    topics.put(
        "hazards", target -> present(target.hazards().stream().map(hazard -> hazard.name())));
    topics.put("rules", TargetDiff::rules);
    List<String> lines = new ArrayList<>();
    topics.forEach(
        (topic, facts) -> {
          List<String> changes = changes(facts.apply(first), facts.apply(second));
          if (!changes.isEmpty()) {
            lines.add(topic);
            lines.addAll(changes);
          }
        });
    return lines;
  }

  private static List<String> changes(Map<String, String> first, Map<String, String> second) {
    Set<String> names = new TreeSet<>(first.keySet());
    names.addAll(second.keySet());
    List<String> changes = new ArrayList<>();
    for (String name : names) {
      String before = first.get(name);
      String after = second.get(name);
      if (before == null || after == null) {
        changes.add(
            ("  "
                    + (before == null ? "+ " : "- ")
                    + name
                    + " "
                    + Objects.requireNonNullElse(before, after))
                .stripTrailing());
      } else if (!before.equals(after)) {
        changes.add("  ~ " + name + " " + before + " -> " + after);
      }
    }
    return changes;
  }

  private static Map<String, String> present(Stream<String> names) {
    return names.distinct().collect(Collectors.toMap(name -> name, name -> ""));
  }

  private static Map<String, String> numbers(Target target) {
    Map<String, String> numbers = new TreeMap<>();
    target.parameters().forEach((name, value) -> numbers.put(name, value.toString()));
    target
        .tables()
        .forEach(
            (table, rows) ->
                rows.forEach((row, value) -> numbers.put(table + "." + row, value.toString())));
    return numbers;
  }

  private static String bits(int low, int width) {
    return "[" + (low + width - 1) + ":" + low + "]";
  }

  private static Map<String, String> descriptors(Target target) {
    Map<String, String> fields = new TreeMap<>();
    for (Target.Descriptor descriptor : target.descriptors()) {
      for (Target.DescriptorField field : descriptor.fields()) {
        fields.put(
            descriptor.name() + "." + field.name(),
            bits(field.low(), field.width()) + " = " + field.fallback());
      }
    }
    return fields;
  }

  /** Each format's size, and the fields that its instructions fill. */
  private static Map<String, String> formats(Target target) {
    Map<String, String> fields = new TreeMap<>();
    for (Instruction instruction : target.instructions()) {
      for (Encoding encoding : instruction.encodings()) {
        fields.put(encoding.format(), Integer.SIZE * encoding.fixedBits().size() + " bits");
        for (Instruction.Slot slot : encoding.slots()) {
          String part =
              slot.aspect() == Aspect.VALUE
                  ? ""
                  : "." + slot.aspect().name().toLowerCase(Locale.ROOT);
          fields.put(
              encoding.format() + "." + instruction.operands().get(slot.operand()).name() + part,
              bits(slot.low(), slot.width()));
        }
      }
    }
    return fields;
  }

  /** Each encoding with its spelling and its fixed bits, which hold the opcode. */
  private static Map<String, String> instructions(Target target) {
    Map<String, String> encodings = new TreeMap<>();
    for (Instruction instruction : target.instructions()) {
      for (Encoding encoding : instruction.encodings()) {
        String spelling =
            encoding.spelling().equals(instruction.name()) ? "" : "as " + encoding.spelling() + " ";
        String words =
            encoding.fixedBits().stream().map("%08x"::formatted).collect(Collectors.joining(" "));
        encodings.put(instruction.name() + " in " + encoding.format(), spelling + words);
      }
    }
    return encodings;
  }

  private static Map<String, String> counters(Target target) {
    return target.counters().stream()
        .collect(
            Collectors.toMap(
                Target.Counter::name,
                counter -> "in order " + counter.inOrder() + ", any order " + counter.anyOrder()));
  }

  private static Map<String, String> rules(Target target) {
    Target.Selection selection = target.selection();
    return present(
        Stream.of(
                target.lowerings(),
                selection.scalar(),
                selection.vector(),
                selection.scc(),
                selection.pseudo(),
                target.llvm().rules())
            .flatMap(List::stream)
            .map(Rule::name));
  }
}
