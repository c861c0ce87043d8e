package dev.wavesmith.conformance.random;

import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.emulator.job.ComputeJob;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A GLSL compute shader and its inputs, made from a seed. Its results are fully defined. */
final class RandomProgram {
  private static final int SPILLING_VECTOR_VALUES = 270;
  private static final int SPILLING_SCALAR_VALUES = 125;

  private final Dice dice;
  private final Code code = new Code();
  private final Expressions expressions;
  private final Interface resources;
  private final boolean optimized;
  private final String environment;

  RandomProgram(long seed) {
    Subgroups subgroups = Subgroups.of(seed);
    dice = new Dice(seed);
    expressions =
        new Expressions(
            dice,
            code.visible(),
            dice.percent(30) ? List.of(32) : List.of(8, 16, 32, 32, 64),
            dice.percent(45) ? 35 : 0);
    resources = new Interface(dice, code, expressions, subgroups);
    optimized = dice.percent(35);
    environment = dice.of("spv1.3", "spv1.5", "spv1.6");
    code.line(
        "// Seed "
            + seed
            + ": "
            + environment
            + (optimized ? ", through the optimiser of SPIRV-Tools" : ""));
    resources.declare(code);
    for (int i = dice.below(3); i > 0; i--) {
      constantTable();
    }
    ControlFlow flow = new ControlFlow(dice, code, expressions, resources, subgroups);
    for (int i = dice.below(3); i > 0; i--) {
      flow.function(dice.between(2, 7));
    }
    code.block("void main()", () -> mainBody(flow), "");
  }

  boolean hasImages() {
    return resources.images().isPresent();
  }

  String text() {
    return code.toString();
  }

  /** Translates this program's text, or a part of it. */
  byte[] toSpirv(String text) {
    return new ShadercTranslator(optimized)
        .toSpirv(new Source(Language.GLSL, "random.comp", text, "main", environment, Map.of()));
  }

  ComputeJob job(byte[] spirv) {
    return resources.job(spirv);
  }

  private void constantTable() {
    Type type = expressions.scalarType();
    int length = dice.percent(25) ? dice.between(17, 70) : dice.between(2, 16);
    String name = code.freshName("table");
    String values =
        Stream.generate(() -> type.literal(dice.bits(type.bits())))
            .limit(length)
            .collect(Collectors.joining(", "));
    code.declare(
        "const %s %s[%d] = {%s};".formatted(type, name, length, values),
        Variable.constant(name + "[#]", type, Spread.UNIFORM).array(length));
  }

  private void mainBody(ControlFlow flow) {
    resources.prologue(code);
    List<Variable> held = new ArrayList<>();
    int pressure = dice.below(100);
    if (pressure < 5) {
      hold(SPILLING_VECTOR_VALUES + dice.below(40), Spread.DIVERGENT, held);
    }
    if (pressure >= 3 && pressure < 10) {
      hold(SPILLING_SCALAR_VALUES + dice.below(40), Spread.MOSTLY_UNIFORM, held);
    }
    flow.mainBody(dice.between(4, 26));
    Collections.reverse(held);
    held.forEach(code::observe);
    resources.epilogue(code);
  }

  /**
   * Fills so many registers. Each value comes from the one before it and they are used last to
   * first, so no order of evaluation needs fewer.
   */
  private void hold(int registers, Spread spread, List<Variable> held) {
    String previous = spread == Spread.DIVERGENT ? "src[gid]" : "push.p0";
    int filled = 0;
    while (filled < registers) {
      Type type = dice.percent(85) ? Type.UINT : new Type(64, false, 1);
      String name = code.freshName("w");
      Variable variable = Variable.mutable(name, type, spread);
      String value =
          "(%1$s(%2$s) ^ %1$s(%2$s) >> 7) * %3$s + %1$s(push.p1)"
              .formatted(type, previous, type.literal(dice.bits(type.bits()) | 0x101));
      code.line(type + " " + name + " = " + value + ";");
      if (dice.percent(15)) {
        code.visible().add(variable);
      }
      held.add(variable);
      previous = name;
      filled += type.bits() / 32;
    }
  }
}
