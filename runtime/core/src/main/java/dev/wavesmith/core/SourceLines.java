package dev.wavesmith.core;

/**
 * The source line of each instruction of a list, as a number that the reader gave it. It stays
 * empty unless a compile is explained. A pass appends what stands for one instruction of its input,
 * and then gives all that is new that instruction's line.
 */
public final class SourceLines {
  /** The line of an instruction that has none. */
  public static final int NONE = 0;

  private final IntList lines = new IntList();

  public int of(int instruction) {
    return instruction < lines.size() ? lines.get(instruction) : NONE;
  }

  /** Gives a line to those of the first {@code count} instructions that have not been given one. */
  public void extend(int count, int line) {
    while (lines.size() < count) {
      lines.add(line);
    }
  }

  /** The same with the line of an instruction of the input, if the input keeps lines. */
  public void extend(int count, SourceLines input, int instruction) {
    if (!input.lines.isEmpty()) {
      extend(count, instruction < 0 ? NONE : input.of(instruction));
    }
  }

  /** Keeps the lines of the first instructions. */
  public void truncate(int kept) {
    lines.truncate(Math.min(kept, lines.size()));
  }
}
