package dev.wavesmith.generator;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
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
