package dev.wavesmith.compiler.rules;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.Folder;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Builds a small tree from a few related operations, so that the patterns of rules come up. */
final class RandomExpression {
  static final int INPUTS = 3;

  private static final long[] COMMON = {
    0,
    0,
    1,
    1,
    -1,
    2,
    3,
    4,
    7,
    8,
    16,
    24,
    31,
    32,
    48,
    56,
    0xff,
    0xffff,
    0xff00,
    0xff0000,
    0xffff0000L
  };
  private static final double[] FLOATS = {0.0, -0.0, 1.0, -1.0, 2.0, 0.5, 3.0};

  /** Most patterns with several operations have some of these. */
  private static final Set<String> FREQUENT =
      Set.of("iadd", "imul", "iand", "ishl", "ushr", "ishr", "bcsel", "u2u");

  private final Random random;
  private final NirBuilder builder;
  private final List<Integer> ops = new ArrayList<>();
  private final List<Integer> built = new ArrayList<>();

  /** {@code families} has the opcodes of each operation that may be used. */
  RandomExpression(long seed, List<List<Integer>> families, NirBuilder builder) {
    random = new Random(seed * 0x9e3779b97f4a7c15L);
    this.builder = builder;
    for (int count = 2 + random.nextInt(2); count > 0; count--) {
      List<List<Integer>> pool =
          random.nextBoolean()
              ? families
              : families.stream()
                  .filter(family -> FREQUENT.contains(Ops.TABLE.info(family.get(0)).name()))
                  .toList();
      ops.addAll(pool.get(random.nextInt(pool.size())));
    }
  }

  /** The same seed makes the same tree, whatever the builder does to it. */
  int build() {
    int width = Ops.TABLE.width(ops.get(random.nextInt(ops.size())));
    return operation(width, 2 + random.nextInt(2));
  }

  static long bits(Random random, int width) {
    long bits =
        switch (random.nextInt(8)) {
          case 0 -> random.nextLong();
          case 1 -> random.nextLong() >>> random.nextInt(64);
          case 2 -> (1L << random.nextInt(width)) - random.nextInt(2);
          case 3 ->
              width < 16
                  ? -random.nextInt(4)
                  : Floats.nearest(width, FLOATS[random.nextInt(FLOATS.length)]);
          default -> COMMON[random.nextInt(COMMON.length)];
        };
    return bits & Bits.ones(width);
  }

  private int operation(int width, int depth) {
    List<Integer> fitting = ops.stream().filter(op -> Ops.TABLE.width(op) == width).toList();
    if (fitting.isEmpty() || depth == 0) {
      return input(width);
    }
    int op = fitting.get(random.nextInt(fitting.size()));
    List<OpTable.Parameter> parameters = Ops.TABLE.info(op).parameters();
    long[] constants = new long[parameters.size()];
    do {
      Arrays.setAll(constants, i -> random.nextInt(1 << random.nextInt(4)));
    } while (!Folder.admits(op, constants));
    int[] operands = new int[parameters.size()];
    for (int i = 0; i < operands.length; i++) {
      int own = parameters.get(i).width();
      operands[i] =
          parameters.get(i).constant()
              ? builder.constant(own, constants[i])
              : operand(own, depth - 1);
    }
    built.add(builder.build(op, operands, operands.length));
    return built.get(built.size() - 1);
  }

  private int operand(int width, int depth) {
    List<Integer> earlier =
        built.stream().filter(value -> builder.nir().width(value) == width).toList();
    return switch (random.nextInt(7)) {
      case 0, 1 -> builder.constant(width, bits(random, width));
      case 2 -> earlier.isEmpty() ? input(width) : earlier.get(random.nextInt(earlier.size()));
      case 3 -> input(width);
      default -> operation(width, depth);
    };
  }

  /** A mask gives the facts something to know. */
  private int input(int width) {
    int value = builder.loadVariable(width, random.nextInt(INPUTS), builder.int32(0));
    built.add(
        random.nextInt(3) == 0
            ? builder.iand(value, builder.constant(width, bits(random, width)))
            : value);
    return built.get(built.size() - 1);
  }
}
