package dev.wavesmith.cli;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumThreadsTest {
  @TempDir Path folder;

  private Invocation compile(String sizes) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("sized.hlsl"),
            """
            #define TILE 4, 2, 1
            cbuffer Settings { uint varying; };
            static const uint fixed = 4;
            [NumThreads(%s)] void main() {}
            """
                .formatted(sizes));
    return Invocation.of("compile", source, "--target", "gfx1100", "--out-dir", folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"8, 1, 1", "TILE", "(fixed + 4) / 2, 2u, 1"})
  void constantsAreTaken(String sizes) throws IOException {
    compile(sizes).succeeded();

    assertThat(Files.exists(folder.resolve("sized.hsaco"))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"MISSING, 1, 1", "8, 1, varying"})
  void anythingElseIsRefused(String sizes) throws IOException {
    assertThat(compile(sizes).failed(1)).contains("numthreads(" + sizes + ") must be constants");
  }
}
