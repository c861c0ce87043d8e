package dev.wavesmith.reliability;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each damaged input works or gets a clear refusal, in a heap of 512 MB. */
class MutatedInputsTest {
  private static final int QUICK = 400;
  private static final int SLICE = 4_000;
  private static final int WHOLE = 200_000;

  static List<Class<? extends Mutations>> kinds() {
    return List.of(
        SpirvMutations.class,
        DefinitionMutations.class,
        AssemblyMutations.class,
        ScriptMutations.class,
        CodeObjectMutations.class);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aFew(Class<? extends Mutations> kind) throws IOException {
    Campaign.check(kind, 0, QUICK, false);
  }

  /** Modules are quick to try, so a slice takes some from the corpora too. */
  @Test
  @Tag("conformance")
  @EnabledIfSystemProperty(named = "wavesmith.slice", matches = ".+")
  void aSliceOfModules() throws IOException {
    Campaign.check(SpirvMutations.class, SLICE * Long.getLong("wavesmith.slice"), SLICE, true);
  }

  /** A slice leaves this out, since the few above are its share. */
  @ParameterizedTest
  @MethodSource("kinds")
  @Tag("conformance")
  @DisabledIfSystemProperty(named = "wavesmith.slice", matches = ".+")
  void all(Class<? extends Mutations> kind) throws IOException {
    Campaign.check(kind, 0, Integer.getInteger("wavesmith.mutants", WHOLE), true);
  }
}
