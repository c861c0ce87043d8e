package dev.wavesmith.dsl.check;

import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.dsl.check.Scope.ValueType;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks code that emits machine instructions. A register has no finer type than its dwords: the
 * high bits of a narrow value are undefined, and a boolean is a lane mask.
 */
final class MachineCodeChecker extends CodeChecker {
  /** The code uses an instruction that this target lacks. */
  static final class MissingInstruction extends CheckFailure {
    private static final long serialVersionUID = 1L;

    MissingInstruction(Span use, String name) {
      super(
          use,
          "a processor has no opcode for '" + name + "'",
          "give it an opcode, or use another instruction there");
    }
  }

  /** The variables that some instruction can only take from scalar registers. */
  final Set<String> scalarVariables = new HashSet<>();

  private final int waveSize;

  MachineCodeChecker(Scope scope, Map<String, ValueType> generics, int waveSize) {
    super(scope, generics);
    this.waveSize = waveSize;
  }

  @Override
  Set<String> callableKinds() {
    return Set.of("instr", "pseudo");
  }

  @Override
  boolean isStatic(Expr expr) {
    return !(expr instanceof Name name && (name.text().equals("exec") || name.text().equals("off")))
        && super.isStatic(expr);
  }

  @Override
  boolean isNirValue(Code.Variable variable) {
    return isInput(variable);
  }

  @Override
  boolean fits(Code code, int width) {
    if (code.width() == 1 || width == 1) {
      return code.width() == width
          || (code.width() * width == waveSize
              && code.place() != Place.VGPR
              && code.place() != Place.SCC);
    }
    return code.width() != 0 && (code.width() + 31) / 32 == (width + 31) / 32;
  }

  private Instruction instruction(Signature callee, Span use) {
    return scope.instruction(callee.name(), use);
  }

  @Override
  Place resultPlace(Signature callee, int result, Span use) {
    if (result > 0 && result >= callee.results().size()) {
      throw new CheckFailure(
          use,
          "'" + callee.name() + "' has " + callee.results().size() + " results",
          "use fewer names");
    }
    if (callee.kind() == Signature.Kind.PSEUDO) {
      return callee.results().isEmpty() ? Place.ANY : callee.results().get(0).place();
    }
    Instruction instruction = instruction(callee, use);
    if (callee.results().isEmpty()) {
      return Place.ANY;
    }
    Place declared = callee.results().get(result).place();
    return declared != Place.ANY && declared != Place.SOME
        ? declared
        : instruction.takesVgpr(result) ? Place.VGPR : Place.SGPR;
  }

  @Override
  void checkArgument(Signature callee, int parameter, Code argument, Span use) {
    if (callee.kind() == Signature.Kind.PSEUDO) {
      return;
    }
    Instruction instruction = instruction(callee, use);
    int operand = callee.results().size() + parameter;
    OperandKind kind = instruction.general().kind(operand);
    boolean wantsScc = callee.parameters().get(parameter).place() == Place.SCC;
    if (argument instanceof Code.Off) {
      if (kind == null || kind.off() < 0) {
        throw new CheckFailure(
            use, "this operand of '" + callee.name() + "' cannot be off", "give a value");
      }
    } else if (argument.place() == Place.SCC ? !wantsScc : wantsScc && !isInput(argument)) {
      throw new CheckFailure(
          use,
          "SCC and lane masks are different places",
          "convert with a scalar compare or select");
    } else if (wantsScc || (argument.width() != 1 && !instruction.takesVgpr(operand))) {
      requireScalar(argument, use);
    }
  }

  private static boolean isInput(Code code) {
    return code instanceof Code.Variable variable && !StepChecker.isLocal(variable);
  }

  /** Notes the variables that must be scalar for a value to be. */
  void requireScalar(Code code, Span use) {
    if (code.place() == Place.VGPR
        || (code instanceof Code.Variable && !isInput(code) && code.place() == Place.ANY)) {
      throw new CheckFailure(
          use,
          "this may be in a vector register, and a scalar one is needed",
          "read its first lane");
    } else if (code instanceof Code.Variable variable) {
      scalarVariables.add(variable.name());
    } else if (code instanceof Code.Part part) {
      requireScalar(part.whole(), use);
    } else if (code instanceof Code.Tuple tuple) {
      tuple.parts().forEach(part -> requireScalar(part, use));
    } else if (code instanceof Code.Choice choice) {
      requireScalar(choice.ifTrue(), use);
      requireScalar(choice.ifFalse(), use);
    } else if (code instanceof Code.Call call && call.callee().kind() == Signature.Kind.PSEUDO) {
      call.arguments().forEach(argument -> requireScalar(argument, use));
    }
  }

  @Override
  Code special(Expr expr, int hint) {
    if (expr instanceof Name name) {
      return name.text().equals("exec") ? new Code.Exec(waveSize) : new Code.Off(hint);
    } else if (expr instanceof Expr.Slice slice) {
      return part(slice);
    } else if (expr instanceof Expr.Call call && call.name().text().equals("join")) {
      List<Code> parts =
          call.arguments().stream()
              .map(argument -> code(argument.value(), 32))
              .flatMap(
                  part -> part instanceof Code.Tuple run ? run.parts().stream() : Stream.of(part))
              .toList();
      if (parts.isEmpty()
          || parts.stream()
              .anyMatch(
                  part -> part.width() < 8 || (part instanceof Code.Static && part.width() < 32))) {
        throw new CheckFailure(
            call.span(), "registers are joined from whole dwords", "use 32-bit parts");
      }
      return new Code.Tuple(
          parts, parts.stream().mapToInt(part -> Math.max(32, part.width())).sum());
    } else if (expr instanceof Expr.Call call && !BuiltIns.NAMES.contains(call.name().text())) {
      return call(call, hint);
    }
    throw new CheckFailure(
        expr.span(),
        "operators only take values that are known when the shader is compiled",
        "emit an instruction, or match the operand as 'const'");
  }

  private Code part(Expr.Slice slice) {
    Code whole = code(slice.value(), 0);
    int count = terms.width(slice.count());
    Term low = StaticTerms.check(terms, terms.exactly(slice.low(), 32), slice.low());
    Term step = low.primitive() == Primitive.MULTIPLY ? low.argument(0) : low;
    if (whole.width() == 1 || !step.isConstant() || step.value() % 32 != 0) {
      throw new CheckFailure(
          slice.span(),
          "a part of a register starts at a multiple of 32 bits",
          "shift it, or write the position as 32 * index");
    }
    if (count + (low.isConstant() ? low.value() : 0) > Math.max(32, whole.width())) {
      throw new CheckFailure(
          slice.span(),
          "these bits lie outside a value of " + whole.width() + " bits",
          "take lower ones");
    }
    return new Code.Part(whole, Terms.slice(low, 5, 5), count);
  }
}
