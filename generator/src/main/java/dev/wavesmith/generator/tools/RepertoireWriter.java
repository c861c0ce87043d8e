package dev.wavesmith.generator.tools;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeSpec;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Repertoire;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import dev.wavesmith.generator.machine.HazardWriter;
import java.util.List;
import javax.lang.model.element.Modifier;

/** Writes the tables by which the emulator finds a meaning for an instruction's text. */
final class RepertoireWriter {
  static final ClassName MEANINGS = Names.core("tools", "MnemonicMeanings");

  private RepertoireWriter() {}

  /** A class that lacks only the method {@code run}. */
  static TypeSpec.Builder write(ClassName name, Repertoire repertoire, List<String> classes) {
    String table = table(repertoire, classes);
    TypeSpec.Builder type =
        TypeSpec.classBuilder(name)
            .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
            .addSuperinterface(MEANINGS)
            .addMethod(
                ToolboxWriter.overriding("table", ClassName.get(String.class))
                    .addStatement("return $L", Methods.longString(table))
                    .build())
            .addMethod(allHazards());
    new HazardWriter(repertoire.hazards()).addTo(type);
    return type;
  }

  private static MethodSpec allHazards() {
    return ToolboxWriter.overriding(
            "allHazards",
            ParameterizedTypeName.get(ClassName.get(List.class), Names.core("hazard", "Hazard")))
        .addStatement("return hazards()")
        .build();
  }

  /** In the form that {@code MnemonicMeanings.table} describes. */
  private static String table(Repertoire repertoire, List<String> classes) {
    StringBuilder table = new StringBuilder();
    for (Instruction meaning : repertoire.meanings()) {
      table.append("meaning " + meaning.name() + " " + meaning.signature().results().size());
      for (Signature.Parameter operand : meaning.operands()) {
        table.append(
            " %s:%d:%s:%s:%s"
                .formatted(
                    operand.name(),
                    operand.width(),
                    operand.place(),
                    operand.isFloat() ? "f" : "",
                    operand.fallback() == null ? "" : operand.fallback()));
      }
      table.append(';');
    }
    for (Repertoire.Entry entry : repertoire.entries()) {
      int bits = entry.classes().stream().mapToInt(name -> 1 << classes.indexOf(name)).sum();
      table.append(
          "entry %s:%s %d %d".formatted(entry.mnemonic(), entry.suffix(), entry.meaning(), bits));
      entry.fields().forEach((field, value) -> table.append(" " + field + ":" + value));
      table.append(';');
    }
    repertoire
        .lists()
        .forEach(
            (list, rows) ->
                rows.forEach(
                    row -> table.append(list + " " + row.name() + " " + row.other() + ";")));
    return table.toString();
  }
}
