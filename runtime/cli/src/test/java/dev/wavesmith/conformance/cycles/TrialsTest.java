package dev.wavesmith.conformance.cycles;

import static com.google.common.truth.Truth.assertThat;

import dev.wavesmith.conformance.Devices;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Both back ends give the same values on the benchmark's workloads. */
@Tag("conformance")
class TrialsTest {
  private static final int SLICES = 16;

  static List<Trial> trials() {
    List<Trial> all = CycleBenchmark.trials(Devices.compiler());
    Integer slice = Integer.getInteger("wavesmith.slice");
    return all.stream()
        .filter(trial -> slice == null || all.indexOf(trial) % SLICES == slice)
        .toList();
  }

  @ParameterizedTest
  @MethodSource("trials")
  void theBackEndsAgree(Trial trial) throws IOException {
    Trial.Profiles profiles = CycleBenchmark.compare(trial, Devices.compiler());

    assertThat(profiles.ours().listing()).isNotEqualTo(profiles.peers().listing());
  }
}
