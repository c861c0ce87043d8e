package dev.wavesmith.frontend;

import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.compiler.nir.NirChecker;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.nir.text.NirParser;
import dev.wavesmith.compiler.nir.text.NirPrinter;
import dev.wavesmith.compiler.spirv.ReaderOptions;
import dev.wavesmith.compiler.spirv.SpirvReader;
import dev.wavesmith.core.nir.Builder;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.generated.nir.NirBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What the reader made of a module, already checked. */
record Reading(Shader shader, Nir nir) {
  static final ReaderOptions DEFAULTS = new ReaderOptions(null, 32, Map.of(), Map.of());

  static Reading of(byte[] spirv, ReaderOptions options) {
    NirBuilder builder = new NirBuilder();
    return of(new SpirvReader(builder), builder, spirv, options);
  }

  static Reading of(SpirvReader reader, NirBuilder builder, byte[] spirv, ReaderOptions options) {
    builder.start(builder.nir(), Builder.Mode.FOLD);
    Shader shader = reader.read(spirv, options);
    NirChecker.check(builder.nir(), false);
    return new Reading(shader, builder.nir());
  }

  static Reading ofGlsl(String text) {
    return of(glsl(text), DEFAULTS);
  }

  static Reading ofText(String text) {
    NirBuilder builder = new NirBuilder();
    builder.start(builder.nir(), Builder.Mode.VERBATIM);
    return new Reading(NirParser.parse(text, builder), builder.nir());
  }

  static byte[] glsl(String text) {
    return translate(Language.GLSL, "#version 460\n" + text, false);
  }

  static byte[] assemble(String text) {
    return translate(Language.SPIRV_ASSEMBLY, text, false);
  }

  static byte[] translate(Language language, String text, boolean optimize) {
    return new ShadercTranslator(optimize)
        .toSpirv(new Source(language, "test", text, "main", "spv1.6", Map.of()));
  }

  String text() {
    return NirPrinter.print(shader, nir);
  }

  /** The lines that match, from the match on. */
  List<String> find(String regex) {
    return Pattern.compile("(" + regex + ").*")
        .matcher(text())
        .results()
        .map(match -> match.group())
        .toList();
  }

  /** The constants that the shader stores into buffers, in order. */
  List<Long> stored() {
    List<Long> stored = new ArrayList<>();
    for (int at = 0; at < nir.size(); at++) {
      if (nir.table().info(nir.op(at)).name().equals("store_buffer")) {
        if (!nir.isConstant(nir.operand(at, 2))) {
          throw new AssertionError("a stored value is not a constant:\n" + text());
        }
        stored.add(nir.bits(nir.operand(at, 2)));
      }
    }
    return stored;
  }
}
