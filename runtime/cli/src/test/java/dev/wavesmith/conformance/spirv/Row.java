package dev.wavesmith.conformance.spirv;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.meaning.Floats;
import java.util.SplittableRandom;

/** The operands of one invocation, for which the specification defines the result. */
final class Row {
  /** These keep infinities, NaNs and the sign of zero when asked to. */
  static final String KEEPS_SPECIAL_VALUES =
      "OpF(Negate|Add|Sub|Mul|Convert|Ord.*|Unord.*)|OpIs(Nan|Inf)|OpQuantizeToF16";

  private static final double[] ORDINARY = {0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 3.5};
  private static final double[] SPECIAL = {0, 65504, 65520, Double.POSITIVE_INFINITY, Double.NaN};

  final long[] words;
  private final Form form;

  Row(Form form, SplittableRandom random) {
    this.form = form;
    words = new long[form.operands().size()];
    do {
      for (int i = 0; i < form.operands().size(); i++) {
        boolean repeats =
            i > 0
                && form.operands().get(i).equals(form.operands().get(0))
                && random.nextInt(8) == 0;
        words[i] = repeats ? words[0] : draw(form.operands().get(i), random);
      }
    } while (!isDefined());
  }

  private long draw(Shape type, SplittableRandom random) {
    int width = type.width();
    if (type.letter() == 'f') {
      return Floats.nearest(width, (random.nextBoolean() ? 1 : -1) * size(random));
    }
    return Draw.ANY.next(type, random);
  }

  private double size(SplittableRandom random) {
    if (form.name().matches(KEEPS_SPECIAL_VALUES) && random.nextInt(4) == 0) {
      return SPECIAL[random.nextInt(SPECIAL.length)];
    }
    double size =
        random.nextBoolean()
            ? ORDINARY[random.nextInt(ORDINARY.length)]
            : Math.pow(2, random.nextDouble(-3, 3));
    return form.name().startsWith("OpConvertF")
        ? Math.scalb(size, random.nextInt(64) / 2 * 2)
        : size;
  }

  private double real(int index) {
    return Floats.value(form.operands().get(index).width(), words[index]);
  }

  private long signed(int index) {
    return Bits.signExtend(words[index], form.operands().get(index).width());
  }

  private boolean isField(int offset) {
    return words[offset] + words[offset + 1] <= Integer.SIZE;
  }

  private boolean isDefined() {
    int width = form.operands().get(0).width();
    double range = Math.scalb(1.0, form.results().get(0).width());
    return switch (form.name()) {
      case "OpUDiv", "OpUMod" -> words[1] != 0;
      case "OpSDiv", "OpSRem", "OpSMod" ->
          words[1] != 0 && (signed(1) != -1 || words[0] != 1L << (width - 1));
      case "OpShiftRightLogical", "OpShiftRightArithmetic", "OpShiftLeftLogical" ->
          Long.compareUnsigned(words[1], width) < 0;
      case "OpBitFieldInsert" -> isField(2);
      case "OpBitFieldSExtract", "OpBitFieldUExtract" -> isField(1);
      case "OpConvertFToU" -> real(0) >= 0 && real(0) < range;
      case "OpConvertFToS" -> Math.abs(real(0)) < range / 2;
      // A quotient may be off by a little, which must not carry it past a whole number.
      case "OpFRem", "OpFMod" -> Math.abs(Math.IEEEremainder(real(0) / real(1), 1)) > 0.125;
      case "Round" -> Math.abs(real(0) % 1) != 0.5;
      case "Sin", "Cos" -> Math.abs(real(0)) <= Math.PI;
      case "Tan", "Asin", "Acos", "Atanh" -> Math.abs(real(0)) < 0.95;
      case "Acosh" -> real(0) >= 1;
      case "Log", "Log2", "Sqrt", "InverseSqrt" -> real(0) > 0;
      case "Pow" -> real(0) > 0 && Math.abs(real(1)) < 4;
      case "FClamp", "NClamp" -> real(1) <= real(2);
      case "UClamp" -> Long.compareUnsigned(words[1], words[2]) <= 0;
      case "SClamp" -> signed(1) <= signed(2);
      case "SmoothStep" -> real(0) + 0.125 < real(1);
      case "Ldexp" -> Math.abs(signed(1)) <= 8;
      default -> true;
    };
  }
}
