package dev.wavesmith.compiler.opt;

import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.Folder;
import dev.wavesmith.generated.nir.NirBuilder;
import dev.wavesmith.generated.nir.Ops;
import java.util.Arrays;

/**
 * Unrolls loops that leave after a known number of rounds, which it finds by running their test.
 */
final class Unroller extends Rebuilder {
  private static final int MAX_ROUNDS = 33;
  private static final int MAX_REQUESTED_ROUNDS = 4097;

  // The most instructions that a loop may unroll to.
  private static final int BUDGET = 256;
  private static final int BUDGET_WITH_LOADS = 512;
  private static final int BUDGET_WITH_ARRAYS = 4096;

  /** No loop is unrolled past this size of the shader, even on request. */
  private static final int SHADER_BUDGET = 400_000;

  /** The most instructions that the test of a counted loop may depend on. */
  private static final int MAX_SLICE = 64;

  // What a loop may hold.
  private static final int INNER_LOOP = 1;
  private static final int LOAD = 2;
  private static final int BARRIER = 4;
  private static final int ARRAY_ACCESS = 8;

  // By loop.
  private final IntList sizes = new IntList();
  private final IntList contents = new IntList();

  private final IntList slice = new IntList();
  private final long[] bits = new long[MAX_SLICE + 1];
  private final long[] nextBits = new long[MAX_SLICE + 1];
  private final long[] operandBits = new long[MAX_SLICE];

  Unroller(NirBuilder builder) {
    super(builder);
  }

  @Override
  void prepare() {
    sizes.fill(source.size(), 0);
    contents.fill(source.size(), 0);
    for (int at = source.size() - 1; at > -1; at--) {
      if (source.op(at) == Nir.LOOP) {
        survey(at);
      }
    }
  }

  /** Its inner loops have been surveyed. */
  private void survey(int loop) {
    int size = 1;
    int found = 0;
    for (int at = loop + 1, end = source.link(loop); at < end; at++) {
      if (source.op(at) == Nir.LOOP) {
        size += sizes.get(at) + 1;
        found |= contents.get(at) | INNER_LOOP;
        at = source.link(at);
      } else {
        size += source.op(at) > Nir.PHI && live.isLive(at) ? 1 : 0;
        found |= source.width(at) != 0 && source.has(at, OpTable.READS | OpTable.COSTLY) ? LOAD : 0;
        found |= source.op(at) == Ops.WORKGROUP_BARRIER ? BARRIER : 0;
        found |= VariablePromoter.isVariableAccess(source, at) ? ARRAY_ACCESS : 0;
      }
    }
    sizes.set(loop, size);
    contents.set(loop, found);
  }

  @Override
  int rounds(int loop) {
    Nir.Unroll request = source.unroll(loop);
    int size = sizes.get(loop);
    boolean indexesArrays = (contents.get(loop) & ARRAY_ACCESS) != 0;
    boolean hasBarrier = (contents.get(loop) & BARRIER) != 0;
    boolean hasLoop = (contents.get(loop) & INNER_LOOP) != 0;
    boolean loads = (contents.get(loop) & LOAD) != 0;
    // No work moves across a barrier, and beside its cost that of the loop is small.
    boolean isWanted = request == Nir.Unroll.ALWAYS && (!hasBarrier || indexesArrays);
    int budget = isWanted ? SHADER_BUDGET : indexesArrays ? BUDGET_WITH_ARRAYS : BUDGET;
    // The loads of all rounds can then be under way at once.
    budget = loads && !hasLoop && !hasBarrier ? Math.max(budget, BUDGET_WITH_LOADS) : budget;
    int affordable = Math.min(budget, SHADER_BUDGET - builder.nir().size()) / size;
    // The last round usually holds only the test, and a single one is no loop at all.
    int limit = Math.min(isWanted ? MAX_REQUESTED_ROUNDS : MAX_ROUNDS, Math.max(2, affordable + 1));
    return request == Nir.Unroll.NEVER ? 0 : fewestRounds(loop, limit);
  }

