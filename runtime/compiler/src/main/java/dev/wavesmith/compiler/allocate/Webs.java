package dev.wavesmith.compiler.allocate;

import dev.wavesmith.compiler.machine.InstructionList;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.generated.machine.InstructionClass;

/**
 * Joins the virtual registers that copies connect into webs, each of which gets one physical
 * register. Webs that must be neighbours form a chain. A web is named by one of its registers,
 * which holds the live ranges of all.
 */
final class Webs {
  static final int NONE = -1;

  /** Joining may make a chain this long, or as long as one of the two was. */
  private static final int MAX_GROWN_CHAIN = 8;

  private final Program program;
  private final LiveRanges ranges;
  private final IntList parents = new IntList();
  private final IntList lefts = new IntList();
  private final IntList rights = new IntList();
  private final IntList alignments = new IntList();
  private final IntList holdsMask = new IntList();

  Webs(Program program, LiveRanges ranges) {
    this.program = program;
    this.ranges = ranges;
  }

  int webOf(int register) {
    int[] parent = parents.array();
    int web = register;
    while (parent[web] != web) {
      parent[web] = parent[parent[web]];
      web = parent[web];
    }
    return web;
  }

  boolean startsChain(int register) {
    return parents.get(register) == register && lefts.get(register) == NONE;
  }

  int right(int web) {
    return rights.get(web);
  }

  /** Whether a vector instruction takes or gives the web as a lane mask. */
  boolean holdsMask(int web) {
    return holdsMask.get(web) != 0;
  }

  void build() {
    int count = program.registerCount();
    parents.fill(count, 0);
    lefts.fill(count, NONE);
    rights.fill(count, NONE);
    alignments.fill(count, 1);
    holdsMask.fill(count, 0);
    chainVariables();
    InstructionList code = program.code();
    noteDemands(code);
    joinCopies(code);
    joinAccumulators(code);
  }

  private void chainVariables() {
    for (int register = Operand.FIRST_VIRTUAL; register < program.registerCount(); register++) {
      parents.set(register, register);
      if (Operand.index(program.variable(register)) != register) {
        lefts.set(register, register - 1);
        rights.set(register - 1, register);
      }
    }
  }

  private void noteDemands(InstructionList code) {
    for (int at = 0; at < code.size(); at++) {
      for (int i = code.opcode(at) >= 0 ? code.operandCount(at) - 1 : -1; i > -1; i--) {
        int operand = code.operand(at, i);
        int register = Operand.index(operand);
        if (Operand.isVirtual(operand) && Operand.dwords(operand) > 1) {
          alignments.set(
              register,
              Math.max(
                  alignments.get(register),
                  program.alignment(program.file(register), Operand.dwords(operand))));
        }
        if (Operand.isVirtual(operand) && code.info(at).has(i, InstructionInfo.MASK)) {
          holdsMask.set(register, 1);
        }
      }
    }
  }

  private void joinCopies(InstructionList code) {
    for (int at = 0; at < code.size(); at++) {
      if (code.opcode(at) == InstructionList.COPY && Operand.isVirtual(code.operand(at, 1))) {
        tryToJoin(Operand.index(code.operand(at, 0)), Operand.index(code.operand(at, 1)));
      }
    }
  }

  /**
   * A sum that stays in one register has shorter encodings, and leaves no gaps among the others.
   */
  private void joinAccumulators(InstructionList code) {
    for (int at = 0; at < code.size(); at++) {
      int last = code.operandCount(at) - 1;
      if (code.opcode(at) >= 0
          && last > 0
          && code.info(at).isIn(InstructionClass.ACCUMULATES)
          && Operand.isVirtual(code.operand(at, last))) {
        int sum = webOf(Operand.index(code.operand(at, 0)));
        int addend = webOf(Operand.index(code.operand(at, last)));
        if (isAlone(sum) || isAlone(addend)) {
          tryToJoin(sum, addend);
        }
      }
    }
  }

  private boolean isAlone(int web) {
    return lefts.get(web) == NONE && rights.get(web) == NONE;
  }

  private void tryToJoin(int first, int second) {
    int a = webOf(first);
    int b = webOf(second);
    if (a == b
        || program.file(a) != program.file(b)
        || program.fixedAt(a) >= 0
        || program.fixedAt(b) >= 0) {
      return;
    }
    while (lefts.get(a) != NONE && lefts.get(b) != NONE) {
      a = lefts.get(a);
      b = lefts.get(b);
    }
    // From here on, b starts its chain, and lies over that of a.
    if (lefts.get(b) != NONE) {
      int swapped = a;
      a = b;
      b = swapped;
    }
    if (canOverlay(a, b)) {
      overlay(a, b);
    }
  }

  private boolean canOverlay(int a, int b) {
    int offset = 0;
    int chainStart = a;
    for (; lefts.get(chainStart) != NONE; offset++) {
      chainStart = lefts.get(chainStart);
    }
    int length = length(chainStart);
    if (chainStart == b
        || offset + length(b) > Math.max(MAX_GROWN_CHAIN, Math.max(length, length(b)))
        || (allowedStarts(chainStart, 0) & allowedStarts(b, offset)) == 0) {
      return false;
    }
    for (int x = a, y = b; x != NONE && y != NONE; x = rights.get(x), y = rights.get(y)) {
      if (ranges.interfere(x, y)) {
        return false;
      }
    }
    return true;
  }

  int length(int chain) {
    int length = 0;
    for (int web = chain; web != NONE; web = rights.get(web)) {
      length++;
    }
    return length;
  }

  /**
   * A bit for each start, modulo 32, at which a chain that lies at an offset from it is aligned.
   */
  int allowedStarts(int chain, int offset) {
    int allowed = -1;
    for (int web = chain, at = offset; web != NONE; web = rights.get(web), at++) {
      int alignment = alignments.get(web);
      if (alignment > 1) {
        allowed &= Integer.rotateRight(Integer.divideUnsigned(-1, (1 << alignment) - 1), at);
      }
    }
    return allowed;
  }

  private void overlay(int a, int b) {
    for (int x = a, y = b; y != NONE; x = rights.get(x), y = rights.get(y)) {
      ranges.merge(x, y);
      parents.set(y, x);
      alignments.set(x, Math.max(alignments.get(x), alignments.get(y)));
      holdsMask.set(x, holdsMask.get(x) | holdsMask.get(y));
      if (rights.get(x) == NONE && rights.get(y) != NONE) {
        rights.set(x, rights.get(y));
        lefts.set(rights.get(y), x);
        return;
      }
    }
  }
}
