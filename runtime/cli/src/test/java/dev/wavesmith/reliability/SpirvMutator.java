package dev.wavesmith.reliability;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Damages a module. Most changes keep it a list of instructions, and take their words from
 * instructions of the same kind, so that many results get past the reader and into the passes.
 */
final class SpirvMutator {
  private static final int HEADER_WORDS = 5;
  private static final int[] EDGES = {
    0,
    1,
    2,
    3,
    8,
    16,
    31,
    32,
    33,
    64,
    255,
    1024,
    4096,
    65535,
    65536,
    1 << 24,
    1 << 30,
    -1,
    -4,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE
  };

  /** The header, and then each instruction. */
  private final List<int[]> parts = new ArrayList<>();

  SpirvMutator(byte[] module) {
    IntBuffer words = ByteBuffer.wrap(module).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    while (words.hasRemaining()) {
      int[] part = new int[parts.isEmpty() ? HEADER_WORDS : words.get(words.position()) >>> 16];
      words.get(part);
      parts.add(part);
    }
  }

  byte[] mutant(SplittableRandom random) {
    List<int[]> changed = new ArrayList<>(parts);
    do {
      change(changed, random);
    } while (random.nextInt(3) == 0);
    ByteBuffer bytes =
        ByteBuffer.allocate(changed.stream().mapToInt(part -> part.length).sum() * Integer.BYTES);
    IntBuffer words = bytes.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    changed.forEach(words::put);
    return bytes.array();
  }

  private void change(List<int[]> changed, SplittableRandom random) {
    int at = random.nextInt(changed.size());
    int near = Math.floorMod(at + random.nextInt(-12, 13), changed.size());
    switch (random.nextInt(16)) {
      case 0 -> changed.remove(at);
      case 1 -> changed.add(near, changed.get(at));
      case 2 -> Collections.swap(changed, at, near);
      case 3 -> changed.set(at, resized(changed.get(at), random));
      case 4, 5 -> changed.set(at, withOtherOpcode(changed.get(at), random));
      default -> changed.set(at, withOtherWord(changed.get(at), changed.get(near), random));
    }
  }

  private static int[] resized(int[] part, SplittableRandom random) {
    int[] copy = new int[Math.max(1, part.length + random.nextInt(-2, 3))];
    for (int i = 1; i < copy.length; i++) {
      copy[i] = part[Math.min(i, part.length - 1)];
    }
    copy[0] = copy.length << 16 | (part[0] & 0xffff);
    return copy;
  }

  private int[] withOtherOpcode(int[] part, SplittableRandom random) {
    int[] copy = part.clone();
    int opcode =
        switch (random.nextInt(3)) {
          case 0 -> any(random)[0];
          case 1 -> part[0] + random.nextInt(-8, 9);
          default -> random.nextInt(404);
        };
    copy[0] = (part[0] & 0xffff0000) | (opcode & 0xffff);
    return copy;
  }

  private int[] withOtherWord(int[] part, int[] neighbour, SplittableRandom random) {
    int[] copy = part.clone();
    int word = Math.max(random.nextInt(part.length), random.nextInt(part.length));
    copy[word] =
        switch (random.nextInt(8)) {
          case 0 -> part[word] ^ (1 << random.nextInt(Integer.SIZE));
          case 1 -> part[word] + random.nextInt(-4, 5);
          case 2 -> EDGES[random.nextInt(EDGES.length)];
          case 3 -> random.nextInt(1, parts.get(0)[3]);
          case 4 -> neighbour[random.nextInt(neighbour.length)];
          default -> alike(part, random)[word];
        };
    return copy;
  }

  /** Another instruction with the same opcode and length, if one is found soon. */
  private int[] alike(int[] part, SplittableRandom random) {
    int start = random.nextInt(parts.size());
    for (int i = 0; i < parts.size(); i++) {
      int[] other = parts.get((start + i) % parts.size());
      if (other != part && other[0] == part[0] && other.length == part.length) {
        return other;
      }
    }
    return part;
  }

  private int[] any(SplittableRandom random) {
    return parts.get(random.nextInt(parts.size()));
  }
}
