package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.Scope.ValueType;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Item;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks code that builds NIR. */
final class NirCodeChecker extends CodeChecker {
  /**
   * The function that reads a descriptor's field, given the descriptor, its low bit and its width.
   */
  private static final String FIELD_READER = "descriptor_field";

  NirCodeChecker(Scope scope, Map<String, ValueType> generics) {
    super(scope, generics);
  }

  @Override
  Set<String> callableKinds() {
    return Set.of("op", "intrinsic", "function");
  }

  @Override
  boolean isNirValue(Code.Variable variable) {
    return true;
  }

  @Override
  Place resultPlace(Signature callee, int result, Span use) {
    if (result > 0) {
      throw new CheckFailure(use, "an operation has one result", "use one name");
    }
    return Place.ANY;
  }

  @Override
  Code special(Expr expr, int hint) {
    if (expr instanceof Expr.Call call) {
      if (scope.lookUp(call.name()) instanceof Item.Descriptor descriptor) {
        return field(call, TermChecker.descriptorField(descriptor, call));
      }
      if (scope.lookUp(call.name()) instanceof Item.Callable callee
          && !callee.kind().equals("fn")) {
        return call(call, hint);
      }
    }
    throw new CheckFailure(
        expr.span(),
        "operators and 'fn' helpers only take values that are known when the shader is compiled",
        "build an operation, such as iadd(a, b), or match the operand as 'const'");
  }

  private Code field(Expr.Call call, Item.Range bits) {
    Span span = call.span();
    if (bits.count() > 32) {
      throw new CheckFailure(
          span, "this field has more than 32 bits", "declare its halves as fields");
    }
    List<Expr.Argument> arguments =
        List.of(
            call.arguments().get(0),
            new Expr.Argument(null, new Expr.Int(span, bits.low())),
            new Expr.Argument(null, new Expr.Int(span, bits.count())));
    return call(
        new Expr.Call(span, new Expr.Name(span, FIELD_READER), null, List.of(), arguments), 32);
  }
}
