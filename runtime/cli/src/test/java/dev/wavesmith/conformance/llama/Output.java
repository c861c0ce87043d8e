package dev.wavesmith.conformance.llama;

import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.job.Scalar;
import java.util.stream.IntStream;

/**
 * A tensor that a shader writes, as it is before the run.
 *
 * @param shareWritten how much of it the shader is meant to write
 */
record Output(Tensor before, double shareWritten) {
  /** Some written numbers equal the old ones by chance. */
  private static final double SHARE_THAT_CHANGES = 0.95;

  private static final double HALF_ULP = 0x1p-10;

  private IntStream offsets() {
    return IntStream.iterate(0, at -> at < before.memory().size(), at -> at + type(at).bytes());
  }

  private Scalar type(int offset) {
    return before.format().fieldAt(offset);
  }

  private double value(Memory memory, int offset) {
    return type(offset).decode(type(offset).read(memory, offset));
  }

  private IntStream changed(Memory after) {
    return offsets().filter(at -> type(at).read(after, at) != type(at).read(before.memory(), at));
  }

  void checkWritten(String name, Memory after) {
    double share = (double) changed(after).count() / offsets().count();
    if (share < SHARE_THAT_CHANGES * shareWritten) {
      throw new AssertionError("only a share of " + share + " of " + name + " was written");
    } else if (offsets().anyMatch(at -> Double.isNaN(value(after, at)))) {
      throw new AssertionError(name + " has a NaN");
    } else if (changed(after)
        .mapToDouble(at -> value(after, at))
        .noneMatch(v -> v != 0 && Double.isFinite(v))) {
      throw new AssertionError(name + " has no value that is finite and not zero");
    }
  }

  /**
   * Integers must be equal. A float's error is measured against the typical size of the outputs as
   * well as its own, since a sum near zero has the error of its terms.
   */
  void checkClose(String name, Memory actual, Memory reference, double tolerance) {
    double typical =
        changed(reference)
            .filter(at -> type(at).isFloat())
            .mapToDouble(at -> Math.abs(value(reference, at)))
            .filter(Double::isFinite)
            .average()
            .orElse(0);
    int[] wrong =
        offsets()
            .filter(
                at -> {
                  double expected = value(reference, at);
                  double rounding =
                      type(at) == Scalar.FLOAT16
                          ? HALF_ULP * Math.max(Math.abs(expected), 0x1p-14)
                          : 0;
                  double allowed =
                      type(at).isFloat() && Double.isFinite(expected)
                          ? rounding + tolerance * (Math.abs(expected) + typical)
                          : 0;
                  return value(actual, at) != expected
                      && !(Math.abs(value(actual, at) - expected) <= allowed);
                })
            .toArray();
    if (wrong.length > 0) {
      int at = wrong[0];
      throw new AssertionError(
          "%s: %d of %d values differ; at byte %d is %s, expected %s"
              .formatted(
                  name,
                  wrong.length,
                  offsets().count(),
                  at,
                  type(at).format(type(at).read(actual, at)),
                  type(at).format(type(at).read(reference, at))));
    }
  }
}
