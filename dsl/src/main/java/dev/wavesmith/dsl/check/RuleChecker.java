package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.Scope.ValueType;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks rules of all kinds at each of their widths, and sorts them into the sets that use them.
 */
final class RuleChecker {
  /** The rules that compete with each other. */
  enum RuleSet {
    REWRITE,
    UPPER_BOUND,
    POSSIBLE_BITS,
    LOWERING,
    SCALAR,
    VECTOR,
    SCC,
    PSEUDO,
    LLVM
  }

  static final String ASSUMPTIONS = "Assumption";

  private final Scope scope;
  private final Map<RuleSet, List<Rule>> sets = new EnumMap<>(RuleSet.class);

  RuleChecker(Scope scope) {
    this.scope = scope;
  }

  List<Rule> rules(RuleSet set) {
    return sets.computeIfAbsent(set, unused -> new ArrayList<>());
  }

  void check(Item.Rule item) {
    scope
        .shared("rule", item, () -> new RuleChecker(scope).instances(item))
        .forEach((set, rules) -> rules(set).addAll(rules));
  }

  private Map<RuleSet, List<Rule>> instances(Item.Rule item) {
    Expr written = item.pattern();
    RuleSet nirSet =
        switch (item.kind()) {
          case "rewrite" -> RuleSet.REWRITE;
          case "llvm" -> RuleSet.LLVM;
          default -> RuleSet.LOWERING;
        };
    if (item.kind().equals("fact")) {
      if (!(written instanceof Expr.Call fact
          && BuiltIns.FACTS.contains(fact.name().text())
          && fact.arguments().size() == 1)) {
        throw new CheckFailure(
            written.span(), "this is not a fact", "write at_most(pattern) or may_set(pattern)");
      }
      nirSet = fact.name().text().equals("at_most") ? RuleSet.UPPER_BOUND : RuleSet.POSSIBLE_BITS;
      written = fact.arguments().get(0).value();
    }
    boolean isTyped = false;
    for (Map<String, ValueType> generics : scope.assignments(item.generics())) {
      for (Pattern.Node pattern : new PatternChecker(scope, generics).typings(written)) {
        isTyped = true;
        if (item.kind().equals("rule")) {
          selection(item, pattern, generics);
        } else {
          nir(item, pattern, generics, nirSet);
        }
      }
    }
    if (!isTyped) {
      throw new CheckFailure(
          written.span(),
          "this pattern has no widths at which it is well typed",
          "check the widths of its operands and literals");
    }
    return sets;
  }

  private void nir(
      Item.Rule item, Pattern.Node pattern, Map<String, ValueType> generics, RuleSet set) {
    boolean hasPlaces =
        Patterns.parts(pattern).stream()
            .anyMatch(
                part ->
                    part instanceof Pattern.Leaf leaf
                        && leaf.place() != Place.ANY
                        && leaf.place() != Place.CONST
                        && (leaf.place() != Place.UNIFORM || set != RuleSet.LLVM));
    if (hasPlaces
        || pattern.op().kind() == Signature.Kind.PSEUDO
        || !pattern.name().equals(Pattern.IGNORED)) {
      throw new CheckFailure(
          item.pattern().span(),
          "only selection knows registers, pseudo-instructions and uses",
          "write it as a 'rule'");
    }
    if (Patterns.parts(pattern).stream()
        .skip(1)
        .anyMatch(part -> part instanceof Pattern.Node node && node.op().has("convergent"))) {
      throw new CheckFailure(
          item.pattern().span(),
          "other lanes may be active at an inner convergent operation",
          "write it as a 'rule', which checks that");
    }
    CodeChecker code =
        set == RuleSet.LLVM
            ? new LlvmCodeChecker(scope, generics, item)
            : new NirCodeChecker(scope, generics);
    code.terms.queries.addAll(BuiltIns.FACTS);
    if (set == RuleSet.LOWERING) {
      code.terms.queries.add(BuiltIns.ALL_LANES_ACTIVE);
      code.terms.queries.addAll(BuiltIns.GUESSES);
    }
    Term condition = condition(item, pattern, code);
    List<Step> body = condition.is(0) ? null : body(item, pattern, code);
    if (body == null) {
      return;
    }
    if (item.kind().equals("fact")
        && !(body.size() == 1
            && body.get(0) instanceof Step.Return result
            && result.value() instanceof Code.Static)) {
      throw new CheckFailure(
          item.name().span(),
          "a fact builds nothing",
          "compute it from constants, at_most and may_set");
    }
    add(set, item, pattern, condition, body, generics);
  }

