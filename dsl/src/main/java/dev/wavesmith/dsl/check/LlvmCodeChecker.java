package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.Scope.ValueType;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks code that emits LLVM instructions. */
final class LlvmCodeChecker extends CodeChecker {
  private static final String PREFIX = "ll_";

  private final List<String> assumed;

  LlvmCodeChecker(Scope scope, Map<String, ValueType> generics, Item.Rule rule) {
    super(scope, generics);
    assumed = rule.assumptions().stream().map(Name::text).toList();
  }

  @Override
  Set<String> callableKinds() {
    return Set.of("llvm");
  }

  @Override
  boolean isNirValue(Code.Variable variable) {
    return !StepChecker.isLocal(variable);
  }

  /** A trait names a machine instruction that the callee needs, or what it lets LLVM assume. */
  @Override
  Place resultPlace(Signature callee, int result, Span use) {
    if (result > 0) {
      throw new CheckFailure(use, "an LLVM instruction has one result", "use one name");
    }
    for (String trait : callee.traits()) {
      if (scope.require(new Name(callee.span(), trait), Set.of()) instanceof Item.Callable) {
        scope.instruction(trait, use);
      } else if (!assumed.contains(trait)) {
        throw new CheckFailure(
            use,
            "'" + callee.name() + "' lets LLVM assume " + trait + ", and this rule does not",
            "add it after 'assume'");
      }
    }
    return Place.ANY;
  }

  @Override
  Code special(Expr expr, int hint) {
    if (expr instanceof Expr.Call call) {
      if (Set.of("zext", "sext").contains(call.name().text()) && call.widths().size() == 1) {
        return resized(call);
      } else if (scope.lookUp(call.name()) instanceof Item.Callable callee
          && !callee.kind().equals("fn")) {
        return call(call, hint);
      }
    }
    throw new CheckFailure(
        expr.span(),
        "operators and 'fn' helpers only take values that are known when the shader is compiled",
        "emit an LLVM instruction, or match the operand as 'const'");
  }

  /** LLVM has one instruction to widen, another to narrow, and none that keeps the width. */
  private Code resized(Expr.Call call) {
    Code value = code(BuiltIns.arguments(call, 1).get(0), 0);
    int width = terms.width(call.widths().get(0));
    if (width == value.width()) {
      return value;
    }
    Name name =
        new Name(
            call.name().span(), PREFIX + (width < value.width() ? "trunc" : call.name().text()));
    return call(new Expr.Call(call.span(), name, null, call.widths(), call.arguments()), width);
  }
}
