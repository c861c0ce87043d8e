package dev.wavesmith.generator.audit;

import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.generator.audit.claim.Claim;
import dev.wavesmith.generator.audit.claim.Obligation;
import dev.wavesmith.generator.audit.formula.FormulaText;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes findings and claims as text. */
final class ReportText {
  private static final int MAX_FORMULA_LINES = 24;
  private static final Map<Finding.Kind, String> HEADINGS =
      Map.of(
          Finding.Kind.RULE,
          "rules",
          Finding.Kind.FUNCTION,
          "functions with a specification",
          Finding.Kind.ROLE,
          "roles with a specification",
          Finding.Kind.MODIFIER,
          "modifiers",
          Finding.Kind.COMMUTATIVE,
          "commutative traits");

  private ReportText() {}

  /** The worst instance of all that is not proved, with what is refuted last, then the totals. */
  static String summary(AuditReport report) {
    Map<List<Object>, Finding> worst = new LinkedHashMap<>();
    report
        .findings()
        .forEach(
            f ->
                worst.merge(
                    List.of(f.kind(), f.rule()),
                    f,
                    (a, b) -> a.verdict().worse(b.verdict()) == a.verdict() ? a : b));
    StringBuilder text = new StringBuilder();
    worst.values().stream()
        .filter(f -> f.verdict() != Verdict.PROVED)
        .sorted(Comparator.comparing(Finding::verdict))
        .forEach(f -> text.append(f.verdict() == Verdict.REFUTED ? finding(f) : finding(f, "")));
    for (Finding.Kind kind : Finding.Kind.values()) {
      Collection<Verdict> verdicts = report.verdicts(kind).values();
      if (!verdicts.isEmpty()) {
        long instances = report.findings().stream().filter(f -> f.kind() == kind).count();
        text.append(
            Arrays.stream(Verdict.values())
                .map(v -> Collections.frequency(verdicts, v) + " " + v)
                .collect(
                    Collectors.joining(
                        ", ",
                        "%s: %d in %d instances; "
                            .formatted(HEADINGS.get(kind), verdicts.size(), instances),
                        "\n")));
      }
    }
    return text.append("definitions ").append(report.definitionsHash()).append('\n').toString();
  }

  static String finding(Finding f) {
    return finding(f, " [" + String.join(" ", f.targets()) + "]");
  }

  private static String finding(Finding f, String targets) {
    return "%s: %s %s: %s%s\n".formatted(f.span(), f.verdict(), f.rule(), f.instance(), targets)
        + f.detail().indent(4);
  }

  static String claim(Claim claim) {
    StringBuilder text = new StringBuilder();
    claim.obligations().forEach(obligation -> text.append(obligation(obligation).indent(2)));
    claim
        .meanings()
        .forEach((signature, meaning) -> text.append(meaning(signature, meaning).indent(2)));
    return text.toString();
  }

  private static String obligation(Obligation obligation) {
    Map<String, Term> formulas = new LinkedHashMap<>();
    if (!obligation.assumption().is(1)) {
      formulas.put("where", obligation.assumption());
    }
    formulas.put("claim", obligation.claim());
    StringBuilder text =
        new StringBuilder("obligation: " + obligation.what() + "\n" + formulas(formulas));
    obligation
        .lemmas()
        .forEach(lemma -> text.append(("follows from the " + obligation(lemma)).indent(2)));
    return text.toString();
  }

  private static String meaning(Signature signature, Meaning meaning) {
    Map<String, Term> formulas = new LinkedHashMap<>();
    for (int i = 0; i < meaning.results().size(); i++) {
      formulas.put(signature.results().get(i).name() + " =", meaning.results().get(i));
    }
    for (Meaning.Effect effect : meaning.effects()) {
      String label =
          effect.action().name().toLowerCase(Locale.ROOT) + " " + meaning.effects().indexOf(effect);
      formulas.put(label + " if", effect.guard());
      if (effect.action() == Meaning.Action.STORE) {
        formulas.put(label + " at", effect.arguments().get(1));
        formulas.put(label + " of", effect.arguments().get(2));
      }
    }
    String operands =
        signature.parameters().stream()
            .map(Signature.Parameter::name)
            .collect(Collectors.joining(", "));
    return "meaning: %s(%s), %s\n".formatted(signature, operands, signature.span())
        + formulas(formulas);
  }

  private static String formulas(Map<String, Term> formulas) {
    List<String> lines = FormulaText.lines(formulas);
    return (lines.size() > MAX_FORMULA_LINES
            ? "(" + lines.size() + " lines; --smt writes obligations in full)"
            : String.join("\n", lines))
        .indent(4);
  }
}
