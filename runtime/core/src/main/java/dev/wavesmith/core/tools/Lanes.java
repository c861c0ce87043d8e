package dev.wavesmith.core.tools;

/**
 * What a generated body works on: the operands of one instruction or operation in each lane of a
 * wave, and the state that its meaning can reach.
 *
 * <p>A row holds a value for each lane, with its unused high bits zero. An operand of up to 64 bits
 * takes one row, and a wider one a row for each dword; the operands' rows follow each other.
 */
public abstract class Lanes {
  /** The most rows that the inputs, or the results, of one body take. */
  public static final int MAX_ROWS = 32;

  public final long[][] in = new long[MAX_ROWS][];
  public final long[][] out = new long[MAX_ROWS][];

  /** The lanes for which the body runs, lowest first. It leaves the others' results alone. */
  public long running;

  /** The active lanes, as the meaning sees them. */
  public long exec;

  public long nextPc;

  public static int rows(int width) {
    return width <= Long.SIZE ? 1 : width / Integer.SIZE;
  }

  /**
   * Reads 1, 2 or 4 bytes.
   *
   * @param accessBytes the size of the whole access if this is its first piece, and otherwise 0
   */
  public abstract long load(int lane, int space, long address, int bytes, int accessBytes);

  /** Writes a piece of an access, which is described as for {@link #load}. */
  public abstract void store(
      int lane, int space, long address, int bytes, int accessBytes, long value);

  /** A function of the texture unit, by its name: the low 64 bits of its result, or the next. */
  public long texels(String function, int part, long... dwords) {
    throw new IllegalStateException("there is no texture unit here");
  }

  public void jump(long address) {
    throw onlyInstructions();
  }

  public void halt() {
    throw onlyInstructions();
  }

  public void synchronize() {
    throw onlyInstructions();
  }

  private static IllegalStateException onlyInstructions() {
    return new IllegalStateException("only a machine instruction can control its wave");
  }
}
