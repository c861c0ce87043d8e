package dev.wavesmith.generator.machine;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.core.hazard.Hazard;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import javax.lang.model.element.Modifier;

/** Writes the hazards of a target as data, a method each. */
public final class HazardWriter {
  private static final ClassName HAZARD = Names.core("hazard", "Hazard");

  private final List<Hazard> hazards;

  public HazardWriter(List<Hazard> hazards) {
    this.hazards = hazards;
  }

  /** Adds the method {@code hazards}. */
  public void addTo(TypeSpec.Builder type) {
    List<CodeBlock> calls = new ArrayList<>();
    for (Hazard hazard : hazards) {
      String name = "hazard" + calls.size();
      type.addMethod(
          MethodSpec.methodBuilder(name)
              .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
              .returns(HAZARD)
              .addStatement(
                  "return new $T($S,\n$L,\n$L,\n$L)",
                  HAZARD,
                  hazard.name(),
                  list(hazard.variables(), HazardWriter::registers),
                  list(hazard.steps(), HazardWriter::step),
                  fix(hazard.fix()))
              .build());
      calls.add(CodeBlock.of("$L()", name));
    }
    Methods.addList(type, "hazards", HAZARD, calls);
  }

  private static <T> CodeBlock list(List<T> items, Function<T, CodeBlock> spell) {
    return Methods.listOf(items.stream().map(spell).toList());
  }

  private static CodeBlock part(String record, String format, Object... arguments) {
    return CodeBlock.of("new $T($L)", HAZARD.nestedClass(record), CodeBlock.of(format, arguments));
  }

  private static CodeBlock registers(Hazard.Registers set) {
    return part(
        "Registers",
        "$L, 0x$LL, 0x$LL",
        set.isVector(),
        Long.toHexString(set.low()),
        Long.toHexString(set.high()));
  }

  private static CodeBlock step(Hazard.Stage step) {
    return part(
        "Stage",
        "$L,$W$L",
        list(step.events(), HazardWriter::event),
        list(step.until(), HazardWriter::expiry));
  }

  private static CodeBlock expiry(Hazard.Expiry expiry) {
    return part("Expiry", "$L, $L", expiry.count(), list(expiry.events(), HazardWriter::event));
  }

  private static CodeBlock event(Hazard.Event event) {
    return part(
        "Event",
        "$T.opcodes($S),$W$L,$W$L",
        HAZARD,
        runs(event.opcodes()),
        list(event.accesses(), HazardWriter::access),
        list(event.values(), HazardWriter::value));
  }

  private static String runs(BitSet opcodes) {
    List<String> bounds = new ArrayList<>();
    int from = opcodes.nextSetBit(0);
    while (from >= 0) {
      int end = opcodes.nextClearBit(from);
      bounds.add(from + " " + end);
      from = opcodes.nextSetBit(end);
    }
    return String.join(" ", bounds);
  }

  private static CodeBlock access(Hazard.Access access) {
    return part(
        "Access",
        "$L, $L, $L, $L, $L, $L, $S",
        access.isNegated(),
        access.reads(),
        access.writes(),
        access.isPair(),
        access.variable(),
        registers(access.registers()),
        access.operand());
  }

  private static CodeBlock value(Hazard.Value value) {
    return part(
        "Value",
        "$S, $T.$L, $L",
        value.operand(),
        HAZARD.nestedClass("Test"),
        value.test(),
        value.number());
  }

  private static CodeBlock fix(Hazard.Fix fix) {
    Hazard.Value asked = fix.asked();
    return part(
        "Fix",
        "$L, $L, $L, $L",
        fix.opcode(),
        list(fix.variables(), variable -> CodeBlock.of("$L", variable)),
        list(fix.values(), value -> CodeBlock.of("$LL", value)),
        asked == null ? "null" : value(asked));
  }
}
