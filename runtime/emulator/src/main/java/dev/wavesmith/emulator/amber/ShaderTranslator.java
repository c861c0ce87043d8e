package dev.wavesmith.emulator.amber;

import dev.wavesmith.UnsupportedFeatureException;
import java.util.List;
import java.util.Map;

/** Turns the text of a compute shader into SPIR-V. */
@FunctionalInterface
public interface ShaderTranslator {
  /** The languages of shader text. */
  enum Language {
    GLSL,
    HLSL,
    OPENCL_C,
    SPIRV_ASSEMBLY
  }

  /**
   * The text of a shader.
   *
   * @param name stands for the text in messages
   * @param entryPoint the function that becomes the entry point, in a language that has a choice
   * @param environment a target environment as SPIRV-Tools spells it, such as {@code spv1.3}
   * @param includes by path, the text of the files that it may include
   */
  record Source(
      Language language,
      String name,
      String text,
      String entryPoint,
      String environment,
      Map<String, String> includes) {}

  /** Throws {@link dev.wavesmith.CompileException} with the diagnostics if the text is wrong. */
  byte[] toSpirv(Source source);

  /** Runs the passes that these flags of {@code spirv-opt} name. */
  default byte[] optimize(byte[] spirv, List<String> flags) {
    throw new UnsupportedFeatureException("SHADER_OPTIMIZATION");
  }
}
