package dev.wavesmith.backend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.UnsupportedFeatureException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShaderCompilerTest {
  private static final List<byte[]> MODULES =
      List.of(
          Compiled.of("data[id] /= n;").spirv(),
          Compiled.of(
                  "uint a[90]; for (uint i = id; i < n; i++) a[i] = data[i]; data[id] = subgroupMax(a[n]);")
              .spirv(),
          Compiled.of(
                  "const uint t[4] = uint[](3, 1, 4, 1); if (id > n) return; data[id] = t[data[id]];")
              .spirv());

  private static byte[] alone(int module) {
    return ShaderCompiler.forTarget("gfx1100").compile(MODULES.get(module)).elf();
  }

  @Test
  void theBytesDependNeitherOnEarlierCompilesNorOnTheThread() {
    List<byte[]> expected =
        IntStream.range(0, MODULES.size()).mapToObj(ShaderCompilerTest::alone).toList();
    ShaderCompiler shared = ShaderCompiler.forTarget("gfx1100");

    IntStream.range(0, 60)
        .parallel()
        .map(round -> round * round % 7 % MODULES.size())
        .forEach(
            module ->
                assertThat(shared.compile(MODULES.get(module)).elf())
                    .isEqualTo(expected.get(module)));
  }

  @Test
  void aFailedCompileLeavesNothingBehind() {
    ShaderCompiler compiler = ShaderCompiler.forTarget("gfx1100");
    byte[] module = MODULES.get(1);

    assertThrows(
        CompileException.class, () -> compiler.compile(Arrays.copyOf(module, module.length - 40)));
    assertThat(compiler.compile(module).elf()).isEqualTo(alone(1));
  }

  @Test
  void refusesWhatTheProcessorCannotHold() {
    assertRefused(
        Compiled.of(64, "shared uint big[20000];", "big[id] = n; data[id] = big[n];"),
        "80000 bytes of shared memory");
    assertRefused(
        Compiled.of("uint big[100000]; big[id] = n; data[id] = big[n];"),
        "400000 bytes of private memory");
    assertRefused(
        Compiled.of(1024, "layout(local_size_y = 2) in;", "data[id] = n;"), "2048 invocations");
  }

  private static void assertRefused(Compiled shader, String cause) {
    assertThat(assertThrows(UnsupportedFeatureException.class, shader::assembly))
        .hasMessageThat()
        .contains(cause);
  }

  @Test
  void anUnknownTargetIsRefusedWithTheKnownOnes() {
    assertThat(assertThrows(CompileException.class, () -> ShaderCompiler.forTarget("gfx1")))
        .hasMessageThat()
        .contains("gfx1100");
  }
}
