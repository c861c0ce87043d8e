package dev.wavesmith.dsl.model;

import java.util.Locale;

/** The closed list of operations that meanings are made of. */
public enum Primitive {
  /** {@link Term#value()} holds the bits. */
  CONSTANT,
  /** Any value: a rule may choose it, and nothing may count on it. */
  UNDEFINED,
  /** The operand {@link Term#name()}; of one above 64 bits, its dword {@link Term#value()}. */
  INPUT,
  /** What the compiler knows, by {@link Term#name()}, about its argument if it has one. */
  QUERY,
  /** The dwords of a value above 64 bits, lowest first. */
  DWORDS,

  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  REMAINDER,
  AND,
  OR,
  XOR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  EQUAL,
  LESS,
  /** Condition, value if true, value if false. */
  SELECT,
  /** Zero-extends or truncates. */
  RESIZE,
  SIGN_EXTEND,
  SIGNED_SHIFT("Tn>T"),
  SIGNED_LESS("TT>b"),
  COUNT_ONES("T>n"),
  LEADING_ZEROS("T>n"),
  REVERSE_BITS("T>T"),

  // Denormals are kept. Without a rounding operand, results round to nearest even.
  IEEE_ADD("FF>F"),
  IEEE_MUL("FF>F"),
  IEEE_FMA("FFF>F"),
  IEEE_DIV("FF>F"),
  IEEE_SCALE("Fn>F"),
  IEEE_ROUND("Fn>F"),
  IEEE_LESS("FF>b"),
  IEEE_EQUAL("FF>b"),
  IEEE_CONVERT("Fn>W"),
  IEEE_FROM_SIGNED("T>W"),
  IEEE_FROM_UNSIGNED("T>W"),
  /** Rounds toward zero and saturates; a NaN gives 0. */
  IEEE_TO_SIGNED("F>W"),
  IEEE_TO_UNSIGNED("F>W"),

  // Within one unit in the last place; sine and cosine count turns.
  APPROXIMATE_RECIPROCAL("F>F"),
  APPROXIMATE_ROOT("F>F"),
  APPROXIMATE_INVERSE_ROOT("F>F"),
  APPROXIMATE_EXP2("F>F"),
  APPROXIMATE_LOG2("F>F"),
  APPROXIMATE_SINE("F>F"),
  APPROXIMATE_COSINE("F>F"),

  LANE_ID,
  /** The active lanes. */
  EXEC,
  /** The address of the next instruction. */
  NEXT_PC,
  /** An INPUT as another lane has it, and that lane, which wraps at the wave size. */
  LANE,
  /** The lane and total VARIABLEs, the first total, and the next total. */
  FOLD,
  VARIABLE,
  /**
   * At most a dword. Space, address, whether to load at all, and the bytes of the whole access if
   * this is its first piece, or else 0. Loads see memory from before any effect.
   */
  LOAD,
  /**
   * The function {@link Term#name()} of the texture unit, whose operands are dwords. Of a result
   * above 64 bits, {@link Term#value()} says which 64 these are.
   */
  TEXELS;

  private final String shape;

  Primitive() {
    this("");
  }

  Primitive(String shape) {
    this.shape = shape;
  }

  /**
   * For a primitive that is called by name, its operands and result: T is any width, F a float's, n
   * 32 bits, b one bit, and W the width given in the call. Otherwise empty.
   */
  public String shape() {
    return shape;
  }

  public String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }
}
