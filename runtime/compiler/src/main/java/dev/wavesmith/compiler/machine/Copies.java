package dev.wavesmith.compiler.machine;

import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.meaning.Bits;
import java.util.Arrays;

/** Emits copies between registers, and takes runs of them apart and puts them together. */
final class Copies {
  private static final int REMEMBERED_COPIES = 16;

  private final Program program;
  private final int[] pair = new int[2];

  // Recent copies of a constant or a register into another file, which the next users can share.
  private final long[] copyKeys = new long[REMEMBERED_COPIES];
  private final int[] copies = new int[REMEMBERED_COPIES];
  private int copyCount;
  private int lastTuple;
  private int[] lastParts = {};

  /** For each register that a tuple has filled, what it was filled with. */
  private int[] tupleSources = new int[2 * Operand.FIRST_VIRTUAL];

  Copies(Program program) {
    this.program = program;
  }

  /** Call it before the program is cleared. */
  void reset() {
    Arrays.fill(
        tupleSources, 0, Math.min(tupleSources.length, program.registerCount()), Operand.OFF);
  }

  /** No later instruction shares the copies so far. */
  void forget() {
    copyCount = 0;
    lastTuple = Operand.OFF;
  }

  /** Only what never changes is remembered, so not exec. */
  int toFile(int file, int source, int origin) {
    int dwords = Operand.dwords(source);
    boolean isConstant = Operand.isConstant(source);
    boolean isRemembered = isConstant ? dwords == 1 : Operand.isVirtual(source);
    long key = (isConstant ? program.bits(source) : source) << 3 | (isConstant ? 4 : 0) | file;
    for (int i = 0; isRemembered && i < Math.min(copyCount, REMEMBERED_COPIES); i++) {
      if (copyKeys[i] == key) {
        return copies[i];
      }
    }
    int variable = program.newVariable(file, dwords);
    copy(variable, source, origin);
    if (isRemembered) {
      copyKeys[copyCount % REMEMBERED_COPIES] = key;
      copies[copyCount++ % REMEMBERED_COPIES] = variable;
    }
    return variable;
  }

  /** Copies to registers, a dword at a time, so that the allocator can drop each on its own. */
  void copy(int destination, int source, int origin) {
    for (int i = 0; i < Operand.dwords(destination); i++) {
      int from = part(source, i, 32);
      int index = Operand.index(from);
      // A scalar tuple that only feeds a vector one is then never built.
      boolean skipsTuple =
          Operand.isVirtual(from)
              && index < tupleSources.length
              && tupleSources[index] != Operand.OFF
              && program.isInVgprs(destination);
      pair[0] = part(destination, i, 32);
      pair[1] = skipsTuple ? tupleSources[index] : from;
      program.code().add(InstructionList.COPY, origin, pair, 0, 2);
    }
  }

  void define(int variable, int origin) {
    pair[0] = variable;
    program.code().add(InstructionList.DEFINE, origin, pair, 0, 1);
  }

  int part(int operand, int firstDword, int width) {
    int dwords = (width + 31) / 32;
    if (Operand.isRegister(operand)) {
      return Operand.register(Operand.index(operand) + firstDword, dwords);
    }
    long bits = Bits.shiftRightSigned(program.bits(operand), 32L * firstDword);
    return dwords == Operand.dwords(operand)
        ? operand
        : program.constant(dwords == 1 ? (int) bits : bits, dwords);
  }

  int tuple(int[] parts, int vectorFile, int origin) {
    int dwords = 0;
    boolean hasVgprs = false;
    boolean isInPlace = Operand.isVirtual(parts[0]);
    for (int part : parts) {
      isInPlace &=
          Operand.isVirtual(part) && Operand.index(part) == Operand.index(parts[0]) + dwords;
      hasVgprs |= program.isInVgprs(part);
      dwords += Operand.dwords(part);
    }
    if (isInPlace && isAlignedPart(Operand.index(parts[0]), dwords)) {
      return Operand.register(Operand.index(parts[0]), dwords);
    } else if (dwords == 2
        && parts.length == 2
        && Operand.isConstant(parts[0])
        && Operand.isConstant(parts[1])) {
      return program.constant(
          program.bits(parts[1]) << 32 | (program.bits(parts[0]) & 0xffffffffL), 2);
    } else if (lastTuple != Operand.OFF && Arrays.equals(parts, lastParts)) {
      return lastTuple;
    }
    int tuple = program.newVariable(hasVgprs ? vectorFile : Program.SCALAR, dwords);
    lastTuple = tuple;
    lastParts = parts;
    if (program.registerCount() > tupleSources.length) {
      tupleSources = Arrays.copyOf(tupleSources, 2 * program.registerCount());
    }
    int filled = 0;
    for (int part : parts) {
      for (int i = 0; i < Operand.dwords(part); i++, filled++) {
        copy(part(tuple, filled, 32), part(part, i, 32), origin);
        tupleSources[Operand.index(tuple) + filled] = hasVgprs ? Operand.OFF : part(part, i, 32);
      }
    }
    return tuple;
  }

  private boolean isAlignedPart(int first, int dwords) {
    int variable = program.variable(first);
    int offset = first - Operand.index(variable);
    return offset + dwords <= Operand.dwords(variable)
        && offset % program.alignment(program.file(first), dwords) == 0;
  }
}
