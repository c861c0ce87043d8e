package dev.wavesmith.generator.machine;

import com.palantir.javapoet.CodeBlock;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.StepWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Writes code that emits instructions through an Emitter named {@code e}. Variables that are NIR
 * values get their operands from a Selection named {@code s}.
 */
final class MachineStepWriter extends StepWriter {
  /** The statements that announce each use of a NIR value. */
  final Set<CodeBlock> needs = new LinkedHashSet<>();

  private final TargetTables tables;
  private final Set<String> nirValues;

  MachineStepWriter(TargetTables tables, Set<String> nirValues) {
    this.tables = tables;
    this.nirValues = nirValues;
  }

  @Override
  protected CodeBlock query(String name, String variable) {
    return name.startsWith("is_")
        ? CodeBlock.of("(s.$L($L) ? 1L : 0L)", Names.member(name), variable)
        : CodeBlock.of("s.nir().$L($L)", Names.member(name), variable);
  }

  @Override
  protected CodeBlock expression(Code code) {
    if (code instanceof Code.Static known) {
      return CodeBlock.of("e.constant($L, $L)", known.width(), known(known.term()));
    } else if (code instanceof Code.Variable variable) {
      return use(variable, CodeBlock.of("0"));
    } else if (code instanceof Code.Part part) {
      return CodeBlock.of(
          "e.part($L, (int) $L, $L)", code(part.whole()), known(part.firstDword()), part.width());
    } else if (code instanceof Code.Tuple tuple) {
      return CodeBlock.of(
          "e.tuple($L)", tuple.parts().stream().map(this::code).collect(CodeBlock.joining(",$W")));
    } else if (code instanceof Code.Call call) {
      return call.callee().kind() == Signature.Kind.PSEUDO
          ? pseudo(call)
          : CodeBlock.of("e.emit($L)", instruction(call));
    }
    return code instanceof Code.Exec
        ? CodeBlock.of("e.exec()")
        : CodeBlock.of("$T.OFF", Names.OPERAND);
  }

  private CodeBlock use(Code.Variable variable, CodeBlock modifiers) {
    String name = Names.variable(variable.name());
    if (!nirValues.contains(variable.name())) {
      return CodeBlock.of("$L", name);
    }
    needs.add(CodeBlock.of("s.need($L, $L)", name, modifiers));
    return CodeBlock.of("s.use($L, $L)", name, modifiers);
  }

  private CodeBlock pseudo(Code.Call call) {
    List<CodeBlock> arguments = new ArrayList<>();
    for (int i = 0; i < call.arguments().size(); i++) {
      Code argument = call.arguments().get(i);
      arguments.add(
          call.callee().parameters().get(i).isConstant()
              ? known(((Code.Static) argument).term())
              : code(argument));
    }
    return CodeBlock.of(
        "$L($L)", SelectorWriter.pseudoMethod(call.callee()), CodeBlock.join(arguments, ",$W"));
  }

  /** The opcode and the inputs. */
  private CodeBlock instruction(Code.Call call) {
    Signature callee = call.callee();
    Instruction instruction = tables.instruction(callee.name());
    List<CodeBlock> arguments = new ArrayList<>(List.of(tables.linkedOpcode(callee.name())));
    for (int i = 0; i < call.arguments().size(); i++) {
      Code argument = call.arguments().get(i);
      Signature.Parameter parameter = callee.parameters().get(i);
      if (!(argument instanceof Code.Variable variable && nirValues.contains(variable.name()))) {
        arguments.add(code(argument));
      } else if (parameter.place() == Signature.Place.SCC) {
        needs.add(CodeBlock.of("s.needScc($L)", Names.variable(variable.name())));
        arguments.add(CodeBlock.of("s.useScc($L)", Names.variable(variable.name())));
      } else {
        // A modifier acts at the operand's width, so it can only stand for an operation of that
        // width.
        boolean sameWidth = variable.width() == parameter.width();
        arguments.add(
            use(
                variable,
                sameWidth
                    ? TargetTables.modifiers(instruction, callee.results().size() + i)
                    : CodeBlock.of("0")));
      }
    }
    return CodeBlock.join(arguments, ",$W");
  }

  @Override
  protected void special(Step step) {
    if (step instanceof Step.Write write) {
      out.addStatement(
          "e.emitTo($L, $L)", code(write.destination()), instruction(write.instruction()));
    } else {
      List<Code.Variable> results = ((Step.Let) step).variables();
      for (int i = 1; i < results.size(); i++) {
        out.addStatement("int $L = e.result($L)", Names.variable(results.get(i).name()), i);
      }
    }
  }
}
