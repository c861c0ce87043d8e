package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Environment;
import dev.wavesmith.conformance.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          compile a --target gfx110                    | did you mean 'gfx1100'?
          compile a --target GFX1201                   | did you mean 'gfx1201'?
          compile a --target 942                       | did you mean 'gfx942'?
          compile a --target gxf900                    | did you mean 'gfx900'?
          compile a --taget=gfx900                     | did you mean '--target'?
          compiel a                                    | did you mean 'compile'?
          compile a --target                           | --target needs T
          compile a --target gfx900 --target gfx942    | only once
          compile a --target gfx900 --reflect=yes      | --reflect takes no value
          compile a --target gfx900 --reflect -o -     | --emit json
          compile a --target gfx900 --reflect -o b.json | would overwrite
          compile a --target gfx900 -D 1x              | -D needs NAME
          compile a --target gfx900 --spec 1           | ID=VALUE
          compile - - --target gfx900                  | only once
          compile --target gfx900                      | the input is missing
          stats a                                      | --target T is missing
          disasm a b                                   | 'b' is one operand too many
          completion fish                              | not for fish
          """)
  void badUsageIsExplained(String line, String message) {
    assertThat(Invocation.of((Object[]) line.split(" ", -1)).failed(2)).contains(message);
  }

  @Test
  void aNameLikeNoOtherGetsNoSuggestion() {
    assertThat(Invocation.of("compile", "a", "--target=sm_80").failed(2))
        .doesNotContain("did you mean");
  }

  @Test
  void theHelpAndTheManualHaveEveryOption() throws IOException {
    String manual = Files.readString(Environment.root().resolve("docs/command-line.md"));
    for (Command command : Main.COMMANDS) {
      assertThat(Invocation.of("--help").succeeded()).contains("\n  " + command.name + " ");
      String help = Invocation.of(command.name, "--help").succeeded();
      for (Option option : command.options()) {
        assertThat(help).contains(option.getDescription());
        assertThat(manual).contains(Request.spelling(option));
      }
    }
  }

  @Test
  void theVersionNamesTheDefinitions() {
    assertThat(Invocation.of("--version").succeeded()).contains(ShaderCompiler.definitionsHash());
  }

  @ParameterizedTest
  @Tag("conformance")
  @CsvSource({
    "st, stats",
    "compile a.spv --tar, --target",
    "compile --reflect --wa, --wave",
    "stats --target gfx94, gfx942",
    "compile --emit = as, asm",
    "compile -o st, ''"
  })
  void bashCompletes(String typed, String offered, @TempDir Path folder) throws IOException {
    String script =
        Invocation.of("completion").succeeded()
            + "COMP_WORDS=(wavesmith %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _wavesmith; echo ${COMPREPLY[*]}"
                .formatted(typed);
    assertThat(Programs.run(folder, List.of("bash", "-c", script)).out().strip())
        .isEqualTo(offered);
  }
}
