package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_assemble_into_spv;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compilation_status_success;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_into_preprocessed_text;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_into_spv;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_add_macro_definition;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_initialize;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_release;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_set_auto_bind_uniforms;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_set_generate_debug_info;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_set_hlsl_offsets;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_set_optimization_level;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_set_source_language;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_set_target_env;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_set_target_spirv;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compiler_initialize;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compute_shader;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_optimization_level_performance;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_result_get_bytes;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_result_get_compilation_status;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_result_get_error_message;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_result_release;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_source_language_hlsl;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_target_env_vulkan;

import dev.wavesmith.CompileException;
import dev.wavesmith.emulator.amber.ShaderTranslator;
import dev.wavesmith.emulator.job.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryUtil;

/**
 * Translates shader text with shaderc, and passes OpenCL C on. The native library is loaded by the
 * first translation.
 */
public final class ShadercTranslator implements ShaderTranslator {
  private static final int VERSION_OFFSET = 4;

  /**
   * Where shaderc's options hold the Vulkan version for the assembler. No call sets that field, and
   * left at 0 it rules out every instruction that is newer than SPIR-V 1.0.
   */
  private static final int ASSEMBLER_VERSION_OFFSET = 4;

  /** One for the process, which threads may share: making it builds glslang's symbol tables. */
  private static final class Library {
    static final long COMPILER = shaderc_compiler_initialize();

    private Library() {}
  }

  private final boolean optimize;
  private final boolean keepsLines;
  private final @Nullable Path script;
  private final Preprocessing preprocessing;

  public ShadercTranslator() {
    this(false);
  }

  /** With {@code optimize}, GLSL and HLSL also go through the optimiser of SPIRV-Tools. */
  public ShadercTranslator(boolean optimize) {
    this(optimize, false, null, Preprocessing.NONE);
  }

  private ShadercTranslator(
      boolean optimize, boolean keepsLines, @Nullable Path script, Preprocessing preprocessing) {
    this.optimize = optimize;
    this.keepsLines = keepsLines;
    this.script = script;
    this.preprocessing = preprocessing;
  }

  /** A translator whose modules say which line each instruction is from. */
  public static ShadercTranslator withLines() {
    return forFile(Preprocessing.NONE, true);
  }

  static ShadercTranslator forFile(Preprocessing preprocessing, boolean keepsLines) {
    return new ShadercTranslator(false, keepsLines, null, preprocessing);
  }

  /** A translator that looks beside a script for the includes that are not among its own files. */
  public static ShadercTranslator forScript(Path script) {
    return new ShadercTranslator(false, false, script, Preprocessing.NONE);
  }

  @Override
  public byte[] optimize(byte[] spirv, List<String> flags) {
    return SpirvOptimizer.run(spirv, flags);
  }

  @Override
  public byte[] toSpirv(Source source) {
    if (source.language() == Language.OPENCL_C) {
      try {
        return OpenClTranslator.onPath().toSpirv(source.name(), source.text(), preprocessing);
      } catch (IOException e) {
        throw new CompileException("clang could not be run: " + e.getMessage(), e);
      }
    }
    TargetEnvironment environment = TargetEnvironment.parse(source.environment());
    long options = shaderc_compile_options_initialize();
    ByteBuffer text = MemoryUtil.memUTF8(source.text(), false);
    try {
      shaderc_compile_options_set_target_env(
          options, shaderc_target_env_vulkan, environment.vulkanVersion());
      if (source.language() != Language.SPIRV_ASSEMBLY) {
        return compile(source, text, environment, options);
      }
      MemoryUtil.memPutInt(options + ASSEMBLER_VERSION_OFFSET, environment.vulkanVersion());
      // The assembler knows Vulkan versions only, and writes the newest SPIR-V of each.
      Memory module = new Memory(take(shaderc_assemble_into_spv(Library.COMPILER, text, options)));
      module.view().putInt(VERSION_OFFSET, environment.spirvVersion());
      return module.bytes();
    } finally {
      MemoryUtil.memFree(text);
      shaderc_compile_options_release(options);
    }
  }

  private byte[] compile(
      Source source, ByteBuffer text, TargetEnvironment environment, long options) {
    shaderc_compile_options_set_target_spirv(options, environment.spirvVersion());
    if (source.language() == Language.HLSL) {
      shaderc_compile_options_set_source_language(options, shaderc_source_language_hlsl);
      shaderc_compile_options_set_hlsl_offsets(options, true);
      // As DXC does, for resources and counters that name no binding.
      shaderc_compile_options_set_auto_bind_uniforms(options, true);
    }
    for (Map.Entry<String, String> macro : preprocessing.macros().entrySet()) {
      define(options, macro.getKey(), macro.getValue());
    }
    if (keepsLines) {
      shaderc_compile_options_set_generate_debug_info(options);
    }
    if (optimize) {
      shaderc_compile_options_set_optimization_level(
          options, shaderc_optimization_level_performance);
    }
    ByteBuffer name = MemoryUtil.memUTF8(source.name());
    ByteBuffer entryPoint = MemoryUtil.memUTF8(source.entryPoint());
    try (ShadercIncludes includes =
        new ShadercIncludes(source.includes(), script, preprocessing.folders())) {
      // Making the callbacks takes longer than translating a small shader.
      if (source.text().contains("include")) {
        includes.install(options);
      }
      if (source.language() == Language.HLSL) {
        long preprocessed =
            shaderc_compile_into_preprocessed_text(
                Library.COMPILER, text, shaderc_compute_shader, name, entryPoint, options);
        NumThreads.check(
            new String(take(preprocessed), UTF_8),
            probe -> tryOut(probe, name, entryPoint, options));
      }
      return intoSpirv(text, name, entryPoint, options);
    } finally {
      MemoryUtil.memFree(name);
      MemoryUtil.memFree(entryPoint);
    }
  }

  private static void tryOut(String probe, ByteBuffer name, ByteBuffer entryPoint, long options) {
    ByteBuffer text = MemoryUtil.memUTF8(probe, false);
    try {
      intoSpirv(text, name, entryPoint, options);
    } finally {
      MemoryUtil.memFree(text);
    }
  }

  private static byte[] intoSpirv(
      ByteBuffer text, ByteBuffer name, ByteBuffer entryPoint, long options) {
    return take(
        shaderc_compile_into_spv(
            Library.COMPILER, text, shaderc_compute_shader, name, entryPoint, options));
  }

  /** The binding's own strings would have to fit on its small stack. */
  private static void define(long options, String name, String value) {
    ByteBuffer nameBytes = MemoryUtil.memUTF8(name, false);
    ByteBuffer valueBytes = MemoryUtil.memUTF8(" " + value, false);
    shaderc_compile_options_add_macro_definition(options, nameBytes, valueBytes);
    MemoryUtil.memFree(nameBytes);
    MemoryUtil.memFree(valueBytes);
  }

  private static byte[] take(long result) {
    try {
      if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success) {
        String errors = String.valueOf(shaderc_result_get_error_message(result)).strip();
        // glslang quotes only the first byte of such a character.
        throw new CompileException(
            errors.replace(
                "'\uFFFD' : unexpected token",
                "a character outside ASCII, perhaps a no-break space"));
      }
      ByteBuffer module = Objects.requireNonNull(shaderc_result_get_bytes(result));
      byte[] bytes = new byte[module.remaining()];
      module.get(bytes);
      return bytes;
    } finally {
      shaderc_result_release(result);
    }
  }
}
