package dev.wavesmith.conformance.spirv;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.CompileException;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.conformance.Cases;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.conformance.spirv.RowShader.Section;
import dev.wavesmith.conformance.spirv.RowShader.Spread;
import dev.wavesmith.emulator.amber.AmberRunner;
import dev.wavesmith.emulator.amber.Outcome;
import dev.wavesmith.emulator.job.ComputeDevice;
import dev.wavesmith.generated.spirv.Glsl;
import dev.wavesmith.generated.spirv.Op;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Each instruction that the definitions name is in a shader that a test runs, or is refused. */
class EveryInstructionRunsTest {
  private static final int HEADER_WORDS = 5;
  private static final int LAST_NUMBER = 0xffff;

  private final Set<String> run = new HashSet<>();

  @Test
  void whatNoTestRunsIsRefusedByName() throws IOException {
    InstructionsAgainstSpecificationTest.cases().forEach(c -> note(c.shader.spirv(Spread.UNIFORM)));
    Form.all().forEach(form -> run.add(form.name()));
    for (String folder : List.of("tests/amber", "tests/cases")) {
      for (Path script : Environment.files(Environment.root().resolve(folder), ".amber")) {
        if (!Cases.isOpenCl(script.getFileName().toString())) {
          noteIfItPasses(script);
        }
      }
    }

    List<String> untested = new ArrayList<>();
    for (int number = 0; number <= LAST_NUMBER; number++) {
      String name = Op.name(number);
      String word = "!" + ((1 << 16) | number);
      if (isUntested(name)
          && !isRefused(name, word)
          && !isRefused(name, word + " %next = OpLabel")) {
        untested.add(name);
      }
      name = Glsl.name(number);
      if (isUntested(name) && !isRefused(name, "%value = OpExtInst %f32 %glsl !" + number)) {
        untested.add(name);
      }
    }
    assertWithMessage("accepted, but in no test").that(untested).isEmpty();
  }

  private boolean isUntested(String name) {
    return name != null && !run.contains(name);
  }

  private void noteIfItPasses(Path script) throws IOException {
    List<byte[]> modules = new ArrayList<>();
    ComputeDevice interpreter = Devices.interpreter();
    ComputeDevice recorder =
        job -> {
          modules.add(job.shader().spirv());
          interpreter.run(job);
        };
    Outcome outcome =
        new AmberRunner(recorder, Devices.compiler().waveSizes(), new ShadercTranslator())
            .run(script, Files.readString(script));
    if (outcome.verdict() == Outcome.Verdict.PASS) {
      modules.forEach(this::note);
    }
  }

  private void note(byte[] module) {
    IntBuffer words = ByteBuffer.wrap(module).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    int glsl = 0;
    for (int at = HEADER_WORDS; at < words.limit(); at += words.get(at) >>> 16) {
      int opcode = words.get(at) & LAST_NUMBER;
      run.add(Op.name(opcode));
      if (opcode == Op.OpExtInstImport
          && new String(module, 4 * (at + 2), 4, StandardCharsets.UTF_8).equals("GLSL")) {
        glsl = words.get(at + 1);
      } else if (opcode == Op.OpExtInst && words.get(at + 3) == glsl) {
        run.add(Glsl.name(words.get(at + 4)));
      }
    }
  }

  /** The instruction has no operands, so one that is accepted is found invalid instead. */
  private static boolean isRefused(String name, String assembly) {
    RowShader shader = new RowShader(List.of(Shape.WORD));
    // Raw words can only follow an instruction that has no optional operands.
    shader.add(Section.CODE, "OpNop " + assembly + " OpNop");
    byte[] module = shader.spirv(Spread.UNIFORM);
    try {
      Devices.compiler().compile(module);
      return false;
    } catch (CompileException e) {
      return e instanceof UnsupportedFeatureException
          && e.getMessage().contains(name + " is not supported");
    }
  }
}
