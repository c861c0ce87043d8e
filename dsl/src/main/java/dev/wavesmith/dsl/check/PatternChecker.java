package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.Scope.ValueType;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Parameter;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds every choice of widths at which a written pattern is well typed. */
final class PatternChecker {
  private static final Map<String, Place> PLACES =
      Map.of(
          "const", Place.CONST, "uniform", Place.UNIFORM, "sgpr", Place.SGPR, "vgpr", Place.VGPR);

  private final Scope scope;
  private final TermChecker terms;

  PatternChecker(Scope scope, Map<String, ValueType> generics) {
    this.scope = scope;
    terms = new TermChecker(scope, generics);
  }

  List<Pattern.Node> typings(Expr written) {
    if (written instanceof Expr.Binary either && either.operator().equals("|")) {
      List<Pattern.Node> both = new ArrayList<>(typings(either.left()));
      both.addAll(typings(either.right()));
      return both;
    }
    Expr.Argument root = new Expr.Argument(null, written);
    // "named(result: op(...))" gives the root a name, as a label does further in.
    if (written instanceof Expr.Call call
        && call.name().text().equals("named")
        && call.arguments().size() == 1) {
      root = call.arguments().get(0);
    }
    if (!(root.value() instanceof Expr.Call call)) {
      throw new CheckFailure(
          written.span(), "a pattern starts with an operation", "write it as op(operands)");
    }
    return nodes(call, label(root), -1).stream().filter(PatternChecker::namesHaveOneWidth).toList();
  }

  private static String label(Expr.Argument argument) {
    return argument.label() == null ? Pattern.IGNORED : argument.label().text();
  }

  /** The typings of a call whose result has {@code width} bits; any, if that is -1. */
  private List<Pattern.Node> nodes(Expr.Call call, String name, int width) {
    if (!(scope.require(call.name(), Set.of()) instanceof Item.Callable item
        && (item.kind().equals("op")
            || item.kind().equals("intrinsic")
            || (width < 0 && item.kind().equals("pseudo"))))) {
      throw new CheckFailure(
          call.name().span(),
          "'" + call.name().text() + "' is not an operation, so nothing can match it",
          "match the operations that it builds");
    }
    BuiltIns.arguments(call, item.parameters().size());
    Name member = call.member();
    if (member != null) {
      throw new CheckFailure(member.span(), "an operation has no fields", "remove it");
    }
    List<Integer> given = call.widths().stream().map(terms::width).toList();
    List<Pattern.Node> nodes = new ArrayList<>();
    for (Signature op : scope.instances(item)) {
      if ((width < 0 || op.width() == width) && CodeChecker.startsWith(op.generics(), given)) {
        if (width >= 0 && (op.has("reads") || op.has("writes"))) {
          throw new CheckFailure(
              call.span(),
              "a rule cannot move a memory access into its user",
              "match the access in a rule of its own");
        }
        List<List<Pattern>> choices = new ArrayList<>();
        for (int i = 0; i < op.parameters().size(); i++) {
          choices.add(operands(call.arguments().get(i), op.parameters().get(i)));
        }
        Scope.product(choices, call.span())
            .forEach(operands -> nodes.add(new Pattern.Node(op, operands, name)));
      }
    }
    return nodes;
  }

  private List<Pattern> operands(Expr.Argument argument, Parameter parameter) {
    Expr value = argument.value();
    int width = parameter.width();
    Place unrestricted = parameter.isConstant() ? Place.CONST : Place.ANY;
    if (value instanceof Expr.Call call && !isHelperCall(call)) {
      List<Pattern> inner =
          List.copyOf(scope.step(call.span(), () -> nodes(call, label(argument), width)));
      return parameter.isConstant() ? List.of() : inner;
    } else if (argument.label() != null) {
      Place place = value instanceof Name name ? PLACES.get(name.text()) : null;
      if (place != null) {
        if (parameter.isConstant() && place != Place.CONST) {
          throw new CheckFailure(
              value.span(), "this operand is always a constant", "write only its name");
        }
        return place == Place.CONST && width > 64
            ? List.of()
            : List.of(new Pattern.Leaf(label(argument), width, place));
      }
      return terms.width(value) == width
          ? List.of(new Pattern.Leaf(label(argument), width, unrestricted))
          : List.of();
    } else if (value instanceof Name name
        && !terms.adapts(name)
        && !name.text().contains("${")
        && !Set.of("true", "false").contains(name.text())) {
      return List.of(new Pattern.Leaf(name.text(), width, unrestricted));
    }
    // A literal that is too large for one width still matches at the others.
    if (width > 64
        || (value instanceof Expr.Int literal && width < 64 && literal.value() >>> width != 0)) {
      return List.of();
    }
    var bits = terms.term(value, width);
    if (!bits.isConstant()) {
      throw new CheckFailure(
          value.span(),
          "a pattern can only hold constants that the definitions fix",
          "match 'c: const' and add a condition");
    }
    return bits.width() == width ? List.of(new Pattern.Literal(width, bits.value())) : List.of();
  }

  private boolean isHelperCall(Expr.Call call) {
    return BuiltIns.NAMES.contains(call.name().text())
        || (scope.lookUp(call.name()) instanceof Item.Callable item && item.kind().equals("fn"));
  }

  private static boolean namesHaveOneWidth(Pattern pattern) {
    Map<String, Integer> widths = new HashMap<>();
    for (Pattern part : Patterns.parts(pattern)) {
      String name = Patterns.nameOf(part);
      int width =
          part instanceof Pattern.Node node
              ? node.op().width()
              : part instanceof Pattern.Leaf leaf ? leaf.width() : 0;

      if (!name.equals(Pattern.IGNORED)
          && (widths.computeIfAbsent(name, unused -> width) != width
              || (part instanceof Pattern.Node && isConstant(name, pattern)))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isConstant(String name, Pattern pattern) {
    return Patterns.parts(pattern).stream()
        .anyMatch(part -> part.isConstant() && Patterns.nameOf(part).equals(name));
  }
}
