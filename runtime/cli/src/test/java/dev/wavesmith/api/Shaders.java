package dev.wavesmith.api;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import java.util.Map;

/** Modules for the tests of the API. */
final class Shaders {
  static final ShaderCompiler COMPILER = ShaderCompiler.forTarget("gfx1100");

  private Shaders() {}

  /** The text starts on line 2 of {@code test.comp}. */
  static byte[] glsl(String text) {
    return translate(Language.GLSL, "#version 460\n" + text);
  }

  static byte[] assembly(String text) {
    return translate(Language.SPIRV_ASSEMBLY, text);
  }

  private static byte[] translate(Language language, String text) {
    return ShadercTranslator.withLines()
        .toSpirv(new Source(language, "test.comp", text, "main", "spv1.6", Map.of()));
  }
}
