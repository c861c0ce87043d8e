package dev.wavesmith.core.assembly;

/** How a piece of an instruction's text is written. */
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
