package dev.wavesmith.generator;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Output;
import dev.wavesmith.generator.machine.TargetWriter;
import dev.wavesmith.generator.nir.BuilderWriter;
import dev.wavesmith.generator.nir.Opcodes;
import dev.wavesmith.generator.nir.SpirvWriter;
import dev.wavesmith.generator.tools.ToolboxWriter;
import java.io.IOException;
import java.nio.file.Path;
import javax.lang.model.element.Modifier;

/** The build's entry point: {@code Generate compiler|tools DEFS_DIR OUT_DIR}. */
public final class Generate {
  private Generate() {}

  public static void main(String[] args) throws IOException {
    Model model = Definitions.check(Definitions.read(Path.of(args[1])));
    (args[0].equals("compiler") ? compiler(model).asModule() : tools(model))
        .writeTo(Path.of(args[2]));
  }

  /** The part that the compiler library needs. */
  public static Output compiler(Model model) {
    Output output = new Output();
    Opcodes opcodes = new Opcodes(model);
    opcodes.write(output);
    BuilderWriter.write(model, opcodes, output);
    SpirvWriter.write(model, output);
    writeHash(model, output);
    new TargetWriter(model, opcodes, output).write();
    return output;
  }

  /** The part that only the emulator, the interpreter and the disassembler need. */
  public static Output tools(Model model) {
    Output output = new Output();
    new ToolboxWriter(model, output).write();
    return output;
  }

  private static void writeHash(Model model, Output output) {
    ClassName name = ClassName.get("dev.wavesmith.generated", "Provenance");
    output.add(
        name,
        Methods.utility(name, "What this code was generated from.")
            .addMethod(
                MethodSpec.methodBuilder("definitionsHash")
                    .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                    .returns(String.class)
                    .addStatement("return $S", model.hash())
                    .build()));
  }
}
