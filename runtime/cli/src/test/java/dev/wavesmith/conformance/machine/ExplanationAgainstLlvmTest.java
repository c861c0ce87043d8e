package dev.wavesmith.conformance.machine;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.Explanation;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.emulator.disassembler.Disassembler;
import dev.wavesmith.emulator.object.CodeObjectFile;
import dev.wavesmith.emulator.object.Kernel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("conformance")
class ExplanationAgainstLlvmTest {
  private static final String FILE = "/* \"a\n  s_endpgm\r.endr \\";
  private static final String SHADER =
      """
      #version 450
      layout(local_size_x = 64) in;
      layout(binding = 0) buffer B { float v[]; };
      void main() {
        for (uint i = gl_GlobalInvocationID.x; v[i] > 0; i += 64) v[i] = exp2(v[i]) * 3;
      }
      """;

  @Test
  void explainedAssemblyAssemblesToTheCodeWhateverItsFileIsCalled(@TempDir Path folder)
      throws IOException {
    byte[] spirv =
        ShadercTranslator.withLines()
            .toSpirv(new Source(Language.GLSL, FILE, SHADER, "main", "spv1.6", Map.of()));
    Explanation explanation = ShaderCompiler.forTarget("gfx1100").explain(spirv);
    Kernel kernel = new CodeObjectFile(explanation.object().elf()).kernels().get(0);
    String text = Disassembler.disassemble(explanation);
    assertThat(text).contains(".endr \\:5");
    byte[] assembled = new Llvm(folder, kernel.isa().hardware()).assemble(text, ".text");
    assertThat(CodeObjectFile.dwords(ByteBuffer.wrap(assembled))).isEqualTo(kernel.code());
  }
}
