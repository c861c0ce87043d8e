package dev.wavesmith.conformance.random;

import dev.wavesmith.emulator.job.Memory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;

/** Seeded choices. {@link Random} gives the same series on every JDK. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    // Close seeds start Random in close states, so the seed is scattered first.
    random = new Random(Long.rotateLeft(seed * 0x9e3779b97f4a7c15L, 29));
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  int between(int least, int most) {
    return least + below(most - least + 1);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  <T> T of(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String of(String... choices) {
    return choices[below(choices.length)];
  }

  Memory words(int count) {
    Memory memory = new Memory(Integer.BYTES * count);
    ByteBuffer view = memory.view();
    while (view.hasRemaining()) {
      view.putInt((int) bits(32));
    }
    return memory;
  }

  /** A bit pattern, often one at which arithmetic or an encoding changes its ways. */
  long bits(int width) {
    long power = 1L << below(width);
    long value =
        switch (below(12)) {
          case 0, 1 -> below(8);
          case 2 -> between(-17, 65);
          case 3 -> power;
          case 4 -> power - 1;
          case 5 -> -power;
          case 6 -> (1L << (width - 1)) - below(2);
          case 7 -> random.nextLong() >>> (Long.SIZE - 1 - below(width));
          default -> random.nextLong();
        };
    return value & (-1L >>> (Long.SIZE - width));
  }
}
