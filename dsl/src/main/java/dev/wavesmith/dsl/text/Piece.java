package dev.wavesmith.dsl.text;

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

  /** How a piece is written. */
  public enum Style {
    TEXT,
    /** A register or constant, named by the text; the parts are its properties. */
    OPERAND,
    /** Something that holds for an operand, named by the text. */
    PROPERTY,
    DECIMAL,
    /** One more than the bits' value. */
    FROM_ONE,
    SIGNED,
    HEX,
    SIGNED_HEX,
    /** A distance in dwords from the next instruction. */
    LABEL,
    /** The text, if the bits have the value. */
    FLAG,
    /** The parts, unless the bits have the value. */
    OPTIONAL,
    /** The first of the parts that applies. */
    CHOICE,
    /** The parts; it applies if the bits have the value. */
    CASE
  }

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
