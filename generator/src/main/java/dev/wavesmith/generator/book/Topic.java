package dev.wavesmith.generator.book;

import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.generator.book.View.Word;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Something that has a page, with what refers to it. Targets are given by their ids. */
final class Topic {
  /** A folder of pages, with a list of its own. */
  enum Chapter {
    OPERATION,
    RULE,
    INSTRUCTION,
    LLVM_INSTRUCTION,
    FORMAT,
    FUNCTION,
    ROLE,
    GENERATION;

    String folder() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    String title() {
      return this == LLVM_INSTRUCTION
          ? "LLVM instructions"
          : name().charAt(0) + folder().substring(1) + "s";
    }
  }

  final Chapter chapter;
  final String name;

  /** The targets on which each of its definitions holds, by the definition's place. */
  final Map<Span, Set<String>> definitions = new LinkedHashMap<>();

  /** By the title of a table: the topics that are in it, and on which targets. */
  final Map<String, Map<Topic, Set<String>>> users = new LinkedHashMap<>();

  /** What sort of rule or operation it is. */
  String kind;

  Topic(Chapter chapter, String name) {
    this.chapter = chapter;
    this.name = name;
    kind = chapter.folder();
  }

  String href() {
    return chapter.folder() + "/" + name + ".html";
  }

  Word link() {
    return new Word(name, href(), "name");
  }

  Topic define(Span place, Collection<String> targets) {
    definitions.computeIfAbsent(place, unused -> new LinkedHashSet<>()).addAll(targets);
    return this;
  }

  void usedBy(String relation, Topic user, Collection<String> targets) {
    users
        .computeIfAbsent(relation, unused -> new LinkedHashMap<>())
        .computeIfAbsent(user, unused -> new LinkedHashSet<>())
        .addAll(targets);
  }

  Set<String> targets() {
    Set<String> all = new LinkedHashSet<>();
    definitions.values().forEach(all::addAll);
    return all;
  }

  Span firstPlace() {
    return definitions.keySet().iterator().next();
  }
}
