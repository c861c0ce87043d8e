package dev.wavesmith.conformance.random;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.Explanation;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RandomExplanationsTest {
  @Test
  void linesChangeNoByteAndReachNearlyEveryInstruction() {
    ShaderCompiler compiler = ShaderCompiler.forTarget("gfx1100");
    long all = 0;
    long withLine = 0;
    for (int seed = 0; seed < 20; seed++) {
      Source source =
          new Source(
              Language.GLSL,
              "random.comp",
              new RandomProgram(seed).text(),
              "main",
              "spv1.6",
              Map.of());
      Explanation explanation = compiler.explain(ShadercTranslator.withLines().toSpirv(source));
      assertWithMessage("seed %s", seed)
          .that(explanation.object().elf())
          .isEqualTo(compiler.compile(new ShadercTranslator().toSpirv(source)).elf());
      all += explanation.instructions().size();
      withLine +=
          explanation.instructions().stream().filter(origin -> origin.source().isPresent()).count();
    }
    assertThat((double) withLine / all).isGreaterThan(0.95);
  }
}
