package dev.wavesmith.compiler.opt;

import static dev.wavesmith.compiler.opt.LoopNest.NO_LOOP;

import dev.wavesmith.compiler.machine.Occupancy;
import dev.wavesmith.compiler.machine.Program;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.Ops;
import java.util.List;

/** Chooses the values to compute before their loops, as far as there are registers to keep them. */
final class Invariants {
  /** A single operation leaves the last few registers to values that save more. */
  private static final int RESERVED_FOR_CHAINS = 6;

  private final LoopNest loops;
  private final List<LoopPressure> pressures;

  // By value.
  /** The position of the latest thing that it depends on and that cannot move. */
  private final IntList anchors = new IntList();

  private final IntList keptUntil = new IntList();

  /** The innermost loop in which a user stays, by its number. */
  private final IntList usedIn = new IntList();

  private final IntList leftLoops = new IntList();
  private final IntList nextBefore = new IntList();

  /** By loop: the first value that moves just before it. */
  private final IntList firstBefore = new IntList();

  private final int[] choices = new int[LoopPressure.REACH];

  Invariants(LoopNest loops, Occupancy occupancy) {
    this.loops = loops;
    pressures =
        List.of(
            new LoopPressure(loops, occupancy, Program.SCALAR),
            new LoopPressure(loops, occupancy, Program.VECTOR));
  }

  /** The outermost loop that a value leaves, or NO_LOOP. */
  int leftLoop(int value) {
    return leftLoops.get(value);
  }

  int firstBefore(int loop) {
    return firstBefore.get(loop);
  }

  int next(int value) {
    return nextBefore.get(value);
  }

  void choose(Nir nir, LiveValues live) {
    int[] left = leftLoops.fill(nir.size(), NO_LOOP);
    if (loops.count() == 1) {
      return;
    }
    survey(nir, live);
    for (LoopPressure pressure : pressures) {
      pressure.measure(nir, keptUntil.array());
    }
    int[] users = usedIn.fill(nir.size(), NO_LOOP);
    nextBefore.fill(nir.size(), Nir.NONE);
    firstBefore.fill(loops.count(), Nir.NONE);
    for (int value = nir.size() - 1; value > -1; value--) {
      if (loops.around(value) != NO_LOOP && live.isLive(value)) {
        if (anchors.get(value) < value && !isAbsorbed(nir, value)) {
          moveOut(nir, value);
        }
        int loop = left[value];
        if (loop != NO_LOOP) {
          nextBefore.set(value, firstBefore.get(loop));
          firstBefore.set(loop, value);
        }
        for (int i = 0; i < nir.operandCount(value); i++) {
          int operand = nir.operand(value, i);
          users[operand] =
              Math.max(users[operand], loop == NO_LOOP ? loops.around(value) : loops.parent(loop));
          if (loop != NO_LOOP && operand > loops.start(loop) && nir.op(operand) > Nir.UNDEF) {
            left[operand] = left[operand] == NO_LOOP ? loop : Math.min(left[operand], loop);
          }
        }
      }
    }
  }

  private void survey(Nir nir, LiveValues live) {
    int[] anchor = anchors.fill(nir.size(), -1);
    int[] until = keptUntil.fill(nir.size(), 0);
    boolean isWholeWave = false;
    for (int at = 0; at < nir.size(); at++) {
      if (nir.op(at) > Nir.UNDEF && live.isLive(at)) {
        isWholeWave ^= nir.op(at) == Ops.ENTER_WHOLE_WAVE || nir.op(at) == Ops.LEAVE_WHOLE_WAVE;
        anchor[at] = isWholeWave ? at : ownAnchor(nir, at);
        for (int i = 0; i < nir.operandCount(at); i++) {
          int operand = nir.operand(at, i);
          anchor[at] = Math.max(anchor[at], operand < at ? anchor[operand] : at);
          keep(nir, operand, at, until);
        }
      }
    }
  }

  /**
   * What is costly stays under its conditions, so it leaves at most the loop whose top it is at.
   */
  private int ownAnchor(Nir nir, int value) {
    if (nir.has(value, OpTable.PINNED)) {
      return value;
    } else if (nir.has(value, OpTable.COSTLY)) {
      return loops.runsEachRound(value) ? loops.start(loops.around(value)) - 1 : value;
    }
    return -1;
  }

  /** A value is kept until the end of each loop that uses it and that it comes before. */
  private void keep(Nir nir, int operand, int user, int[] until) {
    if (nir.op(operand) <= Nir.UNDEF) {
      return;
    }
    int loop = loops.around(user);
    int last = user;
    if (nir.op(user) == Nir.PHI) {
      last = Math.max(user, operand + 1);
    } else {
      for (int i = 0; i < LoopPressure.REACH && loops.start(loop) > operand; i++) {
        last = nir.link(loops.start(loop));
        loop = loops.parent(loop);
      }
    }
    // A part of a wider value has no register of its own.
    int holder = isPart(nir, operand) ? nir.operand(operand, 0) : operand;
    until[holder] = Math.max(until[holder], last);
  }

  private static boolean isPart(Nir nir, int value) {
    return nir.operandCount(value) == 2
        && nir.width(nir.operand(value, 0)) > Long.SIZE
        && !nir.has(value, OpTable.PINNED | OpTable.COSTLY);
  }

  /** Whether the value's users are likely to take it in at no cost. */
  private static boolean isAbsorbed(Nir nir, int value) {
    return nir.op(value) <= Nir.UNDEF
        || isPart(nir, value)
        || ((nir.op(value) == Ops.IADD_32 || nir.op(value) == Ops.IADD_64)
            && nir.isConstant(nir.operand(value, 1)));
  }

  /** Takes a value out of as many loops as have room for it, where a user stays in them. */
  private void moveOut(Nir nir, int value) {
    int count = 0;
    int limit = leftLoop(value) == NO_LOOP ? Integer.MAX_VALUE : leftLoop(value);
    for (int loop = loops.around(value), i = 0;
        i < choices.length && loops.start(loop) > anchors.get(value);
        loop = loops.parent(loop), i++) {
      if (loop <= limit && loop <= usedIn.get(value)) {
        choices[count++] = loop;
      }
    }
    LoopPressure pressure = pressures.get(LoopPressure.fileOf(nir, value));
    int dwords = LoopPressure.dwords(nir, value);
    while (count-- > 0) {
      int loop = choices[count];
      int reserved = endsChain(nir, value, loop) ? 0 : RESERVED_FOR_CHAINS;
      if (loop == limit || pressure.spare(loop) >= dwords + reserved) {
        pressure.add(loop, dwords);
        leftLoops.set(value, loop);
        return;
      }
    }
  }

  private boolean endsChain(Nir nir, int value, int loop) {
    for (int i = 0; i < nir.operandCount(value); i++) {
      int operand = nir.operand(value, i);
      if (operand > loops.start(loop) && !isAbsorbed(nir, operand)) {
        return true;
      }
    }
    return nir.has(value, OpTable.COSTLY);
  }
}
