package dev.wavesmith.generator.book;

import dev.wavesmith.dsl.check.Generation;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.book.View.Where;
import dev.wavesmith.generator.book.View.Word;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Names a set of targets in few words. A target is given by its id. */
final class Processors {
  final List<Generation> generations;

  /** Each generation with the processors that come from it and from no later one. */
  final Map<String, List<String>> families = new LinkedHashMap<>();

  private final List<Target> targets;
  private final Map<Set<String>, Where> named = new HashMap<>();

  Processors(List<Generation> generations, List<Target> targets) {
    this.generations = generations;
    this.targets = targets;
    for (Generation processor : generations) {
      Generation family = processor;
      while (family.isProcessor() && family.parent() != null) {
        family = family.parent();
      }
      if (processor.isProcessor()) {
        families.computeIfAbsent(family.name(), unused -> new ArrayList<>()).add(processor.name());
      }
    }
  }

  static Word link(String generation) {
    return new Word(generation, "generation/" + generation + ".html", null);
  }

  List<String> all() {
    return targets.stream().map(Target::id).toList();
  }

  List<Target> targetsOf(String processor) {
    return targets.stream().filter(target -> target.processor().equals(processor)).toList();
  }

  /** The targets of a generation and of all that come from it. */
  List<String> idsFrom(Generation ancestor) {
    return generations.stream()
        .filter(generation -> generation.descendsFrom(ancestor))
        .flatMap(generation -> targetsOf(generation.name()).stream())
        .map(Target::id)
        .toList();
  }

  Where where(Collection<String> ids) {
    return named.computeIfAbsent(Set.copyOf(ids), this::name);
  }

  private Where name(Set<String> ids) {
    if (ids.containsAll(all())) {
      return new Where(null, List.of(new Word("all processors", "generations.html", null)));
    }
    List<String> on = new ArrayList<>();
    List<Word> names = new ArrayList<>();
    families.forEach(
        (family, members) -> {
          List<String> having =
              members.stream()
                  .filter(p -> targetsOf(p).stream().anyMatch(t -> ids.contains(t.id())))
                  .toList();
          on.addAll(having);
          boolean isWhole =
              having.size() > 1
                  && having.equals(members)
                  && having.stream().map(p -> waves(p, ids)).distinct().count() == 1;
          for (String name : isWhole ? List.of(family) : having) {
            names.add(
                new Word(
                    name + waves(isWhole ? having.get(0) : name, ids), link(name).href(), null));
          }
        });
    return new Where(String.join(" ", on), names);
  }

  /** Nothing, unless only some wave sizes of a processor are meant. */
  private String waves(String processor, Set<String> ids) {
    List<Target> own = targetsOf(processor);
    return own.stream().allMatch(target -> ids.contains(target.id()))
        ? ""
        : own.stream()
            .filter(t -> ids.contains(t.id()))
            .map(t -> " wave" + t.waveSize())
            .collect(Collectors.joining());
  }
}
