package dev.wavesmith.conformance.machine;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.compiler.machine.Occupancy;
import dev.wavesmith.conformance.Programs;
import dev.wavesmith.emulator.isa.InstructionSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("conformance")
class OccupancyAgainstLlvmTest {
  private static final int KERNELS = 60;
  private static final Pattern OCCUPANCY = Pattern.compile("; Occupancy: (\\d+)");
  private static final String KERNEL =
      """
      @shared%1$d = addrspace(3) global [%3$d x i8] poison
      define amdgpu_kernel void @kernel%1$d() "amdgpu-flat-work-group-size"="%2$d,%2$d" "amdgpu-agpr-alloc"="0" {
        call void asm sideeffect "", "s,~{v%4$d}"(ptr addrspace(3) @shared%1$d)
        ret void
      }
      """;

  private record Needs(int invocations, int sharedBytes, int vgprs) {}

  static List<String> processors() {
    return ShaderCompiler.targets();
  }

  @ParameterizedTest
  @MethodSource("processors")
  void wavesAreThoseThatLlvmCounts(String processor, @TempDir Path folder) throws IOException {
    for (int waveSize : ShaderCompiler.forTarget(processor).waveSizes()) {
      InstructionSet isa = InstructionSet.of(processor, waveSize);
      Occupancy occupancy = new Occupancy(isa.target());
      List<Needs> kernels = kernels(isa);
      List<Integer> theirs = askLlvm(processor, waveSize, kernels, folder);

      assertWithMessage("wave%s, %s", waveSize, kernels)
          .that(
              kernels.stream()
                  .map(k -> occupancy.resident(k.invocations(), k.sharedBytes(), 0, k.vgprs()))
                  .toList())
          .isEqualTo(theirs);
    }
  }

  /** LLVM neither rounds shared memory up, nor drops the waves that make no whole workgroup. */
  private static List<Needs> kernels(InstructionSet isa) {
    SplittableRandom random = new SplittableRandom(1);
    int granule = isa.hardware().entry("occupancy", "shared_granule");
    int granules = isa.target().parameters().maxSharedBytes() / granule;
    List<Needs> kernels = new ArrayList<>();
    while (kernels.size() < KERNELS) {
      int shared = granule * (1 + (random.nextInt(granules) >> random.nextInt(6)));
      kernels.add(new Needs(32 << random.nextInt(6), shared, 8));
      kernels.add(new Needs(32, granule, 1 + random.nextInt(256)));
    }
    return kernels;
  }

  private static List<Integer> askLlvm(
      String processor, int waveSize, List<Needs> kernels, Path folder) throws IOException {
    StringBuilder module = new StringBuilder();
    for (int i = 0; i < kernels.size(); i++) {
      Needs needs = kernels.get(i);
      module.append(
          KERNEL.formatted(i, needs.invocations(), needs.sharedBytes(), needs.vgprs() - 1));
    }
    Files.writeString(folder.resolve("k.ll"), module);
    Programs.Result result =
        Programs.run(
            folder,
            List.of(
                "llc-22",
                "-mtriple=amdgcn-amd-amdhsa",
                "-mcpu=" + processor,
                "-mattr=+wavefrontsize" + waveSize,
                "k.ll"));
    assertThat(result.errors()).isEmpty();
    return OCCUPANCY
        .matcher(Files.readString(folder.resolve("k.s")))
        .results()
        .map(found -> Integer.valueOf(found.group(1)))
        .toList();
  }
}
