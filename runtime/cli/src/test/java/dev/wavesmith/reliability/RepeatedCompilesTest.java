package dev.wavesmith.reliability;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.Invocation;
import dev.wavesmith.conformance.Programs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A compile leaves nothing behind. */
class RepeatedCompilesTest {
  @Test
  @Tag("conformance")
  void memoryStaysFlat(@TempDir Path folder) throws IOException {
    Path module = folder.resolve("module.spv");
    Path source =
        Files.writeString(
            folder.resolve("module.comp"),
            """
        #version 450
        layout(constant_id = 0) const uint N = 1;
        layout(binding = 0) buffer Data { uint data[]; };
        void main() { for (uint i = data[0]; i < N; i++) data[i] = data[i + 1] * N; }
        """);
    Invocation.of("compile", source, "--target=gfx1100", "--emit=spirv", "-o", module).succeeded();
    int count = System.getProperty("wavesmith.slice") == null ? 100_000 : 20_000;
    String growth =
        Programs.java(
            folder, List.of("-XX:TieredStopAtLevel=1"), ManyCompiles.class, List.of(module, count));
    // Keeping even the smallest object for each compile would exceed this.
    assertThat(Long.parseLong(growth.strip())).isLessThan(8L * count);
  }

  @Test
  void theBytesDependOnNeitherTheByteOrderNorTheThreadNorEarlierFailures() throws IOException {
    List<byte[]> modules = SpirvMutations.ofScripts();
    ShaderCompiler shared = ShaderCompiler.forTarget("gfx1200");
    IntStream.range(0, modules.size())
        .parallel()
        .forEach(
            number -> {
              byte[] module = modules.get(number);
              byte[] alone = outcome(ShaderCompiler.forTarget("gfx1200"), module);
              outcome(shared, new SpirvMutator(module).mutant(new SplittableRandom(number)));
              assertThat(outcome(shared, module)).isEqualTo(alone);
              assertThat(outcome(shared, swapped(module))).isEqualTo(alone);
            });
  }

  /** Some scripts choose among several entry points, and their modules alone are refused. */
  private static byte[] outcome(ShaderCompiler compiler, byte[] module) {
    try {
      return compiler.compile(module).elf();
    } catch (CompileException e) {
      return e.getMessage().getBytes(UTF_8);
    }
  }

  private static byte[] swapped(byte[] module) {
    ByteBuffer swapped = ByteBuffer.allocate(module.length);
    swapped.asIntBuffer().put(ByteBuffer.wrap(module).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer());
    return swapped.array();
  }
}
