package dev.wavesmith.core.llvm;

/** How LLVM spells the types of NIR's widths. */
public final class LlvmTypes {
  private LlvmTypes() {}

  /** An integer up to 64 bits, and a vector of dwords above. */
  public static String ofBits(int width) {
    return width > Long.SIZE ? ofDwords(width) : "i" + width;
  }

  /** An integer up to 32 bits, and a vector of dwords above. */
  public static String ofDwords(int width) {
    return width > Integer.SIZE ? "<" + width / Integer.SIZE + " x i32>" : "i" + width;
  }

  public static String of(int width, boolean isFloat) {
    if (!isFloat) {
      return ofBits(width);
    }
    return width == Short.SIZE ? "half" : width == Integer.SIZE ? "float" : "double";
  }
}
