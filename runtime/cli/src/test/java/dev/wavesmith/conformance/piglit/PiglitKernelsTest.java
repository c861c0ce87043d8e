package dev.wavesmith.conformance.piglit;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.OpenClTranslator;
import dev.wavesmith.conformance.Devices;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** piglit's OpenCL programs, as SPIR-V through our compiler. */
@Tag("conformance")
class PiglitKernelsTest {
  private static final int SLICES = 16;

  /** The translator fails on some programs, more so on optimised ones. */
  private static final double LEAST_TRANSLATED = 0.8;

  @ParameterizedTest
  @ValueSource(strings = {"-O0", "-O2"})
  void giveTheExpectedValues(String level) throws IOException {
    List<Source> all = Source.all();
    Integer slice = Integer.getInteger("wavesmith.slice");
    List<Source> sources =
        IntStream.range(0, all.size())
            .filter(i -> slice == null || i % SLICES == slice)
            .mapToObj(all::get)
            .toList();
    Map<Source, byte[]> modules = translated(sources, level);
    assertThat((double) modules.size()).isAtLeast(LEAST_TRANSLATED * sources.size());

    List<String> unexplained = new ArrayList<>();
    for (ShaderCompiler target : Devices.targetsWithImages()) {
      Tally tally = run(target, modules);
      String id = Devices.id(target);
      System.out.printf(
          "piglit %s on %s: %d of %d cases pass%n", level, id, tally.passed, tally.built);
      tally.failures.stream()
          .filter(failure -> KnownFailures.reason(id, failure).isEmpty())
          .forEach(failure -> unexplained.add(id + " " + failure + "\n"));
    }
    assertWithMessage("failures that nothing explains").that(unexplained).isEmpty();
  }

  static Tally run(ShaderCompiler target, Map<Source, byte[]> modules) throws IOException {
    Tally tally = new Tally();
    for (Source source : modules.keySet()) {
      tally.run(
          source,
          unused -> {
            try {
              return target.compile(modules.get(source)).elf();
            } catch (CompileException refused) {
              throw new Clang.Refusal(refused.getMessage());
            }
          });
    }
    return tally;
  }

  private static Map<Source, byte[]> translated(List<Source> sources, String level)
      throws IOException {
    OpenClTranslator translator = OpenClTranslator.onPath();
    Map<Source, byte[]> modules = new LinkedHashMap<>();
    for (Source source : sources) {
      List<String> options = new ArrayList<>(source.options());
      options.add(level);
      try {
        modules.put(
            source,
            translator.toSpirv(
                Files.readString(source.path(), StandardCharsets.ISO_8859_1), options));
      } catch (CompileException refused) {
        System.out.println(source.name() + " has no SPIR-V at " + level);
      }
    }
    return modules;
  }
}
