package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.Explanation;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.emulator.amber.SourceText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A shader in a file. Its magic number or its extension says which language it is in. */
final class InputFile {
  private static final int MAX_BYTES = 1 << 28;
  private static final int SPIRV_MAGIC = 0x07230203;
  private static final String NEWEST_ENVIRONMENT = "spv1.6";
  private static final Pattern VERSION_COMMENT =
      Pattern.compile("^; Version: (1\\.\\d)\\b", Pattern.MULTILINE);

  private final Path path;
  private final byte[] bytes;

  InputFile(Path path) throws IOException {
    this.path = path;
    this.bytes = read(path);
  }

  static byte[] read(Path path) throws IOException {
    try (InputStream stream = Files.newInputStream(path)) {
      byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IOException("the file is larger than the limit of " + MAX_BYTES + " bytes");
      }
      return bytes;
    }
  }

  boolean isNir() {
    return !hasMagicNumber() && extension().equals("nir");
  }

  String text() {
    return SourceText.decode(bytes);
  }

  /** The module, translated if the file is text. HLSL needs the name of its entry point. */
  byte[] spirv(String entryPoint) {
    return spirv(entryPoint, new ShadercTranslator());
  }

  /** Compiles the shader, with the lines of its source. */
  Explanation explain(ShaderCompiler compiler, String entryPoint) {
    return isNir()
        ? compiler.explainNir(text())
        : compiler.explain(spirv(entryPoint, ShadercTranslator.withLines()));
  }

  private byte[] spirv(String entryPoint, ShadercTranslator translator) {
    return switch (hasMagicNumber() ? "spv" : extension()) {
      case "spv" -> bytes;
      case "comp", "glsl" -> translate(translator, Language.GLSL, "main", NEWEST_ENVIRONMENT);
      case "hlsl" -> translate(translator, Language.HLSL, entryPoint, NEWEST_ENVIRONMENT);
      case "cl" -> translate(translator, Language.OPENCL_C, entryPoint, NEWEST_ENVIRONMENT);
      case "spvasm" -> {
        // A disassembler leaves the module's version in a comment.
        Matcher version = VERSION_COMMENT.matcher(text());
        yield translate(
            translator,
            Language.SPIRV_ASSEMBLY,
            entryPoint,
            version.find() ? "spv" + version.group(1) : NEWEST_ENVIRONMENT);
      }
      default ->
          throw new CompileException(
              "not a SPIR-V module, and its name does not end in .spvasm, .comp, .glsl, .hlsl, .cl or .nir");
    };
  }

  private byte[] translate(
      ShadercTranslator translator, Language language, String entryPoint, String environment) {
    return translator.toSpirv(
        new Source(language, path.toString(), text(), entryPoint, environment, Map.of()));
  }

  private boolean hasMagicNumber() {
    int first = bytes.length < Integer.BYTES ? 0 : ByteBuffer.wrap(bytes).getInt();
    return first == SPIRV_MAGIC || first == Integer.reverseBytes(SPIRV_MAGIC);
  }

  private String extension() {
    String name = path.toString();
    return name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }
}
