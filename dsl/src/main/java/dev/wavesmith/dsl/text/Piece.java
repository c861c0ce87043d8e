package dev.wavesmith.dsl.text;

import dev.wavesmith.core.assembly.Style;
import java.util.List;

/**
 * A piece of an instruction's text. Its style says which of the components count.
 *
 * @param bits positions in the instruction, the lowest bit of the value first; {@code ~n} is bit n,
 *     inverted
 */
public record Piece(Style style, String text, List<Integer> bits, long value, List<Piece> parts) {
  /** Stands for a bit that is 1 in wave64. */
  static final int WAVE64_BIT = 6 * Integer.SIZE;

  static Piece text(String text) {
    return new Piece(Style.TEXT, text, List.of(), 0, List.of());
  }

  static Piece property(String name, long value) {
    return new Piece(Style.PROPERTY, name, List.of(), value, List.of());
  }

  static Piece property(String name, List<Integer> bits, List<Piece> parts) {
    return new Piece(Style.PROPERTY, name, bits, 0, parts);
  }
}
