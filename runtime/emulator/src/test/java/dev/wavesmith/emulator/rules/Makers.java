package dev.wavesmith.emulator.rules;

import dev.wavesmith.Definition;
import dev.wavesmith.Explanation;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.Layout;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.dsl.model.Code;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Step;
import dev.wavesmith.dsl.model.Target;
import dev.wavesmith.emulator.object.Kernel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds an explanation against the definitions: what it names must be able to make the code. */
final class Makers {
  private final Map<String, Set<String>> emitted = new HashMap<>();

  Makers(Target target, List<Rule> rules) {
    rules.forEach(rule -> of("rule", rule.name()).addAll(callees(rule.body())));
    target
        .roles()
        .forEach(role -> of("role", role.signature().name()).addAll(callees(role.body())));
    target
        .hazards()
        .forEach(
            hazard ->
                of("hazard", hazard.name())
                    .add(target.instructions().get(hazard.fix().opcode()).name()));
    for (Instruction instruction : target.instructions()) {
      instruction
          .operands()
          .forEach(operand -> of("counter", operand.name()).add(instruction.name()));
    }
  }

  static Set<String> callees(List<Step> body) {
    Set<String> names = new HashSet<>();
    Step.forEachCode(
        body,
        code -> {
          if (code instanceof Code.Call call) {
            names.add(call.callee().name());
          }
        });
    return names;
  }

  private Set<String> of(String kind, String name) {
    return emitted.computeIfAbsent(kind + " " + name, unused -> new HashSet<>());
  }

  void check(Explanation explanation, Kernel kernel) {
    int at = 0;
    for (Explanation.Origin origin : explanation.instructions()) {
      at = check(origin, kernel, at);
    }
    check(explanation.padding(), kernel, at);
  }

  private int check(Explanation.Origin origin, Kernel kernel, int at) {
    InstructionText text = kernel.isa().text(kernel.code(), at);
    String name =
        text.text().contains("::")
            ? firstHalf(kernel, at)
            : kernel.isa().decoder().decode(kernel.code(), at).info().name();
    Definition maker = origin.madeBy();
    if (origin.offset() != at * Integer.BYTES
        || !of(maker.kind().isRule() ? "rule" : maker.kind().toString(), maker.name())
            .contains(name)) {
      throw new AssertionError(
          "%s at byte %d is not from %s at byte %d"
              .formatted(name, at * Integer.BYTES, maker, origin.offset()));
    }
    return text.end();
  }

  private static String firstHalf(Kernel kernel, int at) {
    Hardware hardware = kernel.isa().hardware();
    Layout.Field field = hardware.descriptor("dual_pair").field("op");
    long number = kernel.code()[at] >>> field.low() & Bits.ones(field.width());
    return hardware.table("dual_halves").entrySet().stream()
        .filter(half -> half.getValue() == number)
        .findFirst()
        .orElseThrow()
        .getKey();
  }
}
