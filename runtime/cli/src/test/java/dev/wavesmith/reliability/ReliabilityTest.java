package dev.wavesmith.reliability;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Range;
import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.Invocation;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.conformance.Programs;
import dev.wavesmith.frontend.Modules;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damaged modules and long runs. {@code -Dwavesmith.firstMutation=N} gives other mutants. */
class ReliabilityTest {
  private static final int SLICES = 16;
  private static final @Nullable Integer SLICE = Integer.getInteger("wavesmith.slice");
  private static final List<String> QUICK_JIT = List.of("-XX:TieredStopAtLevel=1");

  private static List<byte[]> modules;

  @TempDir Path folder;

  @BeforeAll
  static void translateScripts() throws IOException {
    List<Path> scripts = new ArrayList<>();
    for (Path script : Environment.files(Environment.root().resolve("tests"), ".amber")) {
      if (!Files.readString(script).contains("#include")) {
        scripts.add(script);
      }
    }
    modules = Modules.ofScripts(scripts);
  }

  private List<Path> moduleFiles() throws IOException {
    List<Path> files = new ArrayList<>();
    for (byte[] module : modules) {
      files.add(Files.write(folder.resolve(files.size() + ".spv"), module));
    }
    return files;
  }

  private void mutate(List<Path> files, long first, int count, List<String> jit) throws IOException {
    Path failures = Environment.root().resolve("runtime/cli/target/mutants").toAbsolutePath();
    List<Object> arguments =
        new ArrayList<>(List.of(Long.getLong("wavesmith.firstMutation", first), count, failures));
    arguments.addAll(files);
    List<String> options = Stream.concat(Stream.of("-Xmx512m"), jit.stream()).toList();
    int compiled =
        Integer.parseInt(Programs.java(folder, options, SpirvMutations.class, arguments).strip());
    assertThat(compiled).isIn(Range.open(count / 10, count / 2));
  }

  @Test
  void mutantsOfTheScriptsCompileOrAreRefused() throws IOException {
    mutate(moduleFiles(), 0, 2_000, QUICK_JIT);
  }

  @Test
  @Tag("conformance")
  void mutantsOfTheCorporaCompileOrAreRefused() throws IOException {
    List<Path> files = moduleFiles();
    for (String set : List.of("bench", "darktable")) {
      files.addAll(Environment.files(Environment.cached("corpus/" + set), ".spv"));
    }
    List<Path> piglit = Environment.files(Environment.cached("corpus/piglit-opencl"), ".spv");
    IntStream.range(0, piglit.size() / 6).forEach(i -> files.add(piglit.get(6 * i)));
    if (SLICE == null) {
      mutate(files, 0, 200_000, List.of());
    } else {
      mutate(files, SLICE * 200_000L / SLICES, 5_000, QUICK_JIT);
    }
  }

  @Test
  @Tag("conformance")
  void memoryStaysFlat() throws IOException {
    Path module = folder.resolve("module.spv");
    Path source = Files.writeString(folder.resolve("module.comp"), """
        #version 450
        layout(constant_id = 0) const uint N = 1;
        layout(binding = 0) buffer Data { uint data[]; };
        void main() { for (uint i = data[0]; i < N; i++) data[i] = data[i + 1] * N; }
        """);
    Invocation.of("compile", source, "--target=gfx1100", "--emit=spirv", "-o", module).succeeded();
    int count = SLICE == null ? 100_000 : 20_000;
    String growth = Programs.java(folder, QUICK_JIT, ManyCompiles.class, List.of(module, count));
    // Keeping even the smallest object for each compile would exceed this.
    assertThat(Long.parseLong(growth.strip())).isLessThan(8L * count);
  }

  @Test
  void theBytesDependOnNeitherTheByteOrderNorTheThreadNorEarlierFailures() {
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
