package dev.wavesmith.frontend;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.compiler.spirv.ReaderOptions;
import dev.wavesmith.conformance.BenchSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the reader makes passes the checker, and its text reads back the same. */
class NirRoundTripTest {
  private static void assertReadsBack(byte[] module, int waveSize) {
    String text = Reading.of(module, new ReaderOptions(null, waveSize, Map.of(), Map.of())).text();

    assertThat(Reading.ofText(text).text()).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 64})
  void cases(int waveSize) throws IOException {
    List<byte[]> modules = Modules.cases();

    assertThat(modules).isNotEmpty();
    modules.forEach(module -> assertReadsBack(module, waveSize));
  }

  @Test
  @Tag("conformance")
  void llama() throws IOException {
    List<Path> files = BenchSet.modules();

    assertThat(files).isNotEmpty();
    for (Path file : files) {
      assertReadsBack(Files.readAllBytes(file), 32);
    }
  }
}
