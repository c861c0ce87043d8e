package dev.wavesmith.compiler.allocate;

import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.Operand;
import java.util.Arrays;

/** Gives each chain of webs the lowest physical registers that are free wherever it is live. */
final class Assignment {
  /** Every chain has registers. */
  static final int COMPLETE = -1;

  private static final int RANK_SHIFT = 60;
  private static final int TIME_SHIFT = 24;

  private final Program program;
  private final LiveRanges ranges;
  private final Webs webs;
  private final int preferredMask;
  private final IntList physical = new IntList();

  /**
   * For each physical register, a bit for each time at which it is taken; valid once it is used.
   */
  private final long[][] taken = new long[Operand.FIRST_VIRTUAL][0];

  private final boolean[] isUsed = new boolean[Operand.FIRST_VIRTUAL];
  private final boolean[] isWholeWave = new boolean[Operand.FIRST_VIRTUAL];
  private long[] order = new long[256];
  private int words;

  Assignment(Program program, LiveRanges ranges, Webs webs) {
    this.program = program;
    this.ranges = ranges;
    this.webs = webs;
    preferredMask = program.hardware.register("vcc");
  }

  int physical(int register) {
    return physical.get(webs.webOf(register));
  }

  /**
   * How many registers from {@code first} on reach to the last used one below {@code first +
   * limit}.
   */
  int usedCount(int first, int limit) {
    int count = limit;
    while (count > 0 && !isUsed[first + count - 1]) {
      count--;
    }
    return count;
  }

  /** Returns COMPLETE, or the file that has too few registers. */
  int assign(int vgprLimit) {
    physical.fill(program.registerCount(), -1);
    Arrays.fill(isUsed, false);
    Arrays.fill(isWholeWave, false);
    words = 2 * program.code().size() / Long.SIZE + 1;
    int count = orderChains();
    for (int i = 0; i < count; i++) {
      int chain = (int) order[i] & Operand.MAX_INDEX;
      int start =
          program.fixedAt(chain) >= 0 ? program.fixedAt(chain) : findRegisters(chain, vgprLimit);
      if (start < 0) {
        return program.file(chain) == Program.SCALAR ? Program.SCALAR : Program.VECTOR;
      }
      take(chain, start);
    }
    return COMPLETE;
  }

  /** Fixed chains go first, then whole-wave ones, then long ones; each kind in order of time. */
  private int orderChains() {
    int count = 0;
    for (int chain = Operand.FIRST_VIRTUAL; chain < program.registerCount(); chain++) {
      int earliest = Integer.MAX_VALUE;
      for (int web = webs.startsChain(chain) ? chain : Webs.NONE;
          web != Webs.NONE;
          web = webs.right(web)) {
        for (int segment = ranges.first(web);
            segment != LiveRanges.END;
            segment = ranges.next(segment)) {
          earliest = Math.min(earliest, ranges.start(segment));
        }
      }
      if (earliest != Integer.MAX_VALUE) {
        long rank =
            program.fixedAt(chain) >= 0
                ? 0
                : program.file(chain) == Program.WHOLE_WAVE
                    ? 1
                    : webs.right(chain) != Webs.NONE ? 2 : 3;
        if (count == order.length) {
          order = Arrays.copyOf(order, 2 * count);
        }
        order[count++] = rank << RANK_SHIFT | (long) earliest << TIME_SHIFT | chain;
      }
    }
    Arrays.sort(order, 0, count);
    return count;
  }

  private int findRegisters(int chain, int vgprLimit) {
    int file = program.file(chain);
    int length = webs.length(chain);
    // The short encodings take their lane mask there.
    if (file == Program.SCALAR
        && webs.holdsMask(chain)
        && length == program.maskDwords
        && isFree(chain, preferredMask)) {
      return preferredMask;
    }
    int first = file == Program.SCALAR ? 0 : Operand.FIRST_VGPR;
    int last =
        first + (file == Program.SCALAR ? program.parameters.sgprCount() : vgprLimit) - length;
    int aligned = webs.allowedStarts(chain, 0);
    for (int start = first; start <= last; start++) {
      if ((aligned >>> start & 1) != 0 && isFree(chain, start)) {
        return start;
      }
    }
    return -1;
  }

  private boolean isFree(int chain, int start) {
    boolean wantsWholeWave = program.file(chain) == Program.WHOLE_WAVE;
    for (int web = chain, register = start; web != Webs.NONE; web = webs.right(web), register++) {
      if (isUsed[register]) {
        if (isWholeWave[register] != wantsWholeWave) {
          return false;
        }
        for (int segment = ranges.first(web);
            segment != LiveRanges.END;
            segment = ranges.next(segment)) {
          if (isTaken(taken[register], ranges.start(segment), ranges.end(segment) - 1)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private static boolean isTaken(long[] times, int from, int through) {
    long mask = -1L << from;
    for (int word = from >> 6; word < through >> 6; word++, mask = -1L) {
      if ((times[word] & mask) != 0) {
        return true;
      }
    }
    return (times[through >> 6] & mask & -1L >>> ~through) != 0;
  }

  private void take(int chain, int start) {
    for (int web = chain, register = start; web != Webs.NONE; web = webs.right(web), register++) {
      physical.set(web, register);
      if (!isUsed[register]) {
        isUsed[register] = true;
        isWholeWave[register] = program.file(chain) == Program.WHOLE_WAVE;
        if (taken[register].length < words) {
          taken[register] = new long[2 * words];
        }
        Arrays.fill(taken[register], 0, words, 0);
      }
      for (int segment = ranges.first(web);
          segment != LiveRanges.END;
          segment = ranges.next(segment)) {
        int through = ranges.end(segment) - 1;
        long mask = -1L << ranges.start(segment);
        for (int word = ranges.start(segment) >> 6; word < through >> 6; word++, mask = -1L) {
          taken[register][word] |= mask;
        }
        taken[register][through >> 6] |= mask & -1L >>> ~through;
      }
    }
  }
}
