package dev.wavesmith.generator.llvm;

import com.palantir.javapoet.CodeBlock;
import dev.wavesmith.core.llvm.LlvmTypes;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Llvm;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.java.StepWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes code that emits LLVM instructions through an LlvmEmitter named {@code s}. */
final class LlvmStepWriter extends StepWriter {
  private static final Pattern TYPE = Pattern.compile("\\{(\\d+)\\.(\\w+)}");

  private final Llvm llvm;
  private final Set<String> nirValues;

  LlvmStepWriter(Llvm llvm, Set<String> nirValues) {
    this.llvm = llvm;
    this.nirValues = nirValues;
  }

  @Override
  protected CodeBlock query(String name, String variable) {
    return CodeBlock.of("s.nir().$L($L)", Names.member(name), variable);
  }

  @Override
  protected CodeBlock expression(Code code) {
    if (code instanceof Code.Static known) {
      return CodeBlock.of("s.constant($L, $L)", known.width(), known(known.term()));
    } else if (code instanceof Code.Variable variable) {
      return CodeBlock.of(
          nirValues.contains(variable.name()) ? "s.use($L)" : "$L",
          Names.variable(variable.name()));
    }
    Code.Call call = (Code.Call) code;
    Signature callee = call.callee();
    List<CodeBlock> arguments = new ArrayList<>();
    arguments.add(CodeBlock.of("$S", callee.width() == 0 ? "" : type(callee.results().get(0))));
    arguments.add(CodeBlock.of("$S", text(callee)));
    for (int i = 0; i < call.arguments().size(); i++) {
      arguments.add(
          CodeBlock.of(
              "s.as($S, $L)", type(callee.parameters().get(i)), code(call.arguments().get(i))));
    }
    return CodeBlock.of("s.emit($L)", CodeBlock.join(arguments, ",$W"));
  }

  /** The instruction's text with its types filled in. */
  private String text(Signature callee) {
    List<Signature.Parameter> operands = new ArrayList<>(callee.parameters());
    operands.addAll(callee.results());
    return TYPE.matcher(String.join("\n", Objects.requireNonNull(llvm.texts().get(callee))))
        .replaceAll(
            hole -> {
              Signature.Parameter operand = operands.get(Integer.parseInt(hole.group(1)));
              return switch (hole.group(2)) {
                case "dwords" -> LlvmTypes.ofDwords(operand.width());
                case "floats" -> LlvmTypes.ofDwords(operand.width()).replace("i32", "float");
                default -> type(operand);
              };
            });
  }

  private static String type(Signature.Parameter operand) {
    return LlvmTypes.of(operand.width(), operand.isFloat());
  }

  @Override
  protected void special(Step step) {
    throw new IllegalArgumentException("an LLVM rule has no " + step);
  }
}
