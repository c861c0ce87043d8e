package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.Assumption;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.FPFastMathMode;

/** Tells the builder what rules may not assume about the float operations of an instruction. */
final class FloatControls extends ReaderPart {
  private static final int NO_NAN = 1 << Assumption.NO_NAN;
  private static final int NO_SIGNED_ZERO = 1 << Assumption.NO_SIGNED_ZERO;
  static final int CONTRACTION = 1 << Assumption.CONTRACTION;
  static final int SPECIAL_VALUES = NO_NAN | NO_SIGNED_ZERO;
  static final int EVERYTHING = SPECIAL_VALUES | CONTRACTION;

  /**
   * What holds where an instruction does not say otherwise.
   *
   * @param fastMathWidths the widths that have an FPFastMathDefault, a bit each; once one has, the
   *     others allow nothing
   */
  record Defaults(int forbidden, int fastMathWidths) {
    static final Defaults NONE = new Defaults(0, 0);
  }

  private final Defaults defaults;

  FloatControls(Context context, Defaults defaults) {
    super(context);
    this.defaults = defaults;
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
    // Rounding toward zero works out the errors of operations, which no rule may change.
    boolean exact =
        floatModes.roundsAnyTowardZero()
            || decorations.has(in.resultId(), Decoration.NoContraction);
    b.forbid(
        (fastMath == Decorations.NONE ? byDefault() : forbiddenBy(fastMath))
            | (exact ? EVERYTHING : 0)
            | (aboutNan ? NO_NAN : 0));
  }

  private int byDefault() {
    int widths = defaults.fastMathWidths();
    return widths == 0 || (types.result().letter == 'f' && (types.result().width & widths) != 0)
        ? defaults.forbidden()
        : EVERYTHING;
  }
}
