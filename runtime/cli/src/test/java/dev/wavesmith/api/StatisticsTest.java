package dev.wavesmith.api;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.Statistics;
import dev.wavesmith.Statistics.Kind;
import dev.wavesmith.emulator.disassembler.Disassembler;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatisticsTest {
  private static byte[] shader(int size, int sharedWords, int values) {
    return Shaders.glsl(
        """
        #extension GL_EXT_control_flow_attributes : require
        layout(local_size_x = %d) in;
        layout(push_constant) uniform Parameters { uint n; };
        layout(binding = 0) buffer Data { uint data[]; };
        shared uint words[%d];
        void main() {
          uint id = gl_LocalInvocationIndex, kept[%d];
          [[unroll]] for (int i = 0; i < kept.length(); i++) kept[i] = data[id + 1024 * i];
          for (uint i = 0; i < n; i++) { words[id] = data[i]; barrier(); data[i + id] = words[i]; }
          [[unroll]] for (int i = 0; i < kept.length(); i++) data[id + 2048 * i] = kept[i];
        }
        """
            .formatted(size, sharedWords, values));
  }

  private static Kind byMnemonic(String mnemonic) {
    Map<String, Kind> kinds = new LinkedHashMap<>();
    kinds.put("s_c?branch.*", Kind.BRANCH);
    kinds.put("s_waitcnt(_vscnt)?|s_wait_.*cnt", Kind.WAIT);
    kinds.put("s_(buffer_)?load.*", Kind.SCALAR_MEMORY);
    kinds.put("(buffer|global|scratch)_(load|store).*", Kind.VECTOR_MEMORY);
    kinds.put("ds_.*", Kind.SHARED_MEMORY);
    kinds.put("s_(nop|endpgm|barrier|clause|delay|wait|sendmsg).*|(buffer|global)_.*", Kind.OTHER);
    kinds.put("v_.*", Kind.VECTOR_ALU);
    kinds.put("s_.*", Kind.SCALAR_ALU);
    return kinds.get(kinds.keySet().stream().filter(mnemonic::matches).findFirst().orElseThrow());
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1200"})
  void theCountsAreThoseOfTheDisassembly(String target) {
    ShaderCompiler compiler = ShaderCompiler.forTarget(target);
    byte[] module = shader(256, 256, 8);
    String code = Disassembler.disassemble(compiler.compile(module).elf());
    Map<Kind, Integer> expected = new HashMap<>();
    Pattern.compile("(?m)^ +(\\w+)")
        .matcher(code.substring(0, code.lastIndexOf("s_endpgm")) + "s_endpgm")
        .results()
        .forEach(line -> expected.merge(byMnemonic(line.group(1)), 1, Integer::sum));
    Statistics statistics = compiler.statistics(module).get(0);
    assertThat(statistics.instructionsByKind()).containsExactlyEntriesIn(expected);
    assertThat(statistics.codeBytes()).isEqualTo(compiler.explain(module).padding().offset());
    assertThat(statistics.sharedBytes()).isEqualTo(1024);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # Nothing limits it.
          gfx900,    64,    64,   1, 10
          gfx1100,   64,    64,   1, 16
          # Two workgroups of 4 waves fit the LDS, and four of 8 waves; then two of 16 waves fit the slots.
          gfx900,   256,  8192,   1,  2
          gfx1100,  256,  8192,   1,  8
          gfx900,  1024,  1024,   1,  8
          """)
  void occupancyFollowsWhatIsScarcest(
      String target, int size, int sharedWords, int values, int waves) {
    Statistics statistics =
        ShaderCompiler.forTarget(target).statistics(shader(size, sharedWords, values)).get(0);
    assertThat(statistics.occupancy()).isEqualTo(waves);
  }

  @ParameterizedTest
  @CsvSource({"gfx900, 256, 4", "gfx942, 512, 8", "gfx1030, 1024, 16", "gfx1100, 1536, 24"})
  void manyRegistersLowerTheOccupancy(String target, int file, int granule) {
    Statistics statistics = ShaderCompiler.forTarget(target).statistics(shader(64, 64, 130)).get(0);
    assertThat(statistics.vgprs()).isAtLeast(130);
    int allotted = (statistics.vgprs() + granule - 1) / granule * granule;
    assertThat(statistics.occupancy()).isEqualTo(file / allotted);
  }

  @Test
  void spillsAreCounted() {
    Statistics statistics = Shaders.COMPILER.statistics(shader(64, 64, 300)).get(0);
    assertThat(statistics.spilledVgprs()).isAtLeast(300 - 256);
    assertThat(statistics.scratchBytes()).isAtLeast(4 * (300 - 256));
  }
}
