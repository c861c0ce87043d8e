package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Buffers and local memory need an OpenCL kernel, so the conformance tests pass those. */
class RunCommandTest {
  @TempDir private static Path folder;

  /** Its one argument starts with an address, which it writes to unless that is 0. */
  @BeforeAll
  static void compile() throws IOException {
    Files.writeString(
        folder.resolve("poke.comp"),
        """
        #version 450
        #extension GL_EXT_buffer_reference : require
        #extension GL_EXT_buffer_reference_uvec2 : require
        layout(local_size_x = 2) in;
        layout(buffer_reference) buffer Word { uint value; };
        layout(push_constant) uniform Arguments { uvec2 address; };
        void main() { if (address != uvec2(0)) Word(address).value = 1; }
        """);
    Invocation.of(
            "compile", folder.resolve("poke.comp"), "--target", "gfx1100", "--out-dir", folder)
        .succeeded();
  }

  private static Invocation run(String options) {
    List<Object> arguments = new ArrayList<>(List.of("run", folder.resolve("poke.hsaco")));
    arguments.addAll(List.of(options.replace("@", folder + "/").split(" ")));
    return Invocation.of(arguments.toArray());
  }

  @Test
  void aValueReachesTheKernel() {
    run("--kernel main --global 4 --local 2 --arg u64:0,0").succeeded();

    assertThat(run("--kernel main --global 4 --local 2 --arg f32:0,1.5,0,0").failed(1))
        .contains("the address 0x3fc0000000000000 is outside all memory");
  }

  @Test
  void cyclesArePrintedOnRequest() {
    String options = "--kernel main --global 4 --local 2 --arg u64:0,0";

    assertThat(run(options).succeeded()).isEmpty();
    assertThat(run(options + " --cycles").succeeded().strip())
        .matches("[1-9]\\d* instructions, [1-9]\\d* cycles");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --kernel other --global 2 --local 2                       | 1 | no kernel 'other', only [main]
          --kernel main --global 2 --local 2                        | 1 | takes 1 arguments, not 0
          --kernel main --global 2 --local 2 --arg u32:0            | 1 | must be a value of 16 bytes
          --kernel main --global 2 --local 2 --arg out:8:@result    | 1 | must be a value of 16 bytes
          --kernel main --global 2 --local 2 --arg in:@absent       | 1 | absent: no such file
          --kernel main --global 4 --local 4 --arg u64:0            | 1 | needs workgroups of [2, 1, 1]
          --kernel main --global 0 --local 2 --arg u64:0            | 2 | --global takes one to three
          --kernel main --global 2 --local 2,1,1,1 --arg u64:0      | 2 | --local takes one to three
          --kernel main --global 2 --local 2 --arg u8:256           | 2 | '256' is no u8
          --kernel main --global 2 --local 2 --arg f32:1f           | 2 | '1f' is no float
          --kernel main --global 2 --local 2 --arg out:8            | 2 | expected in:FILE
          --kernel main --global 2 --local 2 --arg out:8:@poke.hsaco | 2 | would overwrite
          """)
  void badInputIsExplained(String options, int status, String message) {
    assertThat(run(options).failed(status)).contains(message);
    assertThat(Files.exists(folder.resolve("result"))).isFalse();
  }
}
