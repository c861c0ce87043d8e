package dev.wavesmith.generator.audit;

import static dev.wavesmith.generator.audit.claim.RuleCase.Kind.LLVM;
import static dev.wavesmith.generator.audit.claim.RuleCase.Kind.LOWERING;
import static dev.wavesmith.generator.audit.claim.RuleCase.Kind.POSSIBLE_BITS;
import static dev.wavesmith.generator.audit.claim.RuleCase.Kind.PSEUDO;
import static dev.wavesmith.generator.audit.claim.RuleCase.Kind.REWRITE;
import static dev.wavesmith.generator.audit.claim.RuleCase.Kind.SCALAR;
import static dev.wavesmith.generator.audit.claim.RuleCase.Kind.SCC;
import static dev.wavesmith.generator.audit.claim.RuleCase.Kind.UPPER_BOUND;
import static dev.wavesmith.generator.audit.claim.RuleCase.Kind.VECTOR;

import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Contract;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.generator.audit.Finding.Kind;
import dev.wavesmith.generator.audit.claim.Claim;
import dev.wavesmith.generator.audit.claim.Library;
import dev.wavesmith.generator.audit.claim.NoFormula;
import dev.wavesmith.generator.audit.claim.OtherClaims;
import dev.wavesmith.generator.audit.claim.RuleCase;
import dev.wavesmith.generator.audit.claim.RuleClaim;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * An instance of a definition that makes a claim.
 *
 * @param trusted the reason to accept it if it has no formula; empty if there is none
 */
record Subject(
    Kind kind,
    String name,
    Span span,
    String instance,
    List<String> targets,
    String trusted,
    Supplier<String> fingerprint,
    Supplier<Claim> claim) {
  /** All of a model. What does not depend on a target is there once, for all of them. */
  static List<Subject> all(Model model) {
    List<Subject> subjects = new ArrayList<>();
    List<String> everywhere = model.targets().stream().map(Target::id).toList();
    for (Target target : model.targets()) {
      Collector own =
          new Collector(model, new Library(model, target), List.of(target.id()), subjects);
      Collector shared =
          new Collector(
              model,
              own.library(),
              everywhere,
              target.id().equals(everywhere.get(0)) ? subjects : new ArrayList<>());
      rules(model, target)
          .forEach(
              (kind, rules) ->
                  rules.forEach(
                      rule ->
                          (kind.isShared() && hasOnlyOps(rule) ? shared : own).rule(rule, kind)));
      model.functions().forEach(function -> own.routine(Kind.FUNCTION, function));
      target.functions().forEach(function -> own.routine(Kind.FUNCTION, function));
      target.roles().forEach(role -> own.routine(Kind.ROLE, role));
      target.instructions().forEach(instruction -> own.commutative(instruction.signature()));
      model.operations().forEach(op -> shared.operation(op.signature()));
    }
    subjects.sort(
        Comparator.comparing((Subject s) -> s.span().file())
            .thenComparing(s -> s.span().line())
            .thenComparing(Subject::name)
            .thenComparing(s -> s.instance().length())
            .thenComparing(Subject::instance));
    return subjects;
  }

  /** Empty if it has no formula, which its verdict says. */
  Optional<Claim> claimIfAny() {
    try {
      return Optional.of(claim.get());
    } catch (NoFormula missing) {
      return Optional.empty();
    }
  }

  /** Every rule that the compiler can fire for a target. */
  static Map<RuleCase.Kind, List<Rule>> rules(Model model, Target target) {
    Target.Selection selection = target.selection();
    return new EnumMap<>(
        Map.of(
            REWRITE,
            model.rewrites(),
            UPPER_BOUND,
            model.upperBounds(),
            POSSIBLE_BITS,
            model.possibleBits(),
            LOWERING,
            target.lowerings(),
            LLVM,
            target.llvm().rules(),
            SCALAR,
            selection.scalar(),
            VECTOR,
            selection.vector(),
            SCC,
            selection.scc(),
            PSEUDO,
            selection.pseudo()));
  }

  private static boolean hasOnlyOps(Rule rule) {
    List<Signature> used = new ArrayList<>();
    rule.pattern()
        .forEachPart(
            part -> {
              if (part instanceof Pattern.Node node) {
                used.add(node.op());
              }
            });
    Step.forEachCode(
        rule.body(),
        code -> {
          if (code instanceof Code.Call call) {
            used.add(call.callee());
          }
        });
    return used.stream().allMatch(signature -> signature.kind() == Signature.Kind.OP);
  }

  private record Collector(
      Model model, Library library, List<String> targets, List<Subject> subjects) {
    void rule(Rule rule, RuleCase.Kind kind) {
      for (RuleCase instance : RuleCase.all(rule, kind)) {
        subjects.add(
            new Subject(
                Kind.RULE,
                rule.name(),
                rule.span(),
                instance.describe(model),
                targets,
                rule.contract().trusted(),
                () -> library.fingerprint(instance),
                () -> RuleClaim.of(library, instance)));
      }
    }

    void routine(Kind kind, Model.Routine routine) {
      Contract contract = library.contract(routine.signature());
      if (contract.ensures() != null || contract.activates() != null) {
        add(
            kind,
            routine.signature().name(),
            routine.signature(),
            routine,
            () -> OtherClaims.routine(library, routine));
      }
    }

    void operation(Signature op) {
      commutative(op);
      model
          .modifiers()
          .forEach(
              (modifier, performed) -> {
                if (performed.equals(op.name())) {
                  add(
                      Kind.MODIFIER,
                      modifier,
                      op,
                      op,
                      () -> OtherClaims.modifier(library, modifier, op));
                }
              });
    }

    void commutative(Signature signature) {
      if (signature.has("commutative")) {
        add(
            Kind.COMMUTATIVE,
            signature.name(),
            signature,
            signature,
            () -> OtherClaims.commutative(library, signature));
      }
    }

    private void add(
        Kind kind, String name, Signature signature, Object definition, Supplier<Claim> claim) {
      subjects.add(
          new Subject(
              kind,
              name,
              signature.span(),
              signature.toString(),
              targets,
              "",
              () -> library.fingerprint(List.of(kind, name, definition)),
              claim));
    }
  }
}
