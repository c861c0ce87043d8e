package dev.wavesmith.dsl;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Target;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Holds docs/language.md against the checker. */
final class ReferenceTest {
  @Test
  void theExamplesAreOneValidSet() {
    Model model = Definitions.check(Map.of("example.isa", Samples.documented("isa")));
    assertThat(model.targets().stream().map(Target::id).toList())
        .containsExactly("toy1w32", "toy2w32", "toy2w64");
  }

  @Test
  void theErrorIsShownAsItIsReported() {
    Map<String, String> sources = Map.of("example.isa", Samples.documented("isa-error"));
    assertThat(assertThrows(DefinitionException.class, () -> Definitions.check(sources)))
        .hasMessageThat()
        .isEqualTo(Samples.documented("text").strip());
  }

  @Test
  void everyPrimitiveIsListed() {
    String page = Samples.text(Samples.ROOT.resolve("docs/language.md"));
    Arrays.stream(Primitive.values())
        .filter(primitive -> !primitive.shape().isEmpty())
        .forEach(primitive -> assertThat(page).contains("`" + primitive.spelling()));
  }
}
