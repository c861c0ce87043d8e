package dev.wavesmith.conformance.piglit;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Devices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds the meanings, the entry ABI and the wait and hazard rows against code that clang made from
 * piglit's OpenCL programs. The property {@code wavesmith.objects} names a folder that keeps that
 * code from one run to the next.
 */
@Tag("conformance")
class PiglitOnLlvmTest {
  private static final int SLICES = 16;
  private static final double LEAST_SHARE = 0.98;

  @TempDir private static Path scratch;

  private static List<Source> sources() {
    return Source.all().stream().filter(source -> !source.needsImages()).toList();
  }

  /** Chosen targets run every source. Otherwise each takes another slice, or the one asked for. */
  @TestFactory
  Stream<DynamicTest> givesTheExpectedValues() {
    List<Source> all = sources();
    List<ShaderCompiler> targets = Devices.targets();
    boolean runsAll =
        System.getProperty("wavesmith.target") != null
            && System.getProperty("wavesmith.slice") == null;
    return IntStream.range(0, targets.size())
        .mapToObj(
            turn -> {
              int slice = Integer.getInteger("wavesmith.slice", turn) % SLICES;
              List<Source> own =
                  IntStream.range(0, all.size())
                      .filter(i -> runsAll || i % SLICES == slice)
                      .mapToObj(all::get)
                      .toList();
              ShaderCompiler target = targets.get(turn);
              return DynamicTest.dynamicTest(Devices.id(target), () -> run(target, own, runsAll));
            });
  }

  private static void run(ShaderCompiler target, List<Source> sources, boolean isWhole)
      throws IOException {
    String id = Devices.id(target);
    Path folder = Path.of(System.getProperty("wavesmith.objects", scratch.toString()), id);
    Tally tally = new Tally();
    for (Source source : sources) {
      tally.run(source, new Clang(folder, target.target(), target.waveSize(), true));
    }
    System.out.printf("piglit on %s: %d of %d cases pass%n", id, tally.passed, tally.built);

    assertWithMessage("failures that nothing explains")
        .that(
            tally.failures.stream()
                .filter(failure -> KnownFailures.reason(id, failure).isEmpty())
                .toList())
        .isEmpty();
    assertThat((double) tally.passed).isAtLeast(isWhole ? LEAST_SHARE * tally.built : 1);
  }

  /** Why {@code work-items.h} is there: libclc takes the count of workgroups along x for this. */
  @Test
  void libclcMisreadsTheHiddenArguments() throws IOException {
    Source source =
        sources().stream()
            .filter(one -> one.name().equals("get-work-dim"))
            .findFirst()
            .orElseThrow();
    ShaderCompiler target = Devices.compiler();
    Tally tally = new Tally();

    tally.run(
        source, new Clang(scratch.resolve("plain"), target.target(), target.waveSize(), false));

    assertThat(tally.failures).isNotEmpty();
    tally.failures.forEach(failure -> assertThat(failure.message()).contains("is 0x1, not"));
  }
}
