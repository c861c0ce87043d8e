package dev.wavesmith.generator.audit.formula;

import static dev.wavesmith.generator.audit.formula.SmtBits.call;
import static dev.wavesmith.generator.audit.formula.SmtBits.number;
import static dev.wavesmith.generator.audit.formula.SmtBits.resize;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;

/** Spells in SMT-LIB the formats of floats, and the operations that its theory lacks. */
final class SmtFloats {
  /** Scaling by more than this overflows or underflows any float, and fits the exponent below. */
  private static final int FARTHEST_SCALE = 2200;

  private static final int SCALE_EXPONENT_BITS = 14;

  private SmtFloats() {}

  /** The exact product with a power of two, in a format with a longer exponent. */
  static String scaled(String value, int from, String exponent) {
    String most = number(Integer.SIZE, FARTHEST_SCALE);
    String least = number(Integer.SIZE, -FARTHEST_SCALE);
    String clamped =
        call(
            "ite",
            call("bvslt", most, exponent),
            most,
            call("ite", call("bvslt", exponent, least), least, exponent));
    String biased =
        call(
            "bvadd",
            resize(clamped, Integer.SIZE, SCALE_EXPONENT_BITS, false),
            number(SCALE_EXPONENT_BITS, Bits.ones(SCALE_EXPONENT_BITS - 1)));
    int precision = precision(from);
    String wide = call("(_ to_fp " + SCALE_EXPONENT_BITS + " " + precision + ")", "RNE", value);
    return call("fp.mul RNE", wide, call("fp #b0", biased, number(precision - 1, 0)));
  }

  static String toInteger(String value, int from, int width, boolean isSigned) {
    int digits = isSigned ? width - 1 : width;
    double limit = Math.scalb(1.0, digits);
    String inRange = call("(_ fp.to_" + (isSigned ? "sbv " : "ubv ") + width + ")", "RTZ", value);
    String above =
        call(
            "ite",
            call("fp.geq", value, constant(from, limit)),
            number(width, Bits.ones(digits)),
            inRange);
    String below =
        call(
            "ite",
            call("fp.leq", value, constant(from, isSigned ? -limit : 0)),
            number(width, ~Bits.ones(digits)),
            above);
    return call("ite", call("fp.isNaN", value), number(width, 0), below);
  }

  private static String constant(int width, double value) {
    return call(toFloat(width), number(width, Floats.nearest(width, value)));
  }

  private static int precision(int width) {
    return width == 16 ? 11 : width == 32 ? 24 : 53;
  }

  static String format(int width) {
    return (width - precision(width)) + " " + precision(width);
  }

  static String toFloat(int width) {
    return "(_ to_fp " + format(width) + ")";
  }
}
