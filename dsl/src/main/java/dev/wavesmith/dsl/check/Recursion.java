package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds code that would make the compiler call itself without end. */
final class Recursion {
  /** For a function, or an operation that only one catch-all rule handles, what it always calls. */
  private final Map<Signature, List<Signature>> calls = new LinkedHashMap<>();

  private final Map<Signature, Span> places = new HashMap<>();

  private Recursion() {}

  /** {@code rules} replace what they match while it is built: rewrites, lowerings, pseudo rules. */
  static void check(List<Model.Routine> functions, List<Rule> rules, Diagnostics diagnostics) {
    Recursion graph = new Recursion();
    functions.forEach(
        function -> graph.add(function.signature(), function.signature().span(), function.body()));
    Set<Signature> seen = new HashSet<>();
    for (Rule rule : rules) {
      if (alwaysCalled(rule.body()).stream().anyMatch(call -> rebuilds(call, rule.pattern()))) {
        diagnostics.report(
            rule.span(),
            "'" + rule.name() + "' builds what it matches, so it would fire without end",
            "build something simpler");
      }
      if (seen.add(rule.root()) && RuleOrder.isUnconditional(rule) && matchesAll(rule.pattern())) {
        graph.add(rule.root(), rule.span(), rule.body());
      }
    }
    graph.reportCircles(diagnostics);
  }

  private void add(Signature caller, Span place, List<Step> body) {
    calls.put(caller, alwaysCalled(body).stream().map(Code.Call::callee).toList());
    places.put(caller, place);
  }

  private void reportCircles(Diagnostics diagnostics) {
    Set<Signature> done = new HashSet<>();
    for (boolean changed = true; changed; ) {
      changed = calls.values().removeIf(callees -> callees.stream().noneMatch(calls::containsKey));
    }
    // Whatever is left calls something that is left, so each walk ends in a circle.
    for (Signature start : calls.keySet()) {
      List<Signature> walk = new ArrayList<>();
      Signature at = start;
      for (;
          done.add(at);
          at =
              calls.getOrDefault(at, List.of()).stream()
                  .filter(calls::containsKey)
                  .findFirst()
                  .orElseThrow()) {
        walk.add(at);
      }
      if (walk.contains(at)) {
        String circle =
            walk.subList(walk.indexOf(at), walk.size()).stream()
                .map(Signature::toString)
                .collect(Collectors.joining(" -> "));
        diagnostics.report(
            places.getOrDefault(at, at.span()),
            "this never ends: " + circle + " -> " + at,
            "end the recursion with a condition on a constant");
      }
    }
  }

  private static boolean matchesAll(Pattern.Node pattern) {
    return Patterns.repeated(pattern).isEmpty()
        && IntStream.range(0, pattern.operands().size())
            .allMatch(
                i ->
                    pattern.operands().get(i) instanceof Pattern.Leaf leaf
                        && (leaf.place() == Place.ANY
                            || pattern.op().parameters().get(i).isConstant()));
  }

  private static boolean rebuilds(Code code, Pattern pattern) {
    if (code instanceof Code.Call call && pattern instanceof Pattern.Node node) {
      List<Code> arguments = new ArrayList<>(call.arguments());
      boolean same = call.callee().equals(node.op()) && rebuildAll(arguments, node);
      if (!same && call.callee().equals(node.op()) && node.op().has("commutative")) {
        Collections.swap(arguments, 0, 1);
        return rebuildAll(arguments, node);
      }
      return same;
    } else if (code instanceof Code.Static known) {
      return pattern instanceof Pattern.Literal literal
          ? known.term().is(literal.bits())
          : known.term().primitive() == Primitive.INPUT
              && known.term().name().equals(Patterns.nameOf(pattern));
    }
    return code instanceof Code.Variable variable
        && variable.name().equals(Patterns.nameOf(pattern));
  }

  private static boolean rebuildAll(List<Code> arguments, Pattern.Node node) {
    return IntStream.range(0, arguments.size())
        .allMatch(i -> rebuilds(arguments.get(i), node.operands().get(i)));
  }

  /** The calls that no choice made at compile time can skip. */
  private static List<Code.Call> alwaysCalled(List<Step> steps) {
    List<Code.Call> calls = new ArrayList<>();
    for (Step step : steps) {
      if (step instanceof Step.Let let) {
        collect(let.value(), calls);
      } else if (step instanceof Step.Assign assign) {
        collect(assign.value(), calls);
      } else if (step instanceof Step.Return result) {
        collect(result.value(), calls);
      } else if (step instanceof Step.Perform perform) {
        collect(perform.call(), calls);
      } else if (step instanceof Step.Decide) {
        break;
      }
    }
    return calls;
  }

  private static void collect(Code code, List<Code.Call> calls) {
    if (code instanceof Code.Call call) {
      calls.add(call);
      call.arguments().forEach(argument -> collect(argument, calls));
    } else if (code instanceof Code.Part part) {
      collect(part.whole(), calls);
    } else if (code instanceof Code.Tuple tuple) {
      tuple.parts().forEach(part -> collect(part, calls));
    }
  }
}
