package dev.wavesmith.emulator.amber;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.emulator.job.Scalar;
import java.io.ByteArrayOutputStream;
import java.util.Set;

/** Reads {@code SHADER} declarations. */
final class ShaderParser {
  private static final String DEFAULT_ENVIRONMENT = "spv1.0";
  private static final Set<String> OTHER_STAGES =
      Set.of(
          "vertex",
          "fragment",
          "geometry",
          "tessellation_evaluation",
          "tessellation_control",
          "ray_generation",
          "any_hit",
          "closest_hit",
          "miss",
          "intersection",
          "callable");

  private final Tokens tokens;
  private final ScriptFiles files;
  private final ShaderTranslator translator;

  ShaderParser(Tokens tokens, ScriptFiles files, ShaderTranslator translator) {
    this.tokens = tokens;
    this.files = files;
    this.translator = translator;
  }

  void declare(Names<ScriptShader> shaders) {
    if (OTHER_STAGES.contains(tokens.peek())) {
      throw new UnsupportedFeatureException(tokens.peek() + " shaders");
    }
    if (!tokens.accept("multi")) {
      tokens.expect("compute");
    }
    String name = shaders.fresh(tokens);
    String format = tokens.word("a shader format");
    String environment =
        tokens.accept("TARGET_ENV") ? tokens.word("a target environment") : DEFAULT_ENVIRONMENT;
    shaders.declare(
        name,
        switch (format) {
          case "GLSL" -> translated(Language.GLSL, name, environment);
          case "HLSL" -> translated(Language.HLSL, name, environment);
          case "SPIRV-ASM" -> translated(Language.SPIRV_ASSEMBLY, name, environment);
          case "SPIRV-HEX" -> binary(hex(text(name).lines()));
          case "SPIRV-BIN" -> {
            tokens.expect("FILE");
            yield binary(files.read(tokens));
          }
          case "OPENCL-C" -> translated(Language.OPENCL_C, name, environment);
          default -> throw new ScriptFailure("there is no shader format named '" + format + "'");
        });
  }

  private ScriptShader translated(Language language, String name, String environment) {
    Text text = text(name);
    return entryPoint ->
        translator.toSpirv(
            new Source(
                language,
                text.path(),
                text.lines(),
                entryPoint,
                environment,
                files.virtual().all()));
  }

  private static ScriptShader binary(byte[] spirv) {
    return entryPoint -> spirv;
  }

  /** What it includes is looked for beside the path. */
  private record Text(String path, String lines) {}

  private Text text(String shaderName) {
    if (tokens.accept("VIRTUAL_FILE")) {
      String path = SourceText.normalPath(tokens.word("a path"));
      return new Text(path, files.virtual().get(path));
    }
    if (tokens.accept("FILE")) {
      String path = tokens.word("a file name");
      return new Text(path, SourceText.decode(files.read(path)));
    }
    return new Text(shaderName, tokens.rawBlock("SHADER"));
  }

  /** Each word is a byte, with or without {@code 0x}. */
  private static byte[] hex(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (Tokens words = new Tokens(text); words.hasWord() || words.nextStatement(); ) {
      String word = words.word("a byte");
      bytes.write((int) Literals.bits(word.startsWith("0x") ? word : "0x" + word, Scalar.UINT8));
    }
    return bytes.toByteArray();
  }
}
