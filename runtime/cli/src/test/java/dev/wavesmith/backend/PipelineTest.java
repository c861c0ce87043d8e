package dev.wavesmith.backend;

import static com.google.common.truth.Truth.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * What each pass should do to the code. That the values stay right is checked by running programs.
 */
class PipelineTest {
  private static String repeated(int count, String format) {
    return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining("\n"));
  }

  @Test
  void unrollsOnRequestAndNeverAgainstOne() {
    String loop = "for (uint i = 0; i < %d; i++) data[id] = data[data[id] + i];";

    assertThat(Compiled.of("[[unroll]] " + loop.formatted(200)).nir()).doesNotContain("loop");
    assertThat(Compiled.of(loop.formatted(200)).nir()).contains("loop");
    assertThat(Compiled.of(loop.formatted(3)).nir()).doesNotContain("loop");
    assertThat(Compiled.of("[[dont_unroll]] " + loop.formatted(3)).nir()).contains("loop");
  }

  @Test
  void anArrayThatUnrollingIndexesBecomesRegisters() {
    Compiled shader =
        Compiled.of(
            """
            uint a[40];
            [[unroll]] for (uint i = 0; i < 40; i++) a[i] = data[id * i];
            [[unroll]] for (uint i = 0; i < 40; i++) data[id + 64 * i] = a[39 - i];
            """);

    assertThat(shader.assembly()).doesNotContain("scratch_");
  }

  @Test
  void aLargeArrayWithAVaryingIndexIsInScratchMemory() {
    Compiled shader =
        Compiled.of("uint a[100]; for (uint i = 0; i < n; i++) a[i] = data[i]; data[id] = a[id];");

    assertThat(shader.mnemonics()).containsAtLeast("scratch_store_b32", "scratch_load_b32");
  }

  @Test
  void neighbouringAccessesMerge() {
    Compiled shader =
        Compiled.of(
            repeated(4, "uint v%1$d = data[4 * id + %1$d];")
                + repeated(4, "data[4 * id + %1$d + 512] = v%1$d + 1;"));

    assertThat(shader.mnemonics().stream().filter(name -> name.startsWith("buffer_")).toList())
        .containsExactly("buffer_load_b128", "buffer_store_b128");
  }

  @Test
  void loadsDoNotMergeAcrossAStoreThatMayHitThem() {
    Compiled shader =
        Compiled.of("uint a = data[2 * id]; data[n] = 1; data[0] = a + data[2 * id + 1];");

    assertThat(shader.count("buffer_load_b32")).isEqualTo(2);
  }

  @Test
  void aUniformBranchLeavesExecAlone() {
    String branch = "if (%s > 3) data[id] = data[id + 1]; data[1000] = 7;";

    assertThat(Compiled.of(branch.formatted("n")).assembly()).doesNotContain("exec");
    assertThat(Compiled.of(branch.formatted("id")).mnemonics()).contains("s_and_saveexec_b32");
  }

  @Test
  void aCheapBranchBecomesASelect() {
    Compiled shader = Compiled.of("uint x = data[id]; if (x > 3) x = x * 5 + 1; data[id] = x;");

    assertThat(shader.mnemonics()).contains("v_cndmask_b32");
    assertThat(shader.assembly()).doesNotContain("exec");
  }

  @Test
  void aLoopCounterNeedsNoCopy() {
    Compiled shader = Compiled.of("for (uint i = 3 * id + 1; i < n; i += 64) data[i] *= 3;");

    assertThat(shader.mnemonics()).doesNotContain("v_mov_b32");
  }

  @Test
  void aReductionSwitchesLanesOnOnlyIfSomeMayBeOff() {
    String sum = "data[id] = subgroupAdd(data[id]);";

    assertThat(Compiled.of(64, "", sum).assembly()).doesNotContain("exec");
    assertThat(Compiled.of(50, "", sum).mnemonics()).contains("s_or_saveexec_b32");
  }

  @Test
  void preciseArithmeticIsNotFused() {
    String sum =
        "%s float r = uintBitsToFloat(data[id]) * uintBitsToFloat(n) + 3.0; data[id] = floatBitsToUint(r);";

    assertThat(Compiled.of(sum.formatted("")).assembly()).contains("v_fma");
    assertThat(Compiled.of(sum.formatted("precise")).assembly()).doesNotContain("v_fma");
  }

  /** So many that the allocator follows their lives only roughly; its checker is on. */
  @Test
  void valuesThatLiveAcrossManyBranchesAreSpilled() {
    String values = repeated(1500, "uint v%1$d = data[id + 2 * %1$d];");
    String branches = repeated(1500, "if (id > i + %1$d) data[id + %1$d] = v%1$d;");
    Compiled shader = Compiled.of("for (uint i = 0; i < n; i++) {" + values + branches + "}");
    assertThat(shader.mnemonics()).contains("scratch_load_b32");
  }

  @Test
  void aLargeWorkgroupLeavesEachWaveFewerRegisters() {
    String crowded =
        repeated(220, "uint v%1$d = data[id + 4 * %1$d];")
            + repeated(220, "data[id + 4 * %1$d + 1] = v%1$d;");

    assertThat(Compiled.of(64, "", crowded).assembly()).doesNotContain("scratch_");
    assertThat(Compiled.of(1024, "", crowded).mnemonics())
        .containsAtLeast("scratch_store_b32", "scratch_load_b32");
  }
}
