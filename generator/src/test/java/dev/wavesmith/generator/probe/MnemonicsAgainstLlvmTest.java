package dev.wavesmith.generator.probe;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.dsl.Definitions;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the mnemonics of each processor against llvm-mc. The property {@code wavesmith.target}
 * narrows the targets, and {@code wavesmith.slice} takes one of them in turn.
 */
@Tag("conformance")
class MnemonicsAgainstLlvmTest {
  private static final Path DEFINITIONS = Path.of(System.getProperty("wavesmith.root"), "isa-defs");
  private static Model model;

  @BeforeAll
  static void readDefinitions() throws IOException {
    model = Definitions.check(Definitions.read(DEFINITIONS));
  }

  static Stream<Named<Target>> targets() {
    String wanted = System.getProperty("wavesmith.target", ".*");
    List<Named<Target>> targets =
        model.targets().stream()
            .filter(target -> target.processor().matches(wanted) || target.id().matches(wanted))
            .map(target -> Named.of(target.id(), target))
            .toList();
    Integer slice = Integer.getInteger("wavesmith.slice");
    // Slices that name the same targets lie a power of two apart, so they differ in one bit.
    return slice == null
        ? targets.stream()
        : Stream.of(targets.get(Integer.bitCount(slice) % targets.size()));
  }

  static Stream<String> processors() {
    return targets().map(target -> target.getPayload().processor()).distinct();
  }

  @ParameterizedTest
  @MethodSource("targets")
  void bothToolchainsAgreeOnEveryForm(Target target) {
    EncodingComparison comparison = new EncodingComparison(target, LlvmMc.DEFAULT_PROGRAM);

    assertThat(comparison.differences().stream().sorted().limit(50).toList()).isEmpty();
    assertThat(comparison.compared()).isGreaterThan(target.assembly().spellings().size());
  }

  @ParameterizedTest
  @MethodSource("processors")
  void theProbeFindsNothingThatTheDefinitionsLack(String processor) throws IOException {
    assertThat(ProbeCommand.run(model, processor, processor, LlvmMc.DEFAULT_PROGRAM))
        .startsWith("// LLVM knows the same mnemonics");
  }

  @Test
  void theProbeReportsEachKindOfChange() throws IOException {
    String toy =
        """
        feature wave64
        processor toy {
          adds wave64
          table assembly { nop = 0xbf800000 }
          table registers { vcc = 106 }
          table constants { zero_code = 128, largest = 64, minus_one_code = 193, least = -16, literal_code = 255 }
          table inline_floats { 240 = 0.5 }
          operand register { sgpr = 0 }
          operand source { sgpr = 0, inline = 1, literal = 1 }
          format SOP1 32 { 31:23 = 0b101111101, d 22:16 as register, 15:10 = 0, op 9:8, a 7:0 as source }
          syntax SOP1 "" "{d}, {a}"
          mnemonics SOP1(d: b32, a: b32) { s_mov_b32 = 0, s_mov_b64 = 1, s_gone = 2, s_cmov_b32 = 3 }
        }
        """;

    String rows =
        ProbeCommand.run(
            Definitions.check(Map.of("toy.isa", toy)), "gfx1100", "toy", LlvmMc.DEFAULT_PROGRAM);

    assertThat(rows.replaceAll("\\s+", " "))
        .startsWith(
            "processor gfx1100 { // Dropped: 1 drops mnemonics { s_gone }"
                + " // Added: 1 mnemonics SOP1(d: b64, a: b64) { s_cmov_b64 = 3 }"
                + " // Renumbered: 1 mnemonics SOP1(d: b32, a: b32) { s_cmov_b32 = 2 }"
                + " // Reshaped: 1 mnemonics SOP1(d: b64, a: b64) { s_mov_b64 = 1 }"
                + " // LLVM decodes these, and no row has their mnemonics:");
    assertThat(rows).contains("s_endpgm");
  }

  @Test
  void theProbeNamesAProcessorThatLlvmLacks() {
    assertThat(
            assertThrows(
                IOException.class,
                () -> ProbeCommand.run(model, "gfx1", "gfx1100", LlvmMc.DEFAULT_PROGRAM)))
        .hasMessageThat()
        .contains("'gfx1' is not a recognized processor");
  }
}
