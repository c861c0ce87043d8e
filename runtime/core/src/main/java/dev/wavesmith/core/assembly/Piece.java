package dev.wavesmith.core.assembly;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A piece of an instruction's text. Its style says which of its components count. */
final class Piece {
  final Style style;
  final String text;

  final Field bits;
  final long value;
  final Piece[] parts;

  /** What every text that it takes starts with. */
  final String lead;

  /** Whether its parts are several optional ones and nothing else; a text has at least one. */
  final boolean needsOnePart;

  private final @Nullable OperandShape operand;

  Piece(Style style, String text, Field bits, long value, Piece[] parts) {
    this.style = style;
    this.text = text;
    this.bits = bits;
    this.value = value;
    this.parts = parts;
    lead =
        switch (style) {
          case TEXT, FLAG -> firstToken(text.strip());
          case CASE, OPTIONAL -> parts.length == 0 || parts[0].mayBeLeftOut() ? "" : parts[0].lead;
          default -> "";
        };
    boolean areAllOptional = parts.length > 1;
    for (Piece part : parts) {
      areAllOptional &= part.style == Style.OPTIONAL;
    }
    needsOnePart = areAllOptional;
    operand = style == Style.OPERAND ? new OperandShape(text, bits, parts) : null;
  }

  /** A word or another character; a comma may be left out. */
  private static String firstToken(String text) {
    int end = 0;
    while (end < text.length() && Line.isInWord(text.charAt(end))) {
      end++;
    }
    return text.substring(0, end > 0 || text.isEmpty() || text.charAt(0) == ',' ? end : 1);
  }

  OperandShape operand() {
    return Objects.requireNonNull(operand);
  }

  boolean mayBeLeftOut() {
    return style == Style.FLAG || style == Style.OPTIONAL;
  }
}
