package dev.wavesmith.core.assembly;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What has been read of an instruction so far. A copy lets the reader go back. */
final class Reading {
  /** An operand whose size is checked last, since it depends on fields that may come later. */
  private record Size(OperandShape operand, int dwords, int position, @Nullable Size earlier) {}

  private static final int[] NO_SCALARS = {};

  final Words words = new Words();
  InstructionReader.@Nullable LabelUse label;
  private @Nullable Size sizes;
  private int[] scalars = NO_SCALARS;

  void start(TextForm form) {
    words.copyFrom(form.start);
    label = null;
    sizes = null;
    scalars = NO_SCALARS;
  }

  Reading copyFrom(Reading other) {
    words.copyFrom(other.words);
    label = other.label;
    sizes = other.sizes;
    scalars = other.scalars;
    return this;
  }

  void expectSize(OperandShape operand, int dwords, int position) {
    sizes = new Size(operand, dwords, position, sizes);
  }

  /** Notes a scalar register or the literal, by any number that tells it from the others. */
  void readsScalar(int source) {
    for (int scalar : scalars) {
      if (scalar == source) {
        return;
      }
    }
    scalars = Arrays.copyOf(scalars, scalars.length + 1);
    scalars[scalars.length - 1] = source;
  }

  int scalarCount() {
    return scalars.length;
  }

  boolean checkSizes(Line line) {
    for (Size size = sizes; size != null; size = size.earlier()) {
      if (!checkSize(line, size.operand().dwords(words), size.dwords(), size.position())) {
        return false;
      }
    }
    return true;
  }

  static boolean checkSize(Line line, int needed, int written, int position) {
    return needed == written
        || line.failAt(
            position,
            needed == 1
                ? "this operand must be one register"
                : needed == 0 ? "this operand must be off" : "this operand must be %s registers",
            Integer.toString(needed));
  }
}
