package dev.wavesmith.conformance.random;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.conformance.LavapipeDevice;
import dev.wavesmith.emulator.EmulatedDevice;
import dev.wavesmith.emulator.job.ComputeDevice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RandomProgramsTest {
  /** Code that the emulator stops at, for a reason that docs/llvm.md gives. Never a wrong value. */
  private static final Pattern FAULTS_OF_LLVM =
      Pattern.compile(
          String.join(
              "|",
              "the hazard '(partial_forwarding|\\w+_vcc_mask_write)'.* on gfx11..w64;",
              "the hazard 'partial_result'.* on gfx9[45].w64;",
              "_e64_dpp .* is invalid: .* on gfx110.w..;"));

  private static LongStream chosenSeeds() {
    long first = Long.getLong("wavesmith.firstSeed", 0);
    return LongStream.range(first, first + Long.getLong("wavesmith.seeds", 2000));
  }

  @Test
  @Tag("conformance")
  void emulatorAgreesWithLavapipe() {
    assertAgree(chosenSeeds(), LavapipeDevice::new);
  }

  @Test
  @Tag("conformance")
  void subgroupOperationsOnFewLanesAgreeWithLavapipe() {
    assertThat(new LavapipeDevice().subgroupSize()).isAtLeast(Subgroups.FEW_LANES.lanes);
    assertAgree(
        chosenSeeds()
            .filter(seed -> seed % 4 == 0)
            .map(seed -> seed + Subgroups.FEW_LANES.firstSeed),
        LavapipeDevice::new);
  }

  /** Lavapipe's subgroups are narrower than a wave, so it cannot judge these. */
  @Test
  @Tag("conformance")
  void subgroupOperationsAgreeWithInterpreter() {
    assertAgree(
        chosenSeeds()
            .filter(seed -> seed % 4 == 0)
            .map(seed -> seed + Subgroups.WHOLE_WAVES.firstSeed),
        Devices::interpreter);
  }

  /**
   * A quarter have subgroup operations. LLVM is slow, so a slice takes only one program in five.
   */
  @Test
  @Tag("conformance")
  void llvmAgreesWithNativeBackEnd() {
    int stride = System.getProperty("wavesmith.slice") == null ? 1 : 5;
    assertAgree(
        chosenSeeds()
            .filter(seed -> seed % stride == 0)
            .map(seed -> seed % 4 == 0 ? seed + Subgroups.WHOLE_WAVES.firstSeed : seed),
        () -> new EmulatedDevice(Devices.compiler()),
        seed -> List.of(Devices.llvmFor(seed + seed / 4, new RandomProgram(seed).hasImages())),
        FAULTS_OF_LLVM.asPredicate());
  }

  @Test
  void emulatorAgreesWithInterpreter() {
    long middle = Subgroups.WHOLE_WAVES.firstSeed;
    assertAgree(LongStream.range(middle - 30, middle + 30), Devices::interpreter);
  }

  @Test
  void aWrongReferenceIsNoticed() {
    ComputeDevice offByOneBit =
        job -> {
          Devices.interpreter().run(job);
          job.memories().get(1).bytes()[0] ^= 1;
        };

    assertThat(new DifferentialRun(0, offByOneBit).failure().orElse(""))
        .contains("wrong value: word 0 of results");
  }

  @Test
  void aSeedAlwaysGivesTheSameProgram() {
    assertThat(new RandomProgram(7).text()).isEqualTo(new RandomProgram(7).text());
  }

  @Test
  void shrinkingKeepsOnlyWhatTheFailureNeeds() {
    String text =
        "void main() {\n  a();\n  if (b) {\n    c();\n    culprit();\n  }\n  d();"
            + Shrinker.KEEP
            + "\n}\n";

    assertThat(Shrinker.shrink(text, candidate -> candidate.contains("culprit")))
        .isEqualTo("void main() {\n  {\n    culprit();\n  }\n  d();" + Shrinker.KEEP + "\n}\n");
  }

  private static void assertAgree(LongStream seeds, Supplier<ComputeDevice> reference) {
    assertAgree(seeds, reference, Devices::targetsFor, failure -> false);
  }

  private static void assertAgree(
      LongStream seeds,
      Supplier<ComputeDevice> reference,
      LongFunction<List<ShaderCompiler>> targets,
      Predicate<String> isKnown) {
    LongFunction<DifferentialRun> run =
        seed -> new DifferentialRun(seed, reference.get(), targets.apply(seed));
    Map<Long, String> failures = Collections.synchronizedMap(new TreeMap<>());
    seeds
        .parallel()
        .forEach(
            seed ->
                run.apply(seed)
                    .failure()
                    .filter(isKnown.negate())
                    .ifPresent(failure -> failures.put(seed, failure)));
    List<String> report = new ArrayList<>(failures.values());
    failures.keySet().stream()
        .findFirst()
        .ifPresent(seed -> report.add("shrunk: " + run.apply(seed).shrink(reference.get())));
    assertWithMessage(String.join("\n", report)).that(failures.keySet()).isEmpty();
  }
}
