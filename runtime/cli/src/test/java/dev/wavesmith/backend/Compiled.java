package dev.wavesmith.backend;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.emulator.disassembler.Disassembler;
import java.util.List;
import java.util.Map;

/** A GLSL shader, and what it becomes on gfx1100. */
final class Compiled {
  static final ShaderCompiler COMPILER = ShaderCompiler.forTarget("gfx1100").withChecks(true);

  private static final String HEADER =
      """
      #version 460
      #extension GL_EXT_control_flow_attributes : require
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      #extension GL_EXT_samplerless_texture_functions : require
      #extension GL_KHR_shader_subgroup_arithmetic : require
      layout(binding = 0) buffer Data { uint data[]; };
      layout(push_constant) uniform Push { uint n; uint64_t wide; };
      #define id gl_LocalInvocationIndex
      """;

  private final byte[] spirv;

  private Compiled(byte[] spirv) {
    this.spirv = spirv;
  }

  static Compiled of(int invocations, String declarations, String body) {
    String text =
        "%slayout(local_size_x = %d) in;\n%s\nvoid main() {\n%s\n}\n"
            .formatted(HEADER, invocations, declarations, body);
    return new Compiled(
        new ShadercTranslator()
            .toSpirv(new Source(Language.GLSL, "test", text, "main", "spv1.6", Map.of())));
  }

  static Compiled of(String body) {
    return of(64, "", body);
  }

  byte[] spirv() {
    return spirv;
  }

  String nir() {
    return COMPILER.nir(spirv);
  }

  String assembly() {
    return assembly(COMPILER);
  }

  String assembly(ShaderCompiler compiler) {
    return Disassembler.disassemble(compiler.compile(spirv).elf());
  }

  /** The mnemonics in order, without the suffix of their encoding. */
  List<String> mnemonics() {
    return assembly()
        .lines()
        .map(String::strip)
        .map(line -> line.replaceAll("(_e32|_e64)?( .*)?$", ""))
        .filter(word -> word.matches("\\w+"))
        .toList();
  }

  long count(String mnemonic) {
    return mnemonics().stream().filter(mnemonic::equals).count();
  }
}
