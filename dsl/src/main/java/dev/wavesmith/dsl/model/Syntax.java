package dev.wavesmith.dsl.model;

import java.util.List;

/**
 * How one encoding of an instruction is written.
 *
 * @param suffix follows the spelling where encodings with different suffixes share it
 * @param pieces what follows the mnemonic
 */
public record Syntax(String suffix, List<Piece> pieces) {
  /** How a piece is written. */
  public enum Style {
    TEXT,
    /** The operand, with its modifiers. */
    OPERAND,
    /** The same, but a register never names its half. */
    WHOLE,
    DECIMAL,
    SIGNED,
    HEX,
    /** A distance in dwords from the next instruction. */
    LABEL,
    /** The key that has the bits' value, in the table that the text names. */
    NAMED,
    /** The text, if the bits have the value. */
    FLAG,
    /** The parts, unless each of them has its value. */
    OPTIONAL
  }

  /** A piece of text, about an operand or about {@code width} bits from {@code low} on. */
  public record Piece(
      Style style, String text, int operand, int low, int width, long value, List<Piece> parts) {
    public static Piece text(String text) {
      return new Piece(Style.TEXT, text, 0, 0, 0, 0, List.of());
    }

    public static Piece optional(List<Piece> parts) {
      return new Piece(Style.OPTIONAL, "", 0, 0, 0, 0, parts);
    }
  }
}
