package dev.wavesmith.conformance.spirv;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import java.util.ArrayList;
import java.util.List;

/**
 * One active invocation of a {@link RowShader}, as a reference sees it. A scalar operand stands for
 * every component.
 */
final class Lane {
  final int row;
  final int waveSize;
  final boolean isUniform;
  private final List<Shape> operands;
  private final long[] words;
  private final Lane[] all;

  /** {@code all} has the lane of each row, or null where that is not active. */
  Lane(List<Shape> operands, long[] words, Lane[] all, int row, int waveSize, boolean isUniform) {
    this.operands = operands;
    this.words = words;
    this.all = all;
    this.row = row;
    this.waveSize = waveSize;
    this.isUniform = isUniform;
  }

  long bits(int operand, int component) {
    int word = component % operands.get(operand).scalars();
    for (int i = 0; i < operand; i++) {
      word += operands.get(i).scalars();
    }
    return words[word];
  }

  long bits(int operand) {
    return bits(operand, 0);
  }

  long signed(int operand, int component) {
    return Bits.signExtend(bits(operand, component), operands.get(operand).width());
  }

  double real(int operand, int component) {
    return Floats.value(operands.get(operand).width(), bits(operand, component));
  }

  double real(int operand) {
    return real(operand, 0);
  }

  /** Within its subgroup. */
  int number() {
    return row % waveSize;
  }

  int workgroup() {
    return row / RowShader.Spread.LANES;
  }

  /** Null if the subgroup has no such lane, or it is not active. */
  Lane other(long number) {
    return number < 0 || number >= waveSize ? null : all[row - number() + (int) number];
  }

  /**
   * The active lanes of the subgroup whose numbers are at least {@code from} and below {@code to}.
   */
  List<Lane> others(int from, int to) {
    List<Lane> lanes = new ArrayList<>();
    for (int number = from; number < to; number++) {
      if (other(number) != null) {
        lanes.add(other(number));
      }
    }
    return lanes;
  }

  List<Lane> subgroup() {
    return others(0, waveSize);
  }

  /** The active ones of the aligned group of {@code size} lanes that this one is in. */
  List<Lane> cluster(int size) {
    return others(number() / size * size, number() / size * size + size);
  }
}