  /** Tries each test that every round reaches, unless it has left the loop before. */
  private int fewestRounds(int loop, int limit) {
    int fewest = 0;
    int outermostBlock = Nir.NONE;
    for (int at = loop + 1, end = source.link(loop); at < end; at++) {
      int op = source.op(at);
      if (op == Nir.BLOCK && outermostBlock == Nir.NONE) {
        outermostBlock = at;
      } else if (op == Nir.END && source.link(at) == outermostBlock) {
        outermostBlock = Nir.NONE;
      } else if (op == Nir.IF && onlyLeaves(at, loop)) {
        int rounds = countRounds(loop, source.operand(at, 0), fewest == 0 ? limit : fewest);
        fewest = rounds == 0 ? fewest : rounds;
        at = source.end(at);
      } else if (op == Nir.IF || op == Nir.LOOP || op == Nir.EXIT) {
        // It may skip the rest of the blocks around it.
        at =
            outermostBlock != Nir.NONE
                ? source.link(outermostBlock) - 1
                : op == Nir.EXIT ? end : source.end(at);
      }
    }
    return fewest;
  }

  /** Whether an if has straight code that leaves the loop, and nothing else. */
  private boolean onlyLeaves(int branch, int loop) {
    int at = branch + 1;
    while (source.op(at) < Nir.IF || source.op(at) > Nir.EXIT) {
      at++;
    }
    return source.op(at) == Nir.EXIT
        && source.link(at) <= loop
        && source.skipFillers(source.link(branch) + 1) == source.end(branch);
  }

  /** The round in which the condition first holds; 0 if that is not known, or past the limit. */
  private int countRounds(int loop, int condition, int limit) {
    if (!collectSlice(loop, condition)) {
      return 0;
    }
    for (int round = 1; round <= limit; round++) {
      for (int i = 0; i < slice.size(); i++) {
        int value = slice.get(i);
        if (value > loop && source.op(value) > Nir.PHI) {
          for (int operand = 0; operand < source.operandCount(value); operand++) {
            operandBits[operand] = bits[indexOf(source.operand(value, operand))];
          }
          bits[i] = Folder.fold(source.op(value), operandBits);
        }
      }
      if (bits[indexOf(condition)] != 0) {
        return round;
      }
      for (int i = 0; i < slice.size(); i++) {
        int value = slice.get(i);
        nextBits[i] =
            value > loop && source.op(value) == Nir.PHI
                ? bits[indexOf(source.operand(value, 1))]
                : bits[i];
      }
      System.arraycopy(nextBits, 0, bits, 0, slice.size());
    }
    return 0;
  }

  /**
   * Lists, in order, all that the condition depends on; false unless it all starts from constants.
   */
  private boolean collectSlice(int loop, int condition) {
    int lastPhi = loop;
    for (int phi = source.nextPhi(loop); phi != Nir.NONE; phi = source.nextPhi(phi)) {
      lastPhi = phi;
    }
    slice.clear();
    slice.add(condition);
    for (int i = 0; i < slice.size(); i++) {
      int value = slice.get(i);
      if (value > loop && !source.isConstant(value)) {
        boolean isLoopPhi = value <= lastPhi && source.op(value) == Nir.PHI;
        if (!isLoopPhi && !source.has(value, OpTable.FOLDABLE)) {
          return false;
        }
        for (int operand = isLoopPhi ? 1 : 0; operand < source.operandCount(value); operand++) {
          if (!addToSlice(source.operand(value, operand))) {
            return false;
          }
        }
      }
    }
    Arrays.sort(slice.array(), 0, slice.size());
    for (int i = 0; i < slice.size(); i++) {
      int value = slice.get(i);
      if (value < loop || source.op(value) <= Nir.PHI) {
        int first = value > loop && source.op(value) == Nir.PHI ? mapOperand(value, 0) : map(value);
        if (!builder.nir().isConstant(first)) {
          return false;
        }
        bits[i] = builder.nir().bits(first);
      }
    }
    return true;
  }

  private boolean addToSlice(int value) {
    for (int i = 0; i < slice.size(); i++) {
      if (slice.get(i) == value) {
        return true;
      }
    }
    return slice.add(value) < MAX_SLICE;
  }

  private int indexOf(int value) {
    return Arrays.binarySearch(slice.array(), 0, slice.size(), value);
  }
}
