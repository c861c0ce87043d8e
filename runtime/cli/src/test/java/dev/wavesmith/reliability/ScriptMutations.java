package dev.wavesmith.reliability;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.emulator.amber.AmberRunner;
import dev.wavesmith.emulator.amber.Outcome;
import dev.wavesmith.emulator.amber.ShaderTranslator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Runs AmberScript. The text of its shaders is left alone, since other programs read that. */
final class ScriptMutations implements Mutations {
  private static final String SHADER_TEXT_OR_COMMENT =
      "(?sm:(?<=^SHADER [^\n]{1,200}\n).*?^(?=END$))|#.*";
  private static final List<String> ODD =
      List.of(
          ("END DATA FILL SIZE WIDTH HEIGHT DEPTH MIP_LEVELS SAMPLES STD140 DIM_3D FORMAT OFFSET STRIDE KERNEL TOLERANCE"
                  + " REPEAT IDX EQ_RGBA EQ_BUFFER RMSE_BUFFER DESCRIPTOR_RANGE BASE_MIP_LEVEL BUFFER_ARRAY FILE PNG"
                  + " push_constant storage_dynamic storage_image uniform_texel_buffer float16 uint8 mat4x3<double>"
                  + " vec3<int8>[7] float[999999] R8G8B8_SRGB A2B10G10R10_SNORM_PACK32 D32_SFLOAT R64_UINT \\ \"\" nan")
              .split(" "));

  private record Script(Path path, TextMutator mutator, ShaderTranslator translator) {}

  /** Nearly every mutant has the shaders of the one before, and translating them is slow. */
  private static final class Remembering implements ShaderTranslator {
    private final ShaderTranslator translator;
    private final Map<Source, byte[]> modules = new HashMap<>();

    Remembering(ShaderTranslator translator) {
      this.translator = translator;
    }

    @Override
    public byte[] toSpirv(Source source) {
      return modules.computeIfAbsent(source, translator::toSpirv);
    }

    @Override
    public byte[] optimize(byte[] spirv, List<String> flags) {
      return translator.optimize(spirv, flags);
    }
  }

  private final List<Script> scripts = new ArrayList<>();

  ScriptMutations() throws IOException {
    for (Path path : Scripts.paths()) {
      scripts.add(
          new Script(
              path,
              new TextMutator(Files.readString(path), SHADER_TEXT_OR_COMMENT, ODD),
              new Remembering(ShadercTranslator.forScript(path))));
    }
  }

  @Override
  public Mutant mutant(SplittableRandom random) {
    Script script = TextMutator.any(scripts, random);
    ShaderCompiler compiler = TextMutator.any(Scripts.COMPILERS, random);
    String text = script.mutator().mutant(random);
    AmberRunner runner =
        new AmberRunner(Scripts.device(compiler), compiler.waveSizes(), script.translator());
    return new Mutant(
        Devices.id(compiler) + "-" + script.path().getFileName(),
        text.getBytes(UTF_8),
        () -> runner.run(script.path(), text).verdict() == Outcome.Verdict.PASS);
  }
}
