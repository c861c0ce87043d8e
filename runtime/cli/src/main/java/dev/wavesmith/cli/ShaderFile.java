package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.Explanation;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.emulator.amber.SourceText;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A shader in a file. Its magic number or its extension says which language it is in. */
final class ShaderFile {
  static final List<String> EXTENSIONS =
      List.of("spv", "spvasm", "comp", "glsl", "hlsl", "cl", "nir");

  private static final int SPIRV_MAGIC = 0x07230203;
  private static final String NEWEST_ENVIRONMENT = "spv1.6";

  private final Path path;
  private final byte[] bytes;
  private final String extension;
  private final String entryPoint;
  private final Preprocessing preprocessing;
  private byte @Nullable [] module;

  /** {@code language} stands for the extension. Only HLSL needs to be told its entry point. */
  ShaderFile(
      Path path,
      byte[] bytes,
      @Nullable String language,
      String entryPoint,
      Preprocessing preprocessing) {
    this.path = path;
    this.bytes = bytes;
    this.entryPoint = entryPoint;
    this.preprocessing = preprocessing;
    int first = bytes.length < Integer.BYTES ? 0 : ByteBuffer.wrap(bytes).getInt();
    if (first == SPIRV_MAGIC || first == Integer.reverseBytes(SPIRV_MAGIC)) {
      extension = "spv";
    } else if (language != null) {
      extension = language;
    } else {
      boolean isGlsl = path.equals(Streams.STANDARD) && text().contains("#version");
      extension = isGlsl ? "glsl" : InputFiles.extension(path);
    }
  }

  /** Gives the module or the NIR text to the function that takes it. */
  <T> T compile(Function<byte[], T> ofModule, Function<String, T> ofNir) {
    if (extension.equals("nir")) {
      return ofNir.apply(text());
    }
    try {
      return ofModule.apply(spirv());
    } catch (CompileException e) {
      if (e.place().isEmpty() || !List.of("comp", "glsl", "hlsl").contains(extension)) {
        throw e;
      }
      // A word of a module that the user never saw says little. This fails with the source line.
      return ofModule.apply(translate(true));
    }
  }

  /** Compiles the shader, with the lines of its source. */
  Explanation explain(ShaderCompiler compiler) {
    return extension.equals("nir")
        ? compiler.explainNir(text())
        : compiler.explain(translate(true));
  }

  /** The module, translated if the file is text. */
  byte[] spirv() {
    if (module == null) {
      module = translate(false);
    }
    return module;
  }

  private String text() {
    return SourceText.decode(bytes);
  }

  private byte[] translate(boolean keepsLines) {
    if (extension.equals("spv")) {
      return bytes;
    }
    Language language =
        switch (extension) {
          case "comp", "glsl" -> Language.GLSL;
          case "hlsl" -> Language.HLSL;
          case "cl" -> Language.OPENCL_C;
          case "spvasm" -> Language.SPIRV_ASSEMBLY;
          case "nir" -> throw new CompileException("NIR text cannot become SPIR-V");
          default ->
              throw new CompileException(
                  "not a SPIR-V module, and its name does not end in .spvasm, .comp, .glsl, .hlsl, .cl or .nir; --language names its language");
        };
    String environment = language == Language.SPIRV_ASSEMBLY ? statedVersion() : NEWEST_ENVIRONMENT;
    String entry = language == Language.GLSL ? "main" : entryPoint;
    return ShadercTranslator.forFile(preprocessing, keepsLines)
        .toSpirv(new Source(language, path.toString(), text(), entry, environment, Map.of()));
  }

  /** A disassembler leaves the module's version in a comment. */
  private String statedVersion() {
    Matcher version = Pattern.compile("(?m)^; Version: (1\\.\\d)\\b").matcher(text());
    return version.find() ? "spv" + version.group(1) : NEWEST_ENVIRONMENT;
  }
}