  private void selection(Item.Rule item, Pattern.Node pattern, Map<String, ValueType> generics) {
    boolean isPseudo = pattern.op().kind() == Signature.Kind.PSEUDO;
    MachineCodeChecker code = new MachineCodeChecker(scope, generics, scope.waveSize(item.name()));
    if (isPseudo) {
      checkPseudoPattern(item, pattern);
    } else {
      code.terms.queries.addAll(BuiltIns.FACTS);
      code.terms.queries.addAll(BuiltIns.USE_QUERIES);
    }
    Term condition = condition(item, pattern, code);
    List<Step> body = condition.is(0) ? null : body(item, pattern, code);
    if (body == null) {
      return;
    }
    List<Code> results = StepChecker.results(body);
    List<Place> places = results.stream().map(Code::place).distinct().toList();
    Pattern.Node demanding = scalarWhereNeeded(pattern, code);
    if (isPseudo) {
      add(RuleSet.PSEUDO, item, demanding, condition, body, generics);
    } else if (places.contains(Place.SCC)) {
      if (places.size() > 1) {
        throw new CheckFailure(
            item.name().span(),
            "this rule leaves its result in SCC only sometimes",
            "split it in two");
      }
      add(RuleSet.SCC, item, demanding, condition, body, generics);
    } else if (pattern.op().width() <= 1 || places.contains(Place.VGPR)) {
      add(RuleSet.VECTOR, item, demanding, condition, body, generics);
    } else {
      if (!places.contains(Place.SGPR)) {
        add(RuleSet.VECTOR, item, demanding, condition, body, generics);
      }
      results.forEach(result -> code.requireScalar(result, item.name().span()));
      add(RuleSet.SCALAR, item, scalarWhereNeeded(pattern, code), condition, body, generics);
    }
  }

  /**
   * Null if the rule is for other processors. If none has its instructions, it is reported as
   * unreachable.
   */
  private static @Nullable List<Step> body(Item.Rule item, Pattern.Node pattern, CodeChecker code) {
    try {
      return StepChecker.check(item.body(), code, item.name(), pattern.op().width());
    } catch (MachineCodeChecker.MissingInstruction missing) {
      return null;
    }
  }

  /** A pseudo-instruction has machine operands, of which only the register file is known. */
  private static void checkPseudoPattern(Item.Rule item, Pattern.Node pattern) {
    boolean isPlain = pattern.name().equals(Pattern.IGNORED) && item.assumptions().isEmpty();
    for (int i = 0; i < pattern.operands().size(); i++) {
      Pattern operand = pattern.operands().get(i);
      isPlain &=
          pattern.op().parameters().get(i).isConstant()
              || (operand instanceof Pattern.Leaf leaf
                  && leaf.place() != Place.CONST
                  && leaf.place() != Place.UNIFORM
                  && !Patterns.repeated(pattern).contains(leaf.name()));
    }
    if (!isPlain) {
      throw new CheckFailure(
          item.pattern().span(),
          "a rule for a pseudo-instruction can only test its const operands and register files",
          "match the NIR in the rule that emits it");
    }
  }

  private static Pattern.Node scalarWhereNeeded(Pattern.Node pattern, MachineCodeChecker code) {
    return Patterns.withLeaves(
        pattern,
        leaf ->
            leaf.place() == Place.ANY && code.scalarVariables.contains(leaf.name())
                ? new Pattern.Leaf(leaf.name(), leaf.width(), Place.SGPR)
                : leaf);
  }

  /** Declares the pattern's variables, and checks the condition over them. */
  private Term condition(Item.Rule item, Pattern.Node pattern, CodeChecker code) {
    for (Pattern part : Patterns.parts(pattern)) {
      if (part instanceof Pattern.Leaf leaf
          && !leaf.name().equals(Pattern.IGNORED)
          && !code.terms.locals.containsKey(leaf.name())) {
        code.declareInput(
            leaf.name(), leaf.width(), leaf.place() == Place.UNIFORM ? Place.ANY : leaf.place());
      } else if (part instanceof Pattern.Node node && !node.name().equals(Pattern.IGNORED)) {
        code.declareInput(node.name(), node.op().width(), Place.ANY);
      }
    }
    Expr written = item.condition();
    return written == null ? Terms.TRUE : code.condition(written);
  }

  private void add(
      RuleSet set,
      Item.Rule item,
      Pattern.Node pattern,
      Term condition,
      List<Step> body,
      Map<String, ValueType> generics) {
    if (!item.assumptions().isEmpty()
        && Patterns.parts(pattern).stream()
            .noneMatch(part -> part instanceof Pattern.Node node && node.op().usesFloats())) {
      throw new CheckFailure(
          item.assumptions().get(0).span(),
          "only a float operation can forbid an assumption, and this pattern has none",
          "remove 'assume'");
    }
    Set<String> tested = Patterns.repeated(pattern);
    condition.forEachNode(
        node -> {
          if (node.primitive() == Primitive.INPUT) {
            tested.add(node.name());
          }
        });
    rules(set)
        .add(
            new Rule(
                item.name().text(),
                item.doc(),
                item.name().span(),
                Patterns.orders(pattern, tested, item.name().span()),
                condition,
                assumptions(item),
                body,
                ContractChecker.ofRule(item, pattern, new TermChecker(scope, generics))));
  }

  private int assumptions(Item.Rule item) {
    int bits = 0;
    for (Name assumption : item.assumptions()) {
      List<String> known =
          scope.declarations.values.get(ASSUMPTIONS) instanceof Item.Enumeration all
              ? all.members().stream().map(Name::text).toList()
              : List.of();
      if (!known.contains(assumption.text())) {
        throw Declarations.unknown(assumption, "assumption", known);
      }
      bits |= 1 << known.indexOf(assumption.text());
    }
    return bits;
  }
}
