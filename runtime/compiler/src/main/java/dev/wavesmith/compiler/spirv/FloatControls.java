package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.Assumption;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.FPFastMathMode;

/** Tells the builder what rules may not assume about the float operations of an instruction. */
final class FloatControls extends ReaderPart {
  private static final int NO_NAN = 1 << Assumption.NO_NAN;
  private static final int NO_SIGNED_ZERO = 1 << Assumption.NO_SIGNED_ZERO;
  private static final int CONTRACTION = 1 << Assumption.CONTRACTION;
  static final int SPECIAL_VALUES = NO_NAN | NO_SIGNED_ZERO;

  private final int byDefault;

  /** Takes what is forbidden where an instruction does not say otherwise. */
  FloatControls(Context context, int byDefault) {
    super(context);
    this.byDefault = byDefault;
  }

  /** What a mask of {@link FPFastMathMode} does not allow. */
  static int forbiddenBy(int fastMath) {
    return unless(fastMath, FPFastMathMode.NotNaN | FPFastMathMode.NotInf, NO_NAN)
        | unless(fastMath, FPFastMathMode.NSZ, NO_SIGNED_ZERO)
        | unless(fastMath, FPFastMathMode.AllowContract | FPFastMathMode.AllowReassoc, CONTRACTION);
  }

  private static int unless(int fastMath, int needed, int assumption) {
    return (fastMath & needed) == needed ? 0 : assumption;
  }

  /** {@code aboutNan} is for an instruction that is chosen for what it does with a NaN. */
  void apply(boolean aboutNan) {
    int fastMath = decorations.find(in.resultId(), Decoration.FPFastMathMode);
    boolean exact = decorations.has(in.resultId(), Decoration.NoContraction);
    b.forbid(
        (fastMath == Decorations.NONE ? byDefault : forbiddenBy(fastMath))
            | (exact ? SPECIAL_VALUES | CONTRACTION : 0)
            | (aboutNan ? NO_NAN : 0));
  }
}
