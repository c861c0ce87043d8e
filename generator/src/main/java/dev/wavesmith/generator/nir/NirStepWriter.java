package dev.wavesmith.generator.nir;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.StepWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Writes code that builds NIR through a NirBuilder named {@code b}. */
final class NirStepWriter extends StepWriter {
  private static final int MOST_PLAIN_OPERANDS = 3;

  /** The functions that differ between targets, and are methods of the class being written. */
  private final Set<String> ownFunctions;

  private int constructs;

  NirStepWriter(Set<String> ownFunctions) {
    this.ownFunctions = ownFunctions;
  }

  static String methodName(Signature function) {
    return function.id() + "_";
  }

  static MethodSpec.Builder function(Model.Routine function, Set<String> ownFunctions) {
    Signature signature = function.signature();
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(methodName(signature))
            .addJavadoc("$L, $L.\n", Names.comment(signature), Names.comment(signature.span()))
            .returns(int.class)
            .addParameter(Names.NIR_BUILDER, "b");
    signature
        .parameters()
        .forEach(
            p ->
                method.addParameter(
                    p.isConstant() ? long.class : int.class, Names.variable(p.name())));
    NirStepWriter writer = new NirStepWriter(ownFunctions);
    writer.body(function.body(), signature);
    return method.addCode(writer.out().build());
  }

  void body(List<Step> steps, Signature result) {
    steps(steps);
    if (result.width() == 0) {
      out.addStatement("return $T.NONE", Names.NIR);
    }
  }

  /**
   * Builds an operation or function; a const operand of a function is a long, and all else a value.
   */
  static CodeBlock call(Signature callee, List<CodeBlock> arguments, Set<String> ownFunctions) {
    List<CodeBlock> all = new ArrayList<>(arguments);
    if (callee.kind() == Signature.Kind.FUNCTION) {
      all.add(0, CodeBlock.of("b"));
      CodeBlock call = CodeBlock.of("$L($L)", methodName(callee), CodeBlock.join(all, ",$W"));
      return ownFunctions.contains(callee.name())
          ? call
          : CodeBlock.of("$T.$L", Names.FUNCTIONS, call);
    }
    if (all.size() > MOST_PLAIN_OPERANDS) {
      return CodeBlock.of(
          "b.build($L, new int[] {$L}, $L)",
          Opcodes.constant(callee),
          CodeBlock.join(all, ",$W"),
          all.size());
    }
    all.add(0, Opcodes.constant(callee));
    return CodeBlock.of("b.build($L)", CodeBlock.join(all, ",$W"));
  }

  @Override
  protected CodeBlock expression(Code code) {
    if (code instanceof Code.Static known) {
      return CodeBlock.of("b.constant($L, $L)", known.width(), known(known.term()));
    } else if (code instanceof Code.Variable variable) {
      return CodeBlock.of("$L", Names.variable(variable.name()));
    }
    Code.Call call = (Code.Call) code;
    List<CodeBlock> arguments = new ArrayList<>();
    for (int i = 0; i < call.arguments().size(); i++) {
      Code argument = call.arguments().get(i);
      boolean isLong =
          call.callee().kind() == Signature.Kind.FUNCTION
              && call.callee().parameters().get(i).isConstant();
      arguments.add(isLong ? known(((Code.Static) argument).term()) : code(argument));
    }
    return call(call.callee(), arguments, ownFunctions);
  }

  @Override
  protected CodeBlock query(String name, String variable) {
    return variable.isEmpty()
        ? CodeBlock.of("(b.$L() ? 1L : 0L)", Names.member(name))
        : CodeBlock.of(
            name.startsWith("is_") ? "(b.nir().$L($L) ? 1L : 0L)" : "(long) b.nir().$L($L)",
            Names.member(name),
            variable);
  }

  @Override
  protected void special(Step step) {
    int id = constructs++;
    if (step instanceof Step.Branch branch) {
      branch(branch, id);
    } else {
      loop((Step.Loop) step, id);
    }
  }

  private void branch(Step.Branch branch, int id) {
    List<String> assigned = names(branch.assigned());
    out.addStatement("b.beginIf($L)", code(branch.condition()));
    assigned.forEach(name -> out.addStatement("int $1Lbefore$2L = $1L", name, id));
    steps(branch.then());
    assigned.forEach(
        name ->
            out.addStatement("int $1Lthen$2L = $1L", name, id)
                .addStatement("$1L = $1Lbefore$2L", name, id));
    out.addStatement("boolean thenRuns$L = b.isReachable()", id).addStatement("b.beginElse()");
    steps(branch.otherwise());
    out.addStatement("boolean elseRuns$L = b.isReachable()", id).addStatement("b.end()");
    assigned.forEach(
        name ->
            out.addStatement(
                "$1L = !thenRuns$2L ? $1L : !elseRuns$2L ? $1Lthen$2L : b.phi(new int[] {$1Lthen$2L, $1L}, 2)",
                name,
                id));
  }

  private void loop(Step.Loop loop, int id) {
    List<String> assigned = names(loop.assigned());
    out.addStatement("int loop$L = b.beginLoop($T.Unroll.NEVER)", id, Names.NIR);
    assigned.forEach(
        name ->
            out.addStatement("int $1Lphi$2L = b.loopPhi($1L)", name, id)
                .addStatement("$1L = $1Lphi$2L", name, id));
    out.addStatement("b.beginIf(b.inot($L))", code(loop.condition()))
        .addStatement("b.exit(loop$L)", id)
        .addStatement("b.end()");
    steps(loop.body());
    assigned.forEach(name -> out.addStatement("b.setNext($1Lphi$2L, $1L)", name, id));
    out.addStatement("b.end()");
    assigned.forEach(name -> out.addStatement("$1L = b.phi(new int[] {$1Lphi$2L}, 1)", name, id));
  }

  private static List<String> names(List<Code.Variable> variables) {
    return variables.stream().map(variable -> Names.variable(variable.name())).toList();
  }
}
