package dev.wavesmith.backend;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.ShaderCompiler;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Where the passes put work. That the values stay right is checked by running programs. */
class CodeMotionTest {
  private static final String FLOATS = "layout(binding = 1) buffer Floats { vec4 floats[]; };";

  /** The lines from the target of the one backward branch to that branch. */
  private static List<String> loopOf(Compiled shader) {
    List<String> lines = shader.assembly().lines().map(String::strip).toList();
    for (int at = 0; at < lines.size(); at++) {
      int top = lines.indexOf(lines.get(at).replaceAll(".* ", "") + ":");
      if (top >= 0 && top < at) {
        return lines.subList(top, at + 1);
      }
    }
    throw new AssertionError("there is no loop in " + lines);
  }

  @Test
  void aLoopBranchesOnceARound() {
    List<String> loop = loopOf(Compiled.of("for (uint i = 0; i < n; i++) data[id + i] = i;"));
    assertThat(loop.stream().filter(line -> line.contains("branch")).toList()).hasSize(1);
  }

  @Test
  void whatALoopDoesNotChangeIsComputedBeforeIt() {
    Compiled shader =
        Compiled.of("for (uint i = 0; i < n; i++) data[id + i] = bitfieldReverse(id);");
    assertThat(shader.assembly()).contains("v_bfrev_b32");
    assertThat(String.join("\n", loopOf(shader))).doesNotContain("v_bfrev_b32");
  }

  @Test
  void aLoadStaysInALoopThatStores() {
    Compiled shader = Compiled.of("for (uint i = 0; i < n; i++) data[i] += data[id + 1];");
    assertThat(loopOf(shader).stream().filter(line -> line.contains("buffer_load")).toList())
        .hasSize(2);
  }

  @Test
  void earlyReturnsThatOnlyComputeBecomeSelects() {
    String steps =
        "uint steps(uint x) { if (x < 3) return x; if (x < 90) return x + 7; return x ^ 5; }";
    assertThat(Compiled.of(64, steps, "data[id] = steps(data[id]);").assembly())
        .doesNotContain("exec");
  }

  @Test
  void aStoredValueIsLoadedAgainOnlyIfItMayHaveChanged() {
    String tile = "shared uint tile[256];";
    String body = "tile[id] = data[id]; %s data[id] = tile[id] + 1;";
    assertThat(Compiled.of(256, tile, body.formatted("")).assembly()).doesNotContain("ds_load");
    assertThat(Compiled.of(256, tile, body.formatted("barrier();")).assembly()).contains("ds_load");
    assertThat(Compiled.of(256, tile, body.formatted("tile[n] = 0;")).assembly())
        .contains("ds_load");
  }

  @Test
  void independentArithmeticIssuesInPairsWhereTheWaveCan() {
    Compiled shader = Compiled.of(64, FLOATS, "floats[id] = floats[id] * 2.5 * floats[id + 64];");
    assertThat(shader.assembly()).contains(" :: v_dual_mul_f32");
    assertThat(shader.assembly(Compiled.COMPILER.withWaveSize(64))).doesNotContain("v_dual");
    assertThat(shader.assembly(ShaderCompiler.forTarget("gfx1030"))).doesNotContain("v_dual");
  }
}
