package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.Assumption;
import dev.wavesmith.generated.spirv.Decoration;

/** Tells the builder what rules may not assume about the float operations of an instruction. */
final class FloatControls extends ReaderPart {
  private static final int NO_NAN = 1 << Assumption.NO_NAN;
  private static final int SPECIAL_VALUES = NO_NAN | 1 << Assumption.NO_SIGNED_ZERO;
  private static final int EXACT = SPECIAL_VALUES | 1 << Assumption.CONTRACTION;

  private final int always;

  FloatControls(Context context, boolean preservesSpecialFloats) {
    super(context);
    always = preservesSpecialFloats ? SPECIAL_VALUES : 0;
  }

  /** {@code aboutNan} is for an instruction that is chosen for what it does with a NaN. */
  void apply(boolean aboutNan) {
    boolean exact = decorations.has(in.resultId(), Decoration.NoContraction);
    b.forbid(always | (exact ? EXACT : 0) | (aboutNan ? NO_NAN : 0));
  }
}
