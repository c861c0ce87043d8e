package dev.wavesmith.core.assembly;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A piece of an instruction's text. Its style says which of its components count. */
final class Piece {
  /** As in the definitions' model, which describes them. */
  enum Style {
    TEXT,
    OPERAND,
    PROPERTY,
    DECIMAL,
    FROM_ONE,
    SIGNED,
    HEX,
    SIGNED_HEX,
    LABEL,
    FLAG,
    OPTIONAL,
    CHOICE,
    CASE
  }

  final Style style;
  final String text;

  /** Positions in {@link Words}. */
  final int[] bits;

  final long value;
  final List<Piece> parts;

  /** The first character of every text that it takes, or 0 if that varies. */
  final char lead;

  private final @Nullable OperandShape operand;

  Piece(Style style, String text, int[] bits, long value, List<Piece> parts) {
    this.style = style;
    this.text = text;
    this.bits = bits;
    this.value = value;
    this.parts = parts;
    lead = lead();
    operand = style == Style.OPERAND ? new OperandShape(text, bits, parts) : null;
  }

  private char lead() {
    String words = text.strip();
    return switch (style) {
      case TEXT, FLAG -> words.isEmpty() || words.charAt(0) == ',' ? 0 : words.charAt(0);
      case CASE, OPTIONAL -> parts.isEmpty() || parts.get(0).mayBeLeftOut() ? 0 : parts.get(0).lead;
      default -> 0;
    };
  }

  OperandShape operand() {
    return Objects.requireNonNull(operand);
  }

  boolean mayBeLeftOut() {
    return style == Style.FLAG || style == Style.OPTIONAL;
  }

  /** Whether these are several optional parts and nothing else; a text then has at least one. */
  static boolean needOne(List<Piece> pieces) {
    for (Piece piece : pieces) {
      if (piece.style != Style.OPTIONAL) {
        return false;
      }
    }
    return pieces.size() > 1;
  }
}
