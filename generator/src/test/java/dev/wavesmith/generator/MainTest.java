package dev.wavesmith.generator;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.dsl.Definitions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class MainTest {
  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int run(String... args) {
    return Main.run(new PrintWriter(out), new PrintWriter(err), args);
  }

  @Test
  void goodDefinitionsAreCounted() throws IOException {
    Files.writeString(folder.resolve("a.isa"), "op same<T: i8 | i16>(a: T) -> T = a");
    assertThat(run("check", "--defs", folder.toString())).isEqualTo(0);
    assertThat(out.toString()).startsWith("NIR: 1 operations (2 opcodes)");
    assertThat(err.toString()).isEmpty();
  }

  @Test
  void errorsOfEveryFileGoToStandardError() throws IOException {
    Files.writeString(folder.resolve("a.isa"), "const a 1");
    Files.writeString(
        Files.createDirectory(folder.resolve("sub.isa")).resolve("b.isa"), "const b = missing");
    assertThat(run("check", "--defs", folder.toString())).isEqualTo(1);
    assertThat(err.toString()).startsWith("a.isa:1:9: error: unexpected '1'");
    assertThat(err.toString()).contains("sub.isa/b.isa:1:11: error: ");
    assertThat(err.toString().strip()).endsWith("2 errors");
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void diffShowsWhatAProcessorChanges() throws IOException {
    Path real = Path.of(System.getProperty("wavesmith.root"), "isa-defs");
    for (Map.Entry<String, String> file : Definitions.read(real).entrySet()) {
      Files.writeString(folder.resolve(file.getKey().replace('/', '-')), file.getValue());
    }
    Files.writeString(
        folder.resolve("invented.isa"),
        """
        processor invented extends gfx1100 {
          drops memory_clauses, transcendental_use, v_xad_u32
          const simd_waves = 8
          opcodes SOPP { s_barrier = 62 }
          mnemonics SOPP_BARE() { s_barrier = 62 }
        }
        """);

    assertThat(run("diff", "gfx1100", "invented", "--defs", folder.toString())).isEqualTo(0);
    assertThat(out.toString().lines().toList())
        .containsAtLeast(
            "- gfx1100w32",
            "+ inventedw32",
            "  - memory_clauses",
            "  ~ simd_waves 16 -> 8",
            "  ~ s_barrier in SOPP bfbd0000 -> bfbe0000",
            "  - v_xad_u32 in VOP3 d6450000 00000000",
            "  - transcendental_use",
            "  - xor_add")
        .inOrder();
    assertThat(out.toString()).doesNotContain("v_add_f32");
  }

  @Test
  void aMissingOrEmptyFolderIsBadInput() {
    assertThat(run("check", "--defs", folder.resolve("absent").toString())).isEqualTo(1);
    assertThat(run("check", "--defs", folder.toString())).isEqualTo(1);
    assertThat(err.toString().lines().toList())
        .containsExactly(
            "wavesmith-gen: there is no folder " + folder.resolve("absent"),
            "wavesmith-gen: no .isa files in " + folder);
  }

  @Test
  void badUsageIsStatus2() {
    assertThat(run()).isEqualTo(2);
    assertThat(run("check", "--fast")).isEqualTo(2);
  }
}
