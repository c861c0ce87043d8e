package dev.wavesmith.emulator.rules;

import java.util.List;

/**
 * A small shader in NIR text. It runs on the resources that {@link ProbeRunner} describes.
 *
 * @param columns the kind of values in each column of the inputs
 * @param resultWidth of what each invocation writes to its row of the results
 * @param tolerance how many units in the last place a float result may be off; or {@link #BITS}
 */
record Probe(String text, List<Column> columns, int resultWidth, int tolerance) {
  /** The tolerance of results that are no floats. */
  static final int BITS = -1;

  record Column(Numbers numbers, int width) {}

  static Probe written(String text) {
    return new Probe(text, List.of(new Column(Numbers.INTEGERS, 32)), 128, BITS);
  }
}
