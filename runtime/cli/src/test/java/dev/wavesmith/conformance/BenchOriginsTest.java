package dev.wavesmith.conformance;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.Definition.Kind;
import dev.wavesmith.Explanation;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.emulator.isa.Decoded;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import dev.wavesmith.generated.machine.InstructionClass;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every instruction of real shaders comes from a rule, a role, or a counter or hazard row. */
@Tag("conformance")
class BenchOriginsTest {
  @Test
  void everyInstructionHasAnOriginAndExplainingChangesNoByte() throws IOException {
    for (ShaderCompiler target : Devices.targets()) {
      ShaderCompiler compiler = target.withChecks(false);
      for (Path module : BenchSet.modulesFor(target.target())) {
        byte[] spirv = Files.readAllBytes(module);
        Explanation explanation = compiler.explain(spirv);
        assertWithMessage("%s", module)
            .that(explanation.object().elf())
            .isEqualTo(compiler.compile(spirv).elf());
        checkOrigins(module, explanation);
      }
    }
  }

  private static void checkOrigins(Path module, Explanation explanation) {
    Kernel kernel = new CodeObjectFile(explanation.object().elf()).kernels().get(0);
    int at = 0;
    for (Explanation.Origin origin : explanation.instructions()) {
      InstructionText text = kernel.isa().text(kernel.code(), at);
      Kind kind = origin.madeBy().kind();
      boolean fits =
          switch (kind) {
            case COUNTER -> decode(kernel, at).info().isIn(InstructionClass.COUNTER_WAIT);
            case HAZARD -> isFix(kernel, decode(kernel, at));
            case ROLE -> true;
            case SELECT, PSEUDO -> explanation.firedRules().contains(origin.madeBy());
            case REWRITE, FACT, LOWER -> false;
          };
      assertWithMessage("%s: %s at %s from %s", module, text.text(), at * Integer.BYTES, origin)
          .that(fits && origin.offset() == at * Integer.BYTES)
          .isTrue();
      at = text.end();
    }
    assertThat(explanation.padding().offset()).isEqualTo(at * Integer.BYTES);
    assertThat(explanation.padding().madeBy().name()).isEqualTo("pad_code");
  }

  private static Decoded decode(Kernel kernel, int at) {
    return kernel.isa().decoder().decode(kernel.code(), at);
  }

  private static boolean isFix(Kernel kernel, Decoded decoded) {
    return kernel.isa().hardware().hazards().stream()
        .anyMatch(hazard -> hazard.fix().opcode() == decoded.form().opcode());
  }
}
