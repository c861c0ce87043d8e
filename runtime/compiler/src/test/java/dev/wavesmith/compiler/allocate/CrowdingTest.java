package dev.wavesmith.compiler.allocate;

import static com.google.common.truth.Truth.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrowdingTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 8, 63, 100})
  void answersAsAPlainArrayDoes(int times) {
    Random random = new Random(times);
    Crowding crowding = new Crowding();
    crowding.start(times);
    int[] counts = new int[times];
    for (int step = 0; step < 1000; step++) {
      int from = random.nextInt(times);
      int to = random.nextInt(from, times) + 1;
      int most = Arrays.stream(counts, from, to).max().orElseThrow();
      assertThat(crowding.exceeds(from, to, most)).isFalse();
      assertThat(crowding.exceeds(from, to, most - 1)).isTrue();
      int change = random.nextBoolean() ? 1 : -1;
      crowding.add(from, to, change);
      for (int time = from; time < to; time++) {
        counts[time] += change;
      }
    }
  }
}
