package dev.wavesmith.generator.book;

import dev.wavesmith.dsl.check.Generation;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.book.Topic.Chapter;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds all topics of a model, and which of them refer to which. */
final class Contents {
  static final String EMITTED_BY = "Emitted by";

  /** The titles of the tables that list a topic's users, in the order in which a page has them. */
  static final List<String> RELATIONS =
      List.of(
          "Selected by",
          "Lowered by",
          "Handed to LLVM by",
          "Rewritten by",
          "Facts",
          "Matched inside",
          EMITTED_BY,
          "Built by");

  private final Map<Chapter, Map<String, Topic>> topics = new EnumMap<>(Chapter.class);

  Contents(Model model, Processors processors) {
    List<String> all = processors.all();
    model.operations().forEach(operation -> define(operation.signature(), all));
    model.functions().forEach(function -> addRoutine(function, all));
    addRules(model.rewrites(), "rewrite", "Rewritten by", all);
    addRules(model.upperBounds(), "fact", "Facts", all);
    addRules(model.possibleBits(), "fact", "Facts", all);
    model.targets().forEach(this::addTarget);
    for (Generation generation : processors.generations) {
      topic(Chapter.GENERATION, generation.name()).kind =
          generation.isProcessor() ? "processor" : "generation";
      List<String> ids = processors.targetsOf(generation.name()).stream().map(Target::id).toList();
      if (generation.isProcessor()) {
        generation
            .formats()
            .forEach((name, format) -> topic(Chapter.FORMAT, name).define(format.span(), ids));
      }
    }
  }

  Collection<Topic> of(Chapter chapter) {
    return chapter(chapter).values();
  }

  @Nullable Topic find(Chapter chapter, String name) {
    return chapter(chapter).get(name);
  }

  private Map<String, Topic> chapter(Chapter chapter) {
    return topics.computeIfAbsent(chapter, unused -> new TreeMap<>());
  }

  private Topic topic(Chapter chapter, String name) {
    return chapter(chapter).computeIfAbsent(name, unused -> new Topic(chapter, name));
  }

  private Topic define(Signature signature, List<String> ids) {
    Chapter chapter =
        switch (signature.kind()) {
          case OP, INTRINSIC, PSEUDO -> Chapter.OPERATION;
          case FUNCTION -> Chapter.FUNCTION;
          case INSTR -> Chapter.INSTRUCTION;
          case LLVM -> Chapter.LLVM_INSTRUCTION;
          case ROLE -> Chapter.ROLE;
        };
    Topic topic = topic(chapter, signature.name()).define(signature.span(), ids);
    if (signature.kind() == Signature.Kind.INTRINSIC || signature.kind() == Signature.Kind.PSEUDO) {
      topic.kind = signature.kind() == Signature.Kind.PSEUDO ? "pseudo-instruction" : "intrinsic";
    }
    return topic;
  }

  private void addTarget(Target target) {
    List<String> ids = List.of(target.id());
    for (Instruction instruction : target.instructions()) {
      define(instruction.signature(), ids);
    }
    target.functions().forEach(function -> addRoutine(function, ids));
    target.roles().forEach(role -> addRoutine(role, ids));
    Target.Selection selection = target.selection();
    addRules(target.lowerings(), "lowering", "Lowered by", ids);
    Stream.of(selection.scalar(), selection.vector(), selection.scc())
        .forEach(rules -> addRules(rules, "selection rule", "Selected by", ids));
    addRules(selection.pseudo(), "pseudo lowering", "Lowered by", ids);
    addRules(target.llvm().rules(), "LLVM rule", "Handed to LLVM by", ids);
  }

  private void addRoutine(Model.Routine routine, List<String> ids) {
    addCalls(define(routine.signature(), ids), routine.body(), ids);
  }

  private void addRules(List<Rule> rules, String kind, String relation, List<String> ids) {
    for (Rule rule : rules) {
      Topic topic = topic(Chapter.RULE, rule.name()).define(rule.span(), ids);
      topic.kind = kind;
      rule.pattern()
          .forEachPart(
              part -> {
                if (part instanceof Pattern.Node node) {
                  define(node.op(), ids)
                      .usedBy(
                          node.equals(rule.pattern()) ? relation : "Matched inside", topic, ids);
                }
              });
      addCalls(topic, rule.body(), ids);
    }
  }

  private void addCalls(Topic user, List<Step> body, List<String> ids) {
    Step.forEachCode(
        body,
        code -> {
          if (code instanceof Code.Call call) {
            Signature.Kind kind = call.callee().kind();
            boolean emits = !kind.isOpcode() && kind != Signature.Kind.FUNCTION;
            define(call.callee(), ids).usedBy(emits ? EMITTED_BY : "Built by", user, ids);
          }
        });
  }
}
