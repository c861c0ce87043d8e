package dev.wavesmith.generator.book;

import static dev.wavesmith.generator.book.Listings.addProse;

import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.generator.book.Topic.Chapter;
import dev.wavesmith.generator.book.View.Fact;
import dev.wavesmith.generator.book.View.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Describes rules, and all that they can call, from how they are written. */
final class Descriptions {
  private static final Map<String, String> CLAUSES =
      Map.of(
          "given",
          "Given",
          "ensures",
          "Ensures",
          "approximate",
          "Error bound",
          "activates",
          "Active lanes");

  private final Sources sources;
  private final Listings listings;
  private final Processors processors;

  Descriptions(Sources sources, Listings listings, Processors processors) {
    this.sources = sources;
    this.listings = listings;
    this.processors = processors;
  }

  /** One line about a rule or something that can be called. */
  String summary(Topic topic) {
    if (topic.chapter != Chapter.RULE) {
      return Notation.head(sources.at(Item.Callable.class, topic.name, topic.firstPlace()))
          .substring(topic.name.length());
    }
    Item.Rule rule = sources.at(Item.Rule.class, topic.name, topic.firstPlace());
    String result = Notation.of(rule.body());
    return Notation.of(rule.pattern())
        + " => "
        + (result.isEmpty() || result.contains("\n") ? "{ … }" : result)
        + (rule.condition() == null ? "" : " if …");
  }

  List<Variant> variants(Topic topic) {
    List<Variant> variants = new ArrayList<>();
    topic.definitions.forEach((place, ids) -> variants.add(variant(topic, place, ids)));
    return variants;
  }

  private Variant variant(Topic topic, Span place, Set<String> ids) {
    List<Fact> facts = new ArrayList<>();
    String comment =
        topic.chapter == Chapter.RULE
            ? describe(sources.at(Item.Rule.class, topic.name, place), facts)
            : describe(sources.at(Item.Callable.class, topic.name, place), facts);
    if (isEmitted(topic) && !isTrusted(topic, place)) {
      addProse(facts, "Checked", "It runs with known answers in code that LLVM compiled.");
    }
    return new Variant(
        processors.where(ids),
        comment.isEmpty() ? null : comment,
        facts,
        List.of(),
        List.of(),
        listings.excerpt(place));
  }

  /** Whether rules or roles emit an instruction that no code from LLVM has checked. */
  boolean isUncheckedInstruction(Topic topic) {
    return isEmitted(topic)
        && topic.definitions.keySet().stream().anyMatch(place -> isTrusted(topic, place));
  }

  private static boolean isEmitted(Topic topic) {
    return topic.chapter == Chapter.INSTRUCTION && topic.users.containsKey(Contents.EMITTED_BY);
  }

  private boolean isTrusted(Topic topic, Span place) {
    return sources.at(Item.Callable.class, topic.name, place).clauses().stream()
        .anyMatch(clause -> clause.keyword().equals("trusted"));
  }

  private String describe(Item.Rule rule, List<Fact> facts) {
    listings.addCode(facts, "Pattern", Notation.of(rule.pattern()));
    listings.addCode(facts, "Result", Notation.of(rule.body()));
    addProse(facts, "Result", rule.body().isEmpty() ? "Nothing is emitted." : "");
    listings.addCode(facts, "Widths", Notation.generics(rule.generics()));
    if (rule.condition() == null) {
      addProse(facts, "Condition", "None.");
    } else {
      listings.addCode(facts, "Condition", Notation.of(rule.condition()));
    }
    listings.addCode(facts, "Assumes", Notation.list(rule.assumptions(), Notation::of));
    addClauses(rule.clauses(), facts);
    return rule.doc();
  }

  private String describe(Item.Callable item, List<Fact> facts) {
    listings.addCode(facts, "Signature", Notation.head(item));
    listings.addCode(
        facts, "Text", String.join("\n", item.text().stream().map(Expr.Text::text).toList()));
    if (item.where() != null) {
      listings.addCode(facts, "Where", Notation.of(item.where()));
    }
    if (item.body() == null) {
      addProse(facts, "Meaning", "The definitions give no formula.");
    } else {
      boolean isCode = item.kind().equals("function") || item.kind().equals("role");
      listings.addCode(facts, isCode ? "Body" : "Meaning", Notation.of(item.body()));
      addProse(
          facts, "Meaning", item.body().isEmpty() ? "It changes no register and no memory." : "");
    }
    addClauses(item.clauses(), facts);
    listings.addCode(facts, "Traits", Notation.list(item.traits(), Notation::of));
    return item.doc();
  }

  private void addClauses(List<Item.Clause> clauses, List<Fact> facts) {
    for (Item.Clause clause : clauses) {
      if (clause.value() instanceof Expr.Text reason) {
        addProse(facts, "Trusted", reason.text());
      } else {
        listings.addCode(
            facts,
            CLAUSES.getOrDefault(clause.keyword(), clause.keyword()),
            Notation.of(clause.value()));
      }
    }
  }
}
