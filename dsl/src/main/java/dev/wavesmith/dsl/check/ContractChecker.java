package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Contract;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Item;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks the clauses that state what the audit may assume and must prove. */
final class ContractChecker {
  private static final Map<String, List<String>> ALLOWED =
      Map.of(
          "rule", List.of("given", "ensures", "approximate", "trusted"),
          "function", List.of("given", "ensures", "approximate"),
          "role", List.of("given", "ensures", "activates", "trusted"),
          "intrinsic", List.of("given", "activates"),
          "op", List.of("given"),
          "pseudo", List.of("given"),
          "llvm", List.of("given"),
          "instr", List.of("given", "trusted"));

  private ContractChecker() {}

  static Contract ofRule(Item.Rule item, Pattern.Node pattern, TermChecker terms) {
    if (item.clauses().isEmpty()) {
      return Contract.NONE;
    }
    pattern.forEachPart(
        part -> {
          if (part instanceof Pattern.Leaf leaf) {
            declare(leaf.name(), leaf.width(), terms);
          }
        });
    int width = pattern.op().width();
    declare(Contract.EXACT, width, terms);
    Contract contract = check(item.clauses(), "rule", Terms.TRUE, width, terms);
    if (!contract.given().is(1) && !contract.isApproximate()) {
      throw new CheckFailure(
          item.name().span(),
          "a rule fires whatever 'given' says, so only an error bound can have one",
          "write a condition with 'if'");
    }
    return contract;
  }

  /** Includes the {@code where} clause. A role with no result gives its first parameter. */
  static Contract ofCallable(Item.Callable item, Signature instance, Scope scope) {
    return item.clauses().isEmpty() && item.where() == null
        ? Contract.NONE
        : scope.shared("contract", instance, () -> check(item, instance, scope));
  }

  private static Contract check(Item.Callable item, Signature instance, Scope scope) {
    TermChecker terms = new TermChecker(scope, scope.genericsOf(item, instance));
    instance.parameters().forEach(p -> declare(p.name(), p.width(), terms));
    boolean writesParameter =
        item.kind().equals("role") && instance.width() == 0 && !instance.parameters().isEmpty();
    return check(
        item.clauses(),
        item.kind(),
        MeaningChecker.precondition(item, instance, scope),
        writesParameter ? instance.parameters().get(0).width() : instance.width(),
        terms);
  }

  private static void declare(String name, int width, TermChecker terms) {
    if (width != 0) {
      terms.locals.put(name, Terms.input(name, width));
    }
  }

  private static Contract check(
      List<Item.Clause> clauses, String kind, Term where, int resultWidth, TermChecker terms) {
    Map<String, Term> formulas = new HashMap<>();
    String trusted = "";
    boolean isApproximate = false;
    for (Item.Clause clause : clauses) {
      String keyword = clause.keyword();
      if (!ALLOWED.getOrDefault(kind, List.of()).contains(keyword)) {
        throw new CheckFailure(
            clause.value().span(),
            "'" + keyword + "' does not go with '" + kind + "'",
            "remove the clause");
      } else if (keyword.equals("trusted")) {
        trusted = reason(clause.value());
        continue;
      }
      isApproximate |= keyword.equals("approximate");
      boolean isClaim = keyword.equals("ensures") || keyword.equals("approximate");
      TermChecker own = new TermChecker(terms.scope, terms.generics);
      own.locals.putAll(terms.locals);
      declare(Contract.RESULT, isClaim ? resultWidth : 0, own);
      formulas.merge(isClaim ? "ensures" : keyword, own.exactly(clause.value(), 1), Terms::and);
    }
    return new Contract(
        Terms.and(where, formulas.getOrDefault("given", Terms.TRUE)),
        formulas.get("ensures"),
        isApproximate,
        formulas.get("activates"),
        trusted);
  }

  private static String reason(Expr written) {
    if (written instanceof Expr.Text reason && !reason.text().isBlank()) {
      return reason.text();
    }
    throw new CheckFailure(
        written.span(), "'trusted' needs a reason", "write it between double quotes");
  }
}
